import Documents

/// Words for data of any shape, which the other kinds fall back on.
struct PlainWording: Wording {
    func headline(of data: JSON) -> String {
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
