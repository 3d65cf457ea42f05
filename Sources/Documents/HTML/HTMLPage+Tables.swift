extension HTMLPage {
    private struct Row {
        var cells: [String] = []
        var isHeader = false
        /// Whether one cell stands for all, as a title across the table does.
        var isBanner = false
        /// Whether it begins with a `th`, as each row in a list of properties does.
        var isLabelled = false
    }

    private static let maxTableBytes = 32 << 20

    /// A table's rows as objects, which its header names. That is its `thead`, else the rows of `th` that it begins
    /// with, else its first row, unless each row has a label. A cell that spans several places gives its text to each.
    package func records(ofTable table: Node, effort: PageEffort) throws(DocumentError) -> JSON {
        var rows = try rows(of: table, effort: effort).filter { $0.cells.contains { !$0.isEmpty } }[...]
        let width = rows.map(\.cells.count).max() ?? 0
        if width > 1 { rows = rows.drop(while: \.isBanner) }
        let header = rows.prefix(Self.headerHeight(of: rows))
        try effort.spend(4 * width * rows.count)
        let names = ColumnNames.make(from: (0..<width).map { Self.title(ofColumn: $0, in: header) })

        var list: [UInt8] = [.openBracket]
        for row in rows.dropFirst(header.count) where !(row.isHeader && row.cells == header.last?.cells) {
            list.append(.openBrace)
            for (column, name) in names.enumerated() {
                list.appendQuoted(name)
                list.append(.colon)
                list.appendQuoted(column < row.cells.count ? row.cells[column] : "")
                list.append(.comma)
                guard list.count <= Self.maxTableBytes else {
                    throw DocumentError(.limit, "the table's data would be larger than 32 MiB")
                }
            }
            list.close(with: .closeBrace)
            list.append(.comma)
        }
        list.close(with: .closeBracket)
        return JSON(trusted: list)
    }

    private static func headerHeight(of rows: ArraySlice<Row>) -> Int {
        if rows.first?.isHeader == true { return rows.prefix(while: \.isHeader).count }
        return rows.allSatisfy(\.isLabelled) ? 0 : 1
    }

    private static func title(ofColumn column: Int, in header: ArraySlice<Row>) -> String {
        var parts: [String] = []
        for row in header.suffix(8) where column < row.cells.count && row.cells[column] != parts.last {
            parts.append(row.cells[column])
        }
        return String(parts.joined(separator: " ").unicodeScalars.prefix(200))
    }

    private func rows(of table: Node, effort: PageEffort) throws(DocumentError) -> [Row] {
        var rows: [Row] = []
        /// By column, the cells that reach down from the rows above.
        var spanning: [(text: String, rowsLeft: Int)] = []
        for element in try rowElements(of: table, effort: effort) {
            let cells = children(of: element).filter { ["td", "th"].contains(name(of: $0)) }
            var row = Row(isBanner: cells.count == 1 && spanning.allSatisfy { $0.rowsLeft == 0 })
            let titles = cells.count { name(of: $0) == "th" }
            let hasEmptyCorner = cells.first.map { name(of: $0) == "td" && descendants(of: $0).isEmpty } ?? false
            row.isHeader =
                parent(of: element).map(name) == "thead"
                || (titles > 0 && titles + (hasEmptyCorner ? 1 : 0) == cells.count)
            row.isLabelled = cells.first.map(name) == "th"

            var unplaced = cells[...]
            var across = (text: "", columnsLeft: 0, rows: 1)
            while across.columnsLeft > 0 || !unplaced.isEmpty || row.cells.count < spanning.count {
                let column = row.cells.count
                guard column < ColumnNames.maxColumns else { throw ColumnNames.tooManyColumns }
                try effort.spend(16)
                if column == spanning.count { spanning.append(("", 0)) }
                if across.columnsLeft == 0, spanning[column].rowsLeft == 0, let cell = unplaced.popFirst() {
                    across = (try text(of: cell, effort: effort), span("colspan", of: cell), span("rowspan", of: cell))
                }
                if across.columnsLeft > 0 {
                    spanning[column] = (across.text, across.rows)
                    across.columnsLeft -= 1
                }
                row.cells.append(spanning[column].rowsLeft > 0 ? spanning[column].text : "")
                spanning[column].rowsLeft = max(spanning[column].rowsLeft - 1, 0)
            }
            rows.append(row)
        }
        return Self.trimmingUnusedColumns(rows)
    }

    /// A title's `colspan` is often far more than the table has.
    private static func trimmingUnusedColumns(_ rows: [Row]) -> [Row] {
        let widths = rows.filter { !$0.isBanner }.map { ($0.cells.lastIndex { !$0.isEmpty } ?? 0) + 1 }
        let width = widths.max() ?? 1
        var trimmed = rows
        for index in rows.indices { trimmed[index].cells = Array(rows[index].cells.prefix(width)) }
        return trimmed
    }

    /// Its own, and not those of a table inside it.
    private func rowElements(of table: Node, effort: PageEffort) throws(DocumentError) -> [Node] {
        var found: [Node] = []
        var at = table + 1
        while at < entries[table].end {
            let name = name(of: at)
            let isShown = try !isHidden(at, effort: effort)
            if name == "tr", isShown { found.append(at) }
            at = name == "tr" || name == "table" || !isShown ? Int(entries[at].end) : at + 1
        }
        return found
    }

    private func span(_ name: String, of cell: Node) -> Int {
        min(max(attribute(name, of: cell).flatMap { Int($0.trimmed) } ?? 1, 1), 1000)
    }
}
