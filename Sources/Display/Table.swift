/// Rows that line up on a terminal, whatever script they are in.
package struct Table {
    package struct Column {
        let title: String
        let alignsRight: Bool
        /// Left out, last first, before any other column is narrowed.
        let isOptional: Bool

        package init(_ title: String, alignsRight: Bool = false, isOptional: Bool = false) {
            self.title = title
            self.alignsRight = alignsRight
            self.isOptional = isOptional
        }
    }

    private typealias Layout = [(index: Int, width: Int)]

    private static let gap = 2
    private static let narrowest = 10
    /// With no width to fit, a longer cell sticks out, so that it does not pad every other row.
    private static let widestPadded = 100

    private let columns: [Column]
    private let rows: [[Span]]
    private let natural: Layout

    /// Each row has a cell for each column. The titles are the first line.
    package init(columns: [Column], rows: [[Span]]) {
        self.columns = columns
        let rows = [columns.map { Span($0.title, .bold) }] + rows
        self.rows = rows
        natural = columns.indices.map { index in (index, rows.reduce(0) { max($0, $1[index].width) }) }
    }

    /// Fitted to `width`, or whole if there is none. `visible` chooses the lines to make.
    package func lines(width: Int?, where visible: (Int) -> Bool = { _ in true }) -> [Line] {
        let layout = width.map(layout(fitting:)) ?? natural.map { ($0.index, min($0.width, Self.widestPadded)) }
        return rows.indices.filter(visible).map { line(rows[$0], layout: layout, truncates: width != nil) }
    }

    private func line(_ row: [Span], layout: Layout, truncates: Bool) -> Line {
        var spans: [Span] = []
        var owed = 0  // spaces are only written before text, so that no line ends in them
        for (index, width) in layout {
            let cell = truncates ? row[index].truncated(to: width) : row[index]
            let slack = max(width - cell.width, 0)
            if columns[index].alignsRight { owed += slack }
            if !cell.text.isEmpty {
                spans += [Span(spaces: owed), cell]
                owed = 0
            }
            owed += Self.gap + (columns[index].alignsRight ? 0 : slack)
        }
        return Line(spans)
    }

    private func layout(fitting width: Int) -> Layout {
        var layout = natural
        // Numbers are never narrowed, since a part of one would be another number.
        func narrowed(to cap: Int) -> Layout {
            layout.map { ($0.index, columns[$0.index].alignsRight ? $0.width : min($0.width, cap)) }
        }
        func fits(_ layout: Layout) -> Bool { layout.reduce(-Self.gap) { $0 + $1.width + Self.gap } <= width }

        while !fits(layout), layout.count > 1, let last = layout.lastIndex(where: { columns[$0.index].isOptional }) {
            layout.remove(at: last)
        }
        while !fits(narrowed(to: Self.narrowest)), layout.count > 1 { layout.removeLast() }
        let cap = (1...max(width, 1)).last { fits(narrowed(to: $0)) }
        return cap.map(narrowed) ?? layout.map { ($0.index, width) }
    }
}
