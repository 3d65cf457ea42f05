import Documents

struct SyndicationWording: Wording {
    func headline(of data: JSON) -> String {
        data["items"]?[0].map(Self.name) ?? "no items"
    }

    func introduction(to data: JSON) -> String {
        let title = data["title"]?.text.map { $0.line(of: 80) + ", " } ?? ""
        guard let items = data["items"], let first = items[0] else { return title + "no items" }
        return "\(title)\(counted(items.items.count, "item")), first \(Self.name(of: first).quoted)"
    }

    func weight(of change: Change) -> Double {
        change.isOfWholeItem && change.op == .added ? 1 : 0
    }

    func namedCount(among total: Int) -> Int { 3 }

    func phrase(for change: Change, in data: JSON) -> String {
        let steps = Pointer.tokens(of: change.path)
        if change.isOfWholeItem, let item = change.new { return "new \(Self.name(of: item).quoted)" }
        guard steps.count == 3, let member = steps.last else { return change.plainPhrase }
        if member == "title", let old = change.old?.string, let new = change.new?.string {
            return "\(old.quoted) is now \(new.quoted)"
        }
        return "\(member == "published" ? "date" : member) of \(change.label?.quoted ?? "an item") changed"
    }

    func tally(_ rest: Tally, named: Tally) -> [String] {
        let others = rest.total - rest.added
        return (rest.added > 0 ? [counted(rest.added, "more item")] : [])
            + (others > 0 ? [counted(others, "other change")] : [])
    }

    /// Posts of microblogs have no title.
    private static func name(of item: JSON) -> String {
        item.label ?? item["summary"]?.text ?? item["url"]?.text ?? "untitled"
    }
}
