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
        change.phrase(subject: change.subject)
    }
}

extension Change {
    /// What changed, in words: an item's label and the members below it, or else the steps of the path.
    var subject: String {
        let steps = Pointer(path)?.tokens ?? []
        func isItem(_ step: String) -> Bool { step.includes("=") || Int(step) != nil }
        if let label {
            let below = steps.reversed().prefix { !isItem($0) }.reversed()
            return ([label.quoted] + below.map { $0.line(of: 40) }).joined(separator: " ")
        }
        let words = steps.suffix(4).map { step in
            isItem(step) ? "[\(step.line(of: 40))]" : "." + step.line(of: 40)
        }
        guard let first = steps.suffix(4).first else { return "value" }
        return isItem(first) ? "item" + words.joined() : String(words.joined().dropFirst())
    }

    /// `unit` follows the last number, with its own space if it takes one.
    func phrase(subject: String, unit: String = "") -> String {
        let (before, after) = (old?.brief ?? "", new?.brief ?? "")
        let isNamedItem = label != nil && (new ?? old)?.label == label
        switch op {
        case .changed:
            return before == after ? "\(subject) changed" : "\(subject) \(before) → \(after)\(unit)"
        case .crossed:
            let way = direction == .up ? "rose past" : "fell below"
            return "\(subject) \(way) \(level.map { JSON($0).brief } ?? "")\(unit) (\(before) → \(after))"
        case .added:
            let place = to.map { " at #\($0)" } ?? ""
            return isNamedItem
                ? "new\(place) \(subject)" : "new\(place) \(subject) \(new?.gist?.quoted ?? after)\(unit)"
        case .removed:
            return isNamedItem ? "\(subject) is gone" : "\(subject) is gone (was \(old?.gist?.quoted ?? before)\(unit))"
        case .moved:
            guard let from, let to, from != to else { return "\(subject) changed neighbours" }
            return "\(subject) \(to < from ? "up" : "down") from #\(from) to #\(to)"
        }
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
