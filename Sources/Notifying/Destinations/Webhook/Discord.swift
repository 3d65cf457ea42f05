import Documents
import HTTP
import Platform

/// `format = "discord"`: one embed. https://docs.discord.com/developers/resources/webhook#execute-webhook
struct Discord: Service {
    private static let longestTitle = 256
    private static let longestDescription = 4096

    /// Without `wait`, Discord answers before it has saved the message, and may then drop it.
    func address(from url: WebAddress) -> WebAddress { url.setting(query: [("wait", "true")]) }

    func post(for letter: Letter) -> Post {
        let message = letter.message
        let embed = JSON(object: [
            "title": JSON(Self.layout(limit: Self.longestTitle).text(of: message.title)),
            "description": JSON(Self.layout(limit: Self.longestDescription).text(of: message)),
            "url": message.link.map { JSON($0.text) },
            "thumbnail": message.picture.map { JSON(object: ["url": JSON($0.text)]) },
            "color": Self.colour(of: message.tone).map { JSON($0) },
            "timestamp": JSON(letter.time.description),
        ])
        return Post(body: JSON(object: ["embeds": [embed], "allowed_mentions": ["parse": []]]).bytes)
    }

    private static func layout(limit: Int) -> Layout {
        Layout(limit: limit, size: \.utf16.count) { line in
            let lines = line.text.split(separator: "\n", omittingEmptySubsequences: false)
            let text = lines.map(escaped).joined(separator: "\n")
            guard let link = line.link else { return text }
            return "\(text) [link](\(link.text.percentEncoded { !"()".utf8.contains($0) }))"
        }
    }

    private static func colour(of tone: Message.Tone) -> Int? {
        switch tone {
        case .plain: nil
        case .alert: 0xD9_2D20
        case .trouble: 0xF7_9009
        case .relief: 0x12_B76A
        }
    }

    /// One line, with nothing left in it that Discord would read as Markdown or as a mention.
    private static func escaped(_ line: Substring) -> String {
        let words = line.split(separator: " ", omittingEmptySubsequences: false).map(String.init)
        var text = words.map(escaped(word:)).joined(separator: " ")
        // Headings, quotes and lists are marked at the start of a line.
        if let first = text.firstIndex(where: { $0 != " " }), "#>-".contains(text[first]) {
            text.insert("\\", at: first)
        }
        return text
    }

    private static func escaped(word: String) -> String {
        // Discord links an address and reads no Markdown in it, where a backslash would become part of it.
        let opening = word.prefix(while: "\"'(".contains)
        let rest = word[opening.endIndex...]
        let closing = rest.suffix(rest.reversed().prefix(while: "\"').,:;".contains).count)
        let address = rest.dropLast(closing.count)
        if Link(String(address)) != nil {
            // What is beyond ASCII stays readable, as it may be the rest of a sentence that has no spaces.
            let parts = address.unicodeScalars.map { scalar in
                scalar.isASCII
                    ? String(scalar).percentEncoded { !"[]()*@\"<>\\`^{|}".utf8.contains($0) } : String(scalar)
            }
            return opening + parts.joined() + closing
        }
        // It would link some other schemes too.
        let special = ("\\*_~`|[]<@" + (word.includes("://") ? ":" : "")).unicodeScalars
        return word.unicodeScalars.map { special.contains($0) ? "\\\($0)" : String($0) }.joined()
    }
}
