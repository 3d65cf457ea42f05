import Documents

extension JSON {
    /// The names under which services put what an item is about, the most telling first.
    private static let tellingNames = [
        "name", "title", "@name", "@title", "headline", "subject", "summary", "text", "#text", "message", "msg",
        "caption", "label", "description", "content", "body", "tags",
    ]

    /// The text that best tells a person which object this is: from its own members, else from those one level down.
    var gist: String? {
        guard kind == .object else { return nil }
        let own = firstMembers
        let levels = [own, own.flatMap(\.value.firstMembers)]
        for members in levels {
            for name in Self.tellingNames {
                if let text = members.lazy.filter({ $0.name == name }).compactMap(\.value.words).first { return text }
            }
        }
        // Under any other name, only prose is telling: an id, a link or a time is not.
        return levels.joined().lazy.compactMap(\.value.words).first { text in
            text.first?.isLetter == true && text.prefix(80).contains(" ")
        }
    }

    private var firstMembers: [(name: String, value: JSON)] {
        eachMember.prefix(50).map { ($0.name.plainText, $0.value) }
    }

    /// A string, or the first few of a list of them.
    private var words: String? {
        let texts = kind == .array ? eachElement.prefix(10).compactMap(\.string) : [string ?? ""]
        return texts.joined(separator: ", ").nonBlank
    }
}
