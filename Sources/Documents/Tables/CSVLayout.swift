/// What a feed says of its CSV. What it leaves out is worked out from the text.
package struct CSVHints: Sendable {
    package var delimiter: UInt8?
    /// The number of the header's row, from 1. With 0 there is no header.
    package var headerRow: Int?

    package init() {}
}

/// How a CSV is laid out: what parts its cells, and which row names them. It is found in the start of the text.
struct CSVLayout {
    private static let delimiters: [UInt8] = [.comma, .semicolon, 0x09]
    private static let sampleBytes = 256 << 10
    private static let sampleRows = 200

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
            if hints.delimiter == nil { try refuseBars(in: text) }
            // A single column, with its header in the first row.
            var single = layouts[0]
            let first = try sample(of: text, delimiter: single.delimiter).first
            single.headerRow = hints.headerRow ?? first?.number ?? 0
            return single
        }
        if let doubt = layout.doubt { throw doubt }
        return layout
    }

    /// Bars are also used inside cells, so they are never taken for the separator unasked.
    private static func refuseBars(in text: ArraySlice<UInt8>) throws(DocumentError) {
        let rows = try sample(of: text, delimiter: UInt8(ascii: "|"))
        guard let first = rows.first, first.count > 1, rows.allSatisfy({ $0.count == first.count }) else { return }
        throw DocumentError(.malformed, "the CSV's cells seem to be parted by \"|\": say so with delimiter")
    }

    /// Excel reads a first line of `sep=;` so.
    private static func declaredDelimiter(in text: ArraySlice<UInt8>) -> UInt8? {
        let line = Array(text.prefix(6))
        return line.count == 6 && line.starts(with: "sep=".utf8) && line[5] == .newline ? line[4] : nil
    }

    private static func sample(of text: ArraySlice<UInt8>, delimiter: UInt8) throws(DocumentError) -> [RowShape] {
        var start = text.prefix(sampleBytes)
        if start.count == text.count { start.append(.newline) }
        let firstLines = start.split(separator: .newline, maxSplits: sampleRows, omittingEmptySubsequences: false)
        var rows: [RowShape] = []
        try CSVScanner.scan(start, delimiter: delimiter, isSample: true) { row in
            guard rows.count < sampleRows else { return }
            let line = firstLines.prefix(sampleRows).dropFirst(row.number - 1).first ?? []
            rows.append(RowShape(row, line: line))
        }
        return declaredDelimiter(in: text) == nil ? rows : Array(rows.dropFirst())
    }

    private init(of text: ArraySlice<UInt8>, delimiter: UInt8, headerRow given: Int?) throws(DocumentError) {
        self.delimiter = delimiter
        let rows = try Self.sample(of: text, delimiter: delimiter)
        let place: Int?
        if let given {
            place = rows.firstIndex { $0.number >= given }
        } else {
            let search = HeaderSearch(in: rows)
            place = search.place
            doubt = search.doubt
        }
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
}
