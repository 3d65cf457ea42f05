import Config
import Documents
import HTTP

/// `format = "telegram"`: a bot's message, in Telegram's HTML. https://core.telegram.org/bots/api#sendmessage
struct Telegram: Service {
    /// In UTF-16 units. Tags do not count against it, but are counted here to be safe.
    private static let longestText = 4096
    private static let longestTitle = 500

    let chat: String

    /// The `url` may stop after the bot's token.
    func address(from url: WebAddress) -> WebAddress {
        guard let last = url.path.split(separator: "/").last, last.hasPrefix("bot") else { return url }
        let folder = url.path.hasSuffix("/") ? url.path : url.path + "/"
        return url.resolving(folder + "sendMessage")?.setting(query: url.query) ?? url
    }

    func post(for letter: Letter) -> Post {
        let message = letter.message
        let title = Self.layout(limit: Self.longestTitle).text(of: message.title)
        let head = "\(Self.sign(of: message.tone))<b>\(title)</b>\n"
        let foot = message.separateLink.map { "\n" + Self.anchor($0) } ?? ""
        let hasRoomForFoot = foot.utf16.count < Self.longestText / 2
        let room = Self.longestText - head.utf16.count - (hasRoomForFoot ? foot.utf16.count : 0)
        let text = head + Self.layout(limit: room).text(of: message) + (hasRoomForFoot ? foot : "")
        // A preview shows the picture, and unlike sendPhoto does not fail when Telegram cannot fetch it.
        let shown = message.picture ?? message.link
        let preview: JSON = shown.map { ["url": JSON($0.text)] } ?? ["is_disabled": true]
        let body = JSON(object: [
            "chat_id": Int64(chat).map { JSON($0) } ?? JSON(chat), "text": JSON(text), "parse_mode": "HTML",
            "link_preview_options": preview,
        ])
        return Post(body: body.bytes)
    }

    private static func layout(limit: Int) -> Layout {
        Layout(limit: limit, size: \.utf16.count) { line in
            escaped(line.text) + (line.link.map { " " + anchor($0) } ?? "")
        }
    }

    /// A link, shown as its host's name.
    private static func anchor(_ link: Link) -> String {
        let host = WebAddress(link.text)?.host ?? "link"
        return "<a href=\"\(link.text.escapedForMarkup)\">\(escaped(host))</a>"
    }

    /// Telegram has no priorities.
    private static func sign(of tone: Message.Tone) -> String {
        switch tone {
        case .plain: ""
        case .alert: "🚨 "
        case .trouble: "⚠️ "
        case .relief: "✅ "
        }
    }

    /// Telegram finds mentions, commands and its own links in plain text too. An unseen word joiner breaks them.
    private static func escaped(_ text: String) -> String {
        let scalars = Array(text.unicodeScalars)
        var output = ""
        var isInWebAddress = false
        for (index, scalar) in scalars.enumerated() {
            output += scalar.escapedForChat
            let previous = index > 0 ? scalars[index - 1] : " "
            let startsScheme = scalar == ":" && scalars[index...].starts(with: "://".unicodeScalars)
            if scalar.properties.isWhitespace { isInWebAddress = false }
            if startsScheme { isInWebAddress = endsWithWebScheme(scalars[..<index]) }
            let isInPath = previous == "/" && (scalar == "/" || isInWebAddress)
            let startsName = (scalar == "@" || scalar == "/") && !previous.isASCIIWordCharacter && !isInPath
            let breaksHere = scalar == "@" ? startsName : !isInWebAddress && (startsScheme || startsName)
            if breaksHere { output += "\u{2060}" }
        }
        return output
    }

    private static func endsWithWebScheme(_ text: ArraySlice<Unicode.Scalar>) -> Bool {
        let word = text.suffix(6).reversed().prefix(while: \.isASCIIWordCharacter).reversed()
        return ["http", "https"].contains(String(String.UnicodeScalarView(word)).lowercased())
    }
}

extension Unicode.Scalar {
    fileprivate var isASCIIWordCharacter: Bool { isASCII && (properties.isAlphabetic || ("0"..."9").contains(self)) }
}
