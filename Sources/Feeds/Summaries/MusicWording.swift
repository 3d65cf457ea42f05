import Documents

struct MusicWording: Wording {
    func headline(of data: JSON) -> String {
        guard let first = data["items"]?[0] else { return "no entries" }
        let rank = first["rank"]?.int.map { "#\($0) " } ?? ""
        return rank + (first.label?.line(of: 80) ?? "untitled") + Self.credit(of: first)
    }

    func introduction(to data: JSON) -> String {
        let others = (data["items"]?.items.count ?? 0) - 1
        return headline(of: data) + (others > 0 ? ", " + counted(others, "more entry", "more entries") : "")
    }

    /// A new number one, then entries, moves and exits, each from the top of the chart down.
    func weight(of change: Change) -> Double {
        guard change.isOfWholeItem else { return 0 }
        let height = 1 / (1 + Double(change.to ?? change.from ?? 1).magnitude)
        if change.to == 1 { return 4 }
        return height + (change.op == .added ? 3 : change.op == .moved ? 2 : 1)
    }

    func namedCount(among total: Int) -> Int { total <= 3 ? total : 1 }

    func phrase(for change: Change, in data: JSON) -> String {
        guard change.isOfWholeItem else { return change.plainPhrase }
        let item = change.new ?? change.old ?? Pointer(change.path)?.resolve(in: data)
        let name = item == nil ? change.label : item?.label
        let subject = (name?.quoted ?? "an untitled entry") + Self.credit(of: item)
        switch (change.op, change.to) {
        case (.added, let rank?): return "new at #\(rank) \(subject)"
        case (.added, nil): return "new \(subject)" + (item?["released"]?.text.map { " (\($0))" } ?? "")
        case (.removed, _): return "\(subject) is out" + (change.from.map { " from #\($0)" } ?? "")
        default: return change.phrase(subject: subject)
        }
    }

    func tally(_ rest: Tally, named: Tally) -> [String] {
        func count(_ number: Int, after earlier: Int, _ singular: String, _ plural: String) -> String? {
            let more = earlier > 0 ? "more " : ""
            return number > 0 ? counted(number, more + singular, more + plural) : nil
        }
        let others = rest.total - rest.added - rest.moved - rest.removed
        return [
            count(rest.added, after: named.added, "entry", "entries"),
            count(rest.moved, after: named.moved, "move", "moves"),
            count(rest.removed, after: named.removed, "exit", "exits"),
            count(others, after: 0, "other change", "other changes"),
        ].compactMap(\.self)
    }

    private static func credit(of item: JSON?) -> String {
        item?["artist"]?.text.map { " by \($0.line(of: 60))" } ?? ""
    }
}

extension Change {
    /// Whether the change is to an item of `items` as a whole, and not to one of its members.
    var isOfWholeItem: Bool {
        op != .changed && path.hasPrefix("/items/") && path.utf8.count { $0 == UInt8(ascii: "/") } == 2
    }
}
