import Documents

// These use the change alone, since a sink words an event again without the feed's data.
extension Change {
    /// The change in words that suit any data, after the record that it is in: `web-1: image "1.0" → "1.1"`.
    var plainPhrase: String {
        let steps = Pointer.tokens(of: path)
        guard let label else { return phrase(subject: Self.words(for: steps[...])) }
        if isOfLabelledItem(steps: steps, label: label) {
            return (record == nil ? "" : opening) + phrase(ofItem: label)
        }
        // With an outer record the label is that of an inner item, else that of the first on the way.
        let above = steps.dropLast()
        let item = record == nil ? above.firstIndex(where: \.namesItem) : above.lastIndex(where: \.namesItem)
        let inside = phrase(subject: Self.words(for: steps.dropFirst(item.map { $0 + 1 } ?? 0)))
        return record == nil ? opening + inside : "\(opening)\(inside) in \(label.quoted)"
    }

    /// How a phrase about something inside a record starts. Empty if the change is in no record that has a name.
    var opening: String {
        (record ?? label).map { $0.line(of: 80) + ": " } ?? ""
    }

    /// `unit` follows the last number, with its own space if it takes one.
    func phrase(subject: String, unit: String = "") -> String {
        if counts != nil {
            let parts = orderedCounts.map { "\($0.count) \($0.op.rawValue)" }
            return parts.joined(separator: ", ") + " in " + (path.isEmpty ? "the data" : subject)
        }
        let before = old?.brief ?? ""
        let after = new?.brief ?? ""
        switch op {
        case .changed:
            return before == after ? "\(subject) changed" : "\(subject) \(before) → \(after)\(unit)"
        case .crossed:
            let way = direction == .up ? "rose past" : "fell below"
            return "\(subject) \(way) \(level.map { JSON($0).brief } ?? "")\(unit) (\(before) → \(after))"
        case .added:
            return "new\(place) \(subject) \(new?.sketch ?? "")\(unit)"
        case .removed:
            return "\(subject) is gone (was \(old?.sketch ?? "")\(unit))"
        case .moved:
            guard let from, let to, from != to else { return "\(subject) changed neighbours" }
            return "\(subject) \(to < from ? "up" : "down") from #\(from) to #\(to)"
        }
    }

    private var place: String { to.map { " at #\($0)" } ?? "" }

    private func phrase(ofItem label: String) -> String {
        var subject = label.quoted
        // An id alone says little.
        if let item = new ?? old, item.label == nil, let gist = item.gist ?? item.word(otherThan: label), gist != label
        {
            subject = "\(label.line(of: 80)) \(gist.quoted)"
        }
        switch op {
        case .added: return "new\(place) \(subject)"
        case .removed: return "\(subject) is gone"
        case .changed, .crossed, .moved: return phrase(subject: label.quoted)
        }
    }

    /// Whether the change is to the whole of the item that the label names, and not to something inside it.
    private func isOfLabelledItem(steps: [String], label: String) -> Bool {
        // With no item on the way, the label is that of a lone XML element which came or went.
        if !steps.isEmpty, !steps.contains(where: \.namesItem) { return op == .added || op == .removed }
        guard let last = steps.last, last.namesItem else { return false }
        if steps.count(where: \.namesItem) == 1 { return true }
        guard let item = new ?? old else { return record != nil }
        return item.label == label || (record != nil && item.holds(label, within: 2))
    }

    /// The last few steps of a path, as in `rows[2].price`.
    private static func words(for steps: ArraySlice<String>) -> String {
        let shown = steps.suffix(4)
        guard let first = shown.first else { return "value" }
        let words = shown.map { $0.namesItem ? "[\($0.line(of: 40))]" : "." + $0.line(of: 40) }.joined()
        return first.namesItem ? "item" + words : String(words.dropFirst())
    }
}

extension String {
    /// Whether a step of a path looks like an index or a key.
    fileprivate var namesItem: Bool { utf8.contains(UInt8(ascii: "=")) || Int(self) != nil }
}

extension JSON {
    /// A value that comes or goes: a telling text of it, or else how it starts.
    fileprivate var sketch: String {
        gist?.quoted ?? (kind == .object ? description.line(of: 80) : brief)
    }

    /// Whether it is that key, or has it as a member at most so many levels down.
    fileprivate func holds(_ key: String, within levels: Int) -> Bool {
        if canIdentify { return keyText == key }
        return levels > 0 && eachMember.contains { $0.value.holds(key, within: levels - 1) }
    }
}
