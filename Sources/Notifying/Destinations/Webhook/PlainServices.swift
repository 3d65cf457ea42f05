import Config
import Documents

/// `format = "json"`.
struct EventJSON: Service {
    func post(for letter: Letter) -> Post { Post(body: letter.json) }
}

/// What the sink's `body` has made.
struct OwnBody: Service {
    let mediaType: String

    func post(for letter: Letter) -> Post { Post(mediaType: mediaType, body: Array((letter.body ?? "").utf8)) }
}

/// `format = "text"`: the message, with a title and a link only where templates ask for them.
struct PlainText: Service {
    let settings: MessageSettings

    func post(for letter: Letter) -> Post {
        Post(mediaType: "text/plain; charset=utf-8", body: Array(text(of: letter.message).utf8))
    }

    func text(of message: Message) -> String {
        let title = settings.title == nil ? nil : message.title
        return [title, message.plainText, message.separateLink?.text].compactMap(\.self).joined(separator: "\n")
    }
}

/// `format = "slack"`.
struct Slack: Service {
    let plain: PlainText

    func post(for letter: Letter) -> Post {
        // Unescaped, a feed's <!channel> would page everyone.
        let text = plain.text(of: letter.message).unicodeScalars.map(\.escapedForChat).joined()
        return Post(body: JSON(object: ["text": JSON(text), "mrkdwn": false]).bytes)
    }
}

extension Unicode.Scalar {
    /// Slack and Telegram both want just these three escaped.
    var escapedForChat: String {
        switch self {
        case "&": "&amp;"
        case "<": "&lt;"
        case ">": "&gt;"
        default: String(self)
        }
    }
}
