import Documents

/// Changes arranged as in a code review: by record, each value old beside new. A terminal and a page show the same one.
package struct Review {
    package enum Mark: Sendable { case changed, added, removed }

    package struct Row {
        package enum Content {
            /// Either may be absent, as the row's mark says.
            case values(old: String?, new: String?)
            /// A long text.
            case words([WordDiff.Piece])
        }

        package let mark: Mark
        /// The way to the value, from its record.
        package let name: String
        package var content: Content
        /// Such as `+0.45%`.
        package var note: String?
    }

    package struct Record {
        /// Nil for the values that are in no record.
        package let title: String?
        package var mark = Mark.changed
        /// Such as `in closed`.
        var place: String?
        /// Such as `up from #12 to #7`.
        var move: String?
        package var rows: [Row] = []

        package var note: String? {
            let parts = [place, move].compactMap(\.self)
            return parts.isEmpty ? nil : parts.joined(separator: ", ")
        }
    }

    /// Two texts that are together longer than this are compared word by word.
    private static let shortTexts = 60

    package private(set) var records: [Record] = []
    private var positions: [[String]: Int] = [:]
    /// The crossings that the next change may be the cause of.
    private var crossed: (path: String, note: String)?

    /// Takes changes as events carry them.
    package init(changes: some Sequence<JSON>) {
        for change in changes { add(change) }
        // Values in no record have no heading, and would seem to belong to the record above them.
        if let loose = records.firstIndex(where: { $0.title == nil }) {
            records.insert(records.remove(at: loose), at: 0)
        }
    }

    private mutating func add(_ change: JSON) {
        let path = change["path"]?.string ?? ""
        let steps = Pointer.tokens(of: path)
        let op = change["op"]?.string
        let depth = Self.depthOfRecord(of: change, steps: steps)
        let title = depth.map { Self.title(of: change, steps: steps, isOfRecord: $0 == steps.count) }
        let inside = steps.dropFirst(depth ?? 0)
        // A record with no name has the way to it for its title.
        let isNamed = title != Self.name(of: steps[...])
        let place = isNamed ? depth.flatMap { Self.place(of: change, steps: steps, depth: $0) } : nil

        if let title, inside.isEmpty, op == "added" || op == "removed" {
            return records.append(Self.wholeRecord(change, title: title, place: place))
        }
        // An index alone does not tell two records apart, as one may be in the old list and one in the new.
        let key = Array(steps.prefix(depth ?? 0)) + [change["label"]?.string ?? ""]
        let position = positions[key] ?? records.count
        if position == records.count { records.append(Record(title: title)) }
        positions[key] = position
        if let place { records[position].place = place }

        if op == "moved", title != nil, inside.isEmpty {
            records[position].move = Self.move(change)
            return
        }
        var rows = Self.rows(for: change, named: Self.name(of: inside))
        // The change that follows a crossing has the same values, so the two make one row.
        if let crossed, crossed.path == path, rows.count == 1, records[position].rows.popLast() != nil {
            rows[0].note = [crossed.note, rows[0].note].compactMap(\.self).joined(separator: ", ")
        }
        crossed = op == "crossed" ? (path, rows.first?.note ?? "") : nil
        records[position].rows += rows
    }

    // MARK: Records

    /// How many of the steps lead to the item that the change's label names. Nil if it is in no record.
    private static func depthOfRecord(of change: JSON, steps: [String]) -> Int? {
        let value = change["new"] ?? change["old"]
        let isItem = steps.last?.namesItem == true && value?.kind == .object
        guard change["label"] != nil else { return isItem ? steps.count : nil }
        if isItem || change["op"] == "moved" { return steps.count }
        let item =
            change["record"] == nil
            ? steps.firstIndex(where: \.namesItem) : steps.dropLast().lastIndex(where: \.namesItem)
        // With no item on the way, the label is that of a lone XML element.
        return item.map { $0 + 1 } ?? (value?.kind == .object ? steps.count : max(steps.count - 1, 0))
    }

    private static func title(of change: JSON, steps: [String], isOfRecord: Bool) -> String {
        let item = isOfRecord ? change["new"] ?? change["old"] : nil
        let own = item?.label ?? change["label"]?.string ?? name(of: steps[...])
        return change["record"]?.string.map { "\($0) › \(own)" } ?? own
    }

    /// Where the record is, which `depth` of the steps lead to. Nil in a feed's main list, where it goes without saying.
    private static func place(of change: JSON, steps: [String], depth: Int) -> String? {
        let way = steps.prefix(depth)
        guard let last = way.last else { return nil }
        // With no label it is a member of an object, such as one of users by their ids, and its name matters.
        guard change["label"] != nil else { return "at " + name(of: way) }
        let list = way.dropLast()
        let isMainList = list.isEmpty || list == ["items"]
        if last.includes("=") { return isMainList ? nil : "in " + name(of: list) }
        // A number may be a member's name too, such as a year, if the item is further in.
        let isIndex = Int(last) != nil && !steps[depth...].dropLast().contains(where: \.namesItem)
        return isMainList && isIndex ? nil : "at " + name(of: way)
    }

    private static func wholeRecord(_ change: JSON, title: String, place: String?) -> Record {
        let isNew = change["op"] == "added"
        var record = Record(title: title, mark: isNew ? .added : .removed, place: place)
        record.move = change[isNew ? "to" : "from"]?.int.map { isNew ? "new at #\($0)" : "was #\($0)" }
        if let item = change[isNew ? "new" : "old"], item.plainText != title {
            record.rows = rows(listing: item, named: "", mark: record.mark)
        }
        return record
    }

    private static func move(_ change: JSON) -> String {
        guard let from = change["from"]?.int, let to = change["to"]?.int, from != to else { return "moved" }
        return "\(to < from ? "up" : "down") from #\(from) to #\(to)"
    }

    // MARK: Rows

    private static func rows(for change: JSON, named name: String) -> [Row] {
        func remark(_ note: String) -> [Row] {
            [Row(mark: .changed, name: name, content: .values(old: nil, new: nil), note: note)]
        }
        if let counts = change["counts"]?.members {
            return remark(counts.map { "\($0.value) \($0.name)" }.joined(separator: ", ") + ": too many to list")
        }
        switch (change["old"], change["new"]) {
        case (let old?, let new?):
            var row = row(from: old, to: new, named: name)
            if let level = change["level"] {
                row.note = "\(change["direction"] == "up" ? "rose past" : "fell below") \(level)"
            }
            return [row]
        case (nil, let new?): return rows(listing: new, named: name, mark: .added)
        case (let old?, nil): return rows(listing: old, named: name, mark: .removed)
        case (nil, nil): return remark(move(change))
        }
    }

    private static func row(from old: JSON, to new: JSON, named name: String) -> Row {
        var row = Row(mark: .changed, name: name, content: .values(old: text(of: old), new: text(of: new)))
        if text(of: old) == text(of: new) {
            // Such as 1 and "1".
            row.content = .values(old: old.description, new: new.description)
        } else if let before = old.number, let after = new.number, !before.isFar(from: after) || before == 0 {
            // Not for a string that spells a number, which may be a version or a postcode.
            row.note = (after > before ? "+" : "") + (after - before).description
        }
        if let before = old.string, let after = new.string, before.count + after.count > shortTexts {
            let pieces = WordDiff.pieces(from: before, to: after)
            let differs = pieces.contains { if case .same = $0 { false } else { true } }
            row.content = differs ? .words(pieces) : .values(old: nil, new: nil)
            row.note = differs ? nil : "only the spacing differs"
        }
        return row
    }

    /// A row for each part of a value that came or went.
    private static func rows(listing value: JSON, named name: String, mark: Mark) -> [Row] {
        value.leaves().map { leaf in
            let whole = [name, leaf.name].filter { !$0.isEmpty }.joined(separator: ".")
            let text = text(of: leaf.value)
            let content = Row.Content.values(old: mark == .removed ? text : nil, new: mark == .added ? text : nil)
            return Row(mark: mark, name: whole.isEmpty ? "value" : whole, content: content)
        }
    }

    private static func text(of value: JSON) -> String {
        let text = value.cellText
        return text.trimmed.isEmpty ? value.description : text
    }

    /// Such as `rows[2].price`.
    private static func name(of steps: ArraySlice<String>) -> String {
        guard let first = steps.first else { return "value" }
        let name = steps.map { $0.namesItem ? "[\($0)]" : "." + $0 }.joined()
        return first.namesItem ? name : String(name.dropFirst())
    }
}

extension String {
    /// Whether a step of a change's path looks like an index or a key.
    fileprivate var namesItem: Bool { utf8.contains(UInt8(ascii: "=")) || Int(self) != nil }
}
