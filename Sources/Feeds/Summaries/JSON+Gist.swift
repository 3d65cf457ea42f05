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
        let levels = levels
        for members in levels {
            for name in Self.tellingNames {
                if let text = members.lazy.filter({ $0.name == name }).compactMap(\.value.words).first { return text }
            }
        }
        let names = levels.joined().filter { ["name", "title"].contains(NameHint.words(in: $0.name).last) }
        if let text = names.lazy.compactMap(\.value.words).first { return text }
        // Under any other name, only prose is telling: an id, a link or a time is not.
        return levels.joined().lazy.compactMap(\.value.words).first { text in
            text.first?.isLetter == true && text.prefix(80).contains(" ")
        }
    }

    /// The first plain word in an object, which beside an id says more than nothing. A `type` is the same for many.
    func word(otherThan label: String) -> String? {
        let values = levels.joined().filter { $0.name != "type" && ValueHint($0.value) == .text }
        return values.lazy.compactMap(\.value.string).first { text in
            !label.includes(text) && text.first?.isLetter == true && !text.includes("://")
        }
    }

    /// Its own members, then those one level down.
    private var levels: [[(name: String, value: JSON)]] {
        let own = firstMembers
        return [own, own.flatMap(\.value.firstMembers)]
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
