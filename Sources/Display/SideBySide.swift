import Documents

/// Two feeds' data, value by value.
package struct SideBySide {
    private struct Row {
        let name: String
        let pointer: String
        var first: JSON?
        var second: JSON?

        /// Ids spell numbers too, but are not worth subtracting.
        var difference: Number? {
            guard !pointer.hasSuffix("/id"), let first = first?.numeric, let second = second?.numeric else {
                return nil
            }
            return second - first
        }
    }

    private let names: [String]
    private var rows: [Row]

    package init(_ first: (name: String, data: JSON), _ second: (name: String, data: JSON)) {
        names = [first.name, second.name]
        rows = first.data.leaves(enteringLists: true).map { Row(name: $0.name, pointer: $0.pointer, first: $0.value) }
        let positions = Dictionary(zip(rows.map(\.pointer), rows.indices)) { first, _ in first }
        for leaf in second.data.leaves(enteringLists: true) {
            if let position = positions[leaf.pointer] {
                rows[position].second = leaf.value
            } else {
                rows.append(Row(name: leaf.name, pointer: leaf.pointer, second: leaf.value))
            }
        }
    }

    /// Each difference is the second value less the first.
    package var json: JSON {
        let values = rows.map {
            JSON(object: [
                "path": JSON($0.pointer), "first": $0.first, "second": $0.second,
                "difference": $0.difference.map { JSON($0) },
            ])
        }
        return JSON(object: ["feeds": JSON(array: names.map { JSON($0) }), "values": JSON(array: values)])
    }

    package var table: Table {
        let cell = { (value: JSON?) in value.map { Span($0.label ?? $0.cellText) } ?? Span("-", .faint) }
        let last = Table.Column(rows.contains { $0.difference != nil } ? "difference" : "", alignsRight: true)
        return Table(
            columns: [Table.Column("")] + names.map { Table.Column($0) } + [last],
            rows: rows.map { row in
                let difference = row.difference.map { Span(($0 > 0 ? "+" : "") + $0.description) }
                return [Span(row.name, .accent), cell(row.first), cell(row.second), difference ?? Span("")]
            })
    }
}
