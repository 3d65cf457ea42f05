/// `format = "ntfy"`: the text is the body, and the rest is in headers. https://docs.ntfy.sh/publish/
struct Ntfy: Service {
    /// From 4,096 bytes, ntfy makes a message an attached file, or refuses it.
    private static let longestBody = 4000

    func post(for letter: Letter) -> Post {
        let message = letter.message
        var headers = [("Title", message.title)]
        if let link = message.link { headers.append(("Click", link.text)) }
        if let picture = message.picture { headers.append(("Attach", picture.text)) }
        // The app shows these tags as emoji.
        switch message.tone {
        case .plain: break
        case .alert: headers += [("Priority", "4"), ("Tags", "rotating_light")]
        case .trouble: headers.append(("Tags", "warning"))
        case .relief: headers.append(("Tags", "white_check_mark"))
        }
        let text = Layout(limit: Self.longestBody, render: \.plainText).text(of: message)
        return Post(mediaType: "text/plain; charset=utf-8", headers: headers, body: Array(text.utf8))
    }
}
