/// What a feed says of its CSV. What it leaves out is worked out from the text.
package struct CSVHints: Sendable {
    package var delimiter: UInt8?
    /// The number of the header's row, from 1. With 0 there is no header.
    package var headerRow: Int?

    package init() {}
}

/// How a CSV is laid out: what parts its cells, and which row names them. It is found in the start of the text.
struct CSVLayout {
    /// What tells one row of the sample from another.
    private struct Shape {
        let number: Int
        /// Its cells, empty ones too.
        let count: Int
        /// Up to its last cell that is not empty.
        let width: Int
        let filled: Int
        /// Cells that begin with a digit, as amounts and dates do and names seldom do.
        let figures: Int
        let startsEmpty: Bool

        init(_ row: CSVScanner.Row) {
            let columns = (0..<row.count).filter(row.isFilled)
            number = row.number
            count = row.count
            width = (columns.last ?? -1) + 1
            filled = columns.count
            figures = columns.count { row[$0].utf8.first { $0 != .minus && $0 != .plus }?.isDigit == true }
            startsEmpty = columns.first != 0
        }
    }

    private static let delimiters: [UInt8] = [.comma, .semicolon, 0x09]
    private static let sampleBytes = 256 << 10
    private static let sampleRows = 200
    /// How far below a row that could be the header a better one is looked for.
    private static let longestPreamble = 20

    let delimiter: UInt8
    private(set) var headerRow = 0
    /// How many more of the sample's rows fit the header than do not.
    private var fit = 0
    private var width = 1
    private var doubt: DocumentError?

    static func find(in text: ArraySlice<UInt8>, hints: CSVHints) throws(DocumentError) -> CSVLayout {
        let candidates = hints.delimiter.map { [$0] } ?? declaredDelimiter(in: text).map { [$0] } ?? delimiters
        var layouts: [CSVLayout] = []
        for delimiter in candidates {
            layouts.append(try CSVLayout(of: text, delimiter: delimiter, headerRow: hints.headerRow))
        }
        let tables = layouts.filter { $0.width > 1 && $0.fit > 0 }.sorted { ($0.fit, $0.width) > ($1.fit, $1.width) }
        if tables.count > 1, (tables[0].fit, tables[0].width) == (tables[1].fit, tables[1].width) {
            let both = tables.prefix(2).map { JSON(String(utf8: [$0.delimiter])).description }
            throw DocumentError(
                .malformed, "the CSV's cells could be parted by \(both[0]) or by \(both[1]): say which with delimiter")
        }
        guard let layout = tables.first else {
            // A single column, with its header in the first row.
            var single = layouts[0]
            let first = try sample(of: text, delimiter: single.delimiter).first
            single.headerRow = hints.headerRow ?? first?.number ?? 0
            return single
        }
        if let doubt = layout.doubt { throw doubt }
        return layout
    }

    /// Excel reads a first line of `sep=;` so.
    private static func declaredDelimiter(in text: ArraySlice<UInt8>) -> UInt8? {
        let line = Array(text.prefix(6))
        return line.count == 6 && line.starts(with: "sep=".utf8) && line[5] == .newline ? line[4] : nil
    }

    private static func sample(of text: ArraySlice<UInt8>, delimiter: UInt8) throws(DocumentError) -> [Shape] {
        var start = text.prefix(sampleBytes)
        if start.count == text.count { start.append(.newline) }
        var rows: [Shape] = []
        try CSVScanner.scan(start, delimiter: delimiter, isSample: true) { row in
            if rows.count < sampleRows { rows.append(Shape(row)) }
        }
        return declaredDelimiter(in: text) == nil ? rows : Array(rows.dropFirst())
    }

    private init(of text: ArraySlice<UInt8>, delimiter: UInt8, headerRow given: Int?) throws(DocumentError) {
        self.delimiter = delimiter
        let rows = try Self.sample(of: text, delimiter: delimiter)
        let place = given == nil ? findHeader(in: rows) : rows.firstIndex { $0.number >= given ?? 0 }
        guard let place else { return }
        let header = rows[place]
        headerRow = given ?? header.number
        width = header.width
        fit = rows[place...].reduce(0) { $0 + ($1.count > 1 && $1.width <= header.count ? 1 : -1) }
        if given == nil, header.figures == header.width {
            doubt = DocumentError(
                .malformed,
                "row \(header.number) of the CSV holds numbers, not names: set header_row, to 0 if there is none"
            )
        }
    }

    /// The first row that is as full as the table's usually are, unless one near it is a likelier header.
    private mutating func findHeader(in rows: [Shape]) -> Int? {
        let tally = Dictionary(rows.map { ($0.filled, 1) }, uniquingKeysWith: +)
        let usual = max(tally.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key ?? 0, 2)
        guard let first = rows.firstIndex(where: { $0.filled >= usual }) else { return nil }
        if let later = headerAfterPreamble(from: first, in: rows) { return later }
        guard first > 0 else { return first }

        // A header may leave some columns without a name, and so be less full than its rows.
        let above = rows[first - 1]
        let row = rows[first]
        if above.startsEmpty, above.width >= row.width, above.filled == row.filled - 1 { return first - 1 }
        guard above.filled > 1, 2 * above.filled > usual, above.figures == 0 else { return first }
        if row.figures > 0 { return first - 1 }
        let isSetApart = above.number + 1 < row.number
        if !isSetApart, !rows[first...].contains(where: { $0.figures > 0 }) {
            doubt = DocumentError(
                .malformed, "the CSV's header could be row \(above.number) or \(row.number): say which with header_row")
        }
        return first
    }

    /// Lines such as `Account,12345` may stand above the table, with an empty row after them.
    private func headerAfterPreamble(from first: Int, in rows: [Shape]) -> Int? {
        rows.indices.dropFirst(first + 1).prefix(Self.longestPreamble).first { place in
            let row = rows[place]
            guard row.number > rows[place - 1].number + 1, row.figures == 0, place + 1 < rows.count else {
                return false
            }
            let isWider = rows[..<place].allSatisfy { $0.filled < row.filled } && rows[place + 1].count >= row.width
            return isWider
                || (rows[first].figures > 0 && row.filled >= rows[first].filled && rows[place + 1].figures > 0)
        }
    }
}
