import Documents

/// Any JSON value laid out for a person: members as names and values, lists of objects as tables.
package enum Outline {
    private static let mostColumns = 40
    private static let leadingColumns = ["rank", "name", "title", "artist"]
    private static let chartColumns = leadingColumns + ["peak", "entered"]
    private static let detailColumns: Set = ["id", "url", "artwork", "enclosure", "summary"]

    package static func lines(of value: JSON, width: Int?) -> [Line] {
        if let items = value.elements {
            if items.isEmpty { return [] }
            return items.allSatisfy(\.isScalar)
                ? items.map { Line($0.plainText) } : table(of: items).lines(width: width)
        }
        guard value.kind == .object else { return [Line(value.plainText)] }

        let leaves = value.leaves()
        let isTable = { (leaf: JSON.Leaf) in leaf.value.elements?.contains { !$0.isScalar } ?? false }
        var lines = pairs(leaves.filter { !isTable($0) }.map { ($0.name, Span($0.value.cellText)) }, width: width)
        for leaf in leaves where isTable(leaf) {
            if leaves.count > 1 { lines += (lines.isEmpty ? [] : [Line()]) + [Line(leaf.name, .accent)] }
            lines += table(of: leaf.value.elements ?? []).lines(width: width)
        }
        return lines
    }

    /// Names with their values beside them. A value too long for `width` goes on in the lines below.
    package static func pairs(_ pairs: [(name: String, value: Span)], width: Int?) -> [Line] {
        let names = pairs.map { Span($0.name, .accent) }
        let indent = min(names.map(\.width).max() ?? 0, (width ?? 200) / 2) + 2
        return zip(names, pairs).flatMap { name, pair in
            let pieces = width.map { pair.value.wrapped(to: $0 - indent) } ?? [pair.value]
            let first = Line([name, Span(spaces: max(indent - name.width, 2))] + pieces.prefix(1))
            return [first] + pieces.dropFirst().map { Line([Span(spaces: indent), $0]) }
        }
    }

    /// A row for each item, and a column for each member that any of them has.
    package static func table(of items: [JSON]) -> Table {
        let names = columnNames(of: items)
        let cells = items.map { item in
            names.map { name -> JSON? in
                if item.kind == .object { return item[name] }
                return name == "value" ? item : nil
            }
        }
        let hasMainColumn = names.contains { leadingColumns.contains($0) }
        let details = isChart(names) ? detailColumns.union(["released"]) : detailColumns
        let columns = names.indices.map { index in
            Table.Column(
                names[index].uppercased(),
                alignsRight: cells.allSatisfy { [.number, .null].contains($0[index]?.kind ?? .null) },
                isOptional: hasMainColumn && details.contains(names[index]))
        }
        return Table(columns: columns, rows: cells.map { $0.map { Span($0?.cellText ?? "") } })
    }

    /// The members of the items in the order they first appear, but those that name an item first.
    package static func columnNames(of items: [JSON]) -> [String] {
        var names: [String] = []
        for item in items where names.count < mostColumns {
            for name in item.members?.map(\.name) ?? ["value"] where names.count < mostColumns {
                if !names.contains(name) { names.append(name) }
            }
        }
        let leading = isChart(names) ? chartColumns : leadingColumns
        return leading.filter(names.contains) + names.filter { !leading.contains($0) }
    }

    private static func isChart(_ names: [String]) -> Bool { names.contains("rank") && names.contains("peak") }
}
