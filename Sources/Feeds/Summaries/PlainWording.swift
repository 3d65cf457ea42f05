import Documents

/// Words for data of any shape, which the other kinds fall back on.
struct PlainWording: Wording {
    /// What a person would look for first, without the ids, times and links that most replies start with.
    func headline(of data: JSON) -> String {
        if data.kind == .array, let gist = data[0]?.gist {
            return "\(counted(data.items.count, "item")): \(gist.line(of: 60))" + (data[1] == nil ? "" : ", …")
        }
        let facts = Fact.all(in: data).map { (fact: $0, interest: $0.interest) }
        let telling = (facts.filter { $0.interest == .state } + facts.filter { $0.interest == .ordinary }).map(\.fact)
        // A state that is also given in a sentence, as on a status page, needs no other words.
        let sentence = telling.first(where: \.describesState)
        let others = telling.filter { sentence == nil || $0.names.dropLast() != sentence?.names.dropLast() }
        var phrases =
            (sentence.map { [$0.value.plainText.line(of: 60)] } ?? [])
            + others.prefix(4).map { $0.phrase(among: others) }
        while phrases.count > 1, phrases.joined(separator: ", ").count > 60 { phrases.removeLast() }
        return phrases.isEmpty ? opening(of: data) : phrases.joined(separator: ", ")
    }

    func introduction(to data: JSON) -> String {
        let members = Array(data.eachMember.prefix(4))
        let startsWithObjects = members.count > 1 && members.contains { $0.value.kind == .object }
        return startsWithObjects ? headline(of: data) : opening(of: data)
    }

    /// How the data starts.
    private func opening(of data: JSON) -> String {
        switch data.kind {
        case .object:
            var members = Array(data.eachMember.prefix(4))
            // A lone member that holds the rest, as XML's root does, says nothing itself.
            while members.count == 1, members[0].value.kind == .object, members[0].value.byteCount > 2 {
                members = Array(members[0].value.eachMember.prefix(4))
            }
            let words = members.map { "\($0.name.plainText.line(of: 30)) \($0.value.brief)" }
            return words.isEmpty ? "{}" : words.joined(separator: ", ")
        case .array: return counted(data.items.count, "item")
        case .string: return data.text ?? data.description
        case .null, .bool, .number: return data.description
        }
    }

    func weight(of change: Change) -> Double {
        switch change.op {
        case .added, .crossed: 3
        case .changed: 2
        case .removed: 1
        case .moved: 0
        }
    }

    func phrase(for change: Change, in data: JSON) -> String {
        change.plainPhrase
    }
}

extension JSON {
    /// The value itself if it is short, else what it is.
    var brief: String {
        switch kind {
        case .string: "\"\(plainText.line(of: 50))\""
        case .array where byteCount > 50: "(\(counted(items.count, "item")))"
        case .object where byteCount > 80: label?.quoted ?? "(\(counted(eachMember.count { _ in true }, "member")))"
        default: description.line(of: 80)
        }
    }
}
