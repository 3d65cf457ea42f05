/// A CSV, as a list of objects that its header names, with each value as trimmed text.
package struct CSVTable: Sendable {
    package let json: JSON

    package static let empty = CSVTable(json: [])

    /// The encoding is told by a byte-order mark, else by the feed's `override`, else by the reply's `charset`, else
    /// is UTF-8.
    package static func read(_ bytes: [UInt8], charset: String?, override: String? = nil, hints: CSVHints = CSVHints())
        throws(DocumentError) -> Mended<CSVTable>
    {
        let decoded = try TextLines.decode(bytes, labels: [override, charset], expecting: "CSV")
        let text = decoded.document[...]
        try refuseOtherFormats(decoded.document)
        let layout = try CSVLayout.find(in: text, hints: hints)
        // Measured first, so that a table that is too large is refused before it takes any memory.
        let survey = try Survey(of: text, layout: layout)
        if survey.rowCount == 0 { try refuseMessage(in: text, header: survey.header) }
        let columns = survey.columns
        let size = survey.cellBytes + survey.rowCount * columns.reduce(2) { $0 + $1.label.count + 3 }
        guard size <= min(10 * text.count + (3 << 20), max(64 << 20, 3 * text.count)) else {
            throw DocumentError(.limit, "the CSV's data would be too large, with its header's names in every row")
        }

        var list: [UInt8] = [.openBracket]
        list.reserveCapacity(size + 2)
        try CSVScanner.scan(text, delimiter: layout.delimiter) { row in
            guard row.number > layout.headerRow else { return }
            list.append(.openBrace)
            for column in columns {
                list += column.label
                list.appendQuoted(row[column.index])
                list.append(.comma)
            }
            list.close(with: .closeBrace)
            list.append(.comma)
        }
        list.close(with: .closeBracket)
        return decoded.map { _ in CSVTable(json: JSON(trusted: list)) }
    }

    private static func refuseOtherFormats(_ text: [UInt8]) throws(DocumentError) {
        let opening = Array(text.drop(while: \.isSpace).prefix(200))
        // A header such as `<DATE>,<OPEN>` or `[id],[name]` is neither.
        let isMarkup =
            opening.first == .lessThan && ["<?xml", "</", "/>"].contains { opening.firstOffset(of: $0) != nil }
        let isJSON = (opening.first == .openBrace || opening.first == .openBracket) && (try? JSON(parsing: text)) != nil
        guard isMarkup || isJSON else { return }
        throw DocumentError(.malformed, "expected CSV, but the document looks like \(isJSON ? "JSON" : "XML or HTML")")
    }

    /// A header with no rows is an empty table, but `Service unavailable` and `Sorry, try later` are not.
    private static func refuseMessage(in text: ArraySlice<UInt8>, header: [String]) throws(DocumentError) {
        guard header.count(where: { !$0.isEmpty }) < 2 || text.isPunctuatedAsProse else { return }
        throw DocumentError(.malformed, "expected CSV, but the document has no rows under a header")
    }
}

/// What a first pass over a CSV finds.
private final class Survey {
    private(set) var header: [String] = []
    private(set) var rowCount = 0
    private(set) var cellBytes = 0

    private let headerRow: Int
    /// For each column, whether any row has something in it.
    private var isUsed: [Bool] = []
    private var shortRowCount = 0
    private var lastRow = (number: 0, isShort: false)
    /// The first row that an empty one parts from the rows above it.
    private var firstRowAfterGap: Int?

    init(of text: ArraySlice<UInt8>, layout: CSVLayout) throws(DocumentError) {
        headerRow = layout.headerRow
        try CSVScanner.scan(text, delimiter: layout.delimiter, visit: take)
        let isFootnote = lastRow.number == firstRowAfterGap
        // Where other rows are short too, that is how this file is written.
        if lastRow.isShort, shortRowCount == 1, !isFootnote, text.last != .newline {
            throw DocumentError(.malformed, "the CSV ends in the middle of row \(lastRow.number): is it cut off?")
        }
    }

    /// Those with a name or a value, each with its name as a JSON member begins.
    var columns: [(index: Int, label: [UInt8])] {
        let names = ColumnNames.make(from: header)
        return header.indices.filter { isUsed[$0] || !header[$0].isEmpty }.map {
            ($0, JSON(names[$0]).bytes + [.colon])
        }
    }

    private func take(_ row: CSVScanner.Row) throws(DocumentError) {
        guard row.number > headerRow else {
            if row.number == headerRow {
                header = (0..<row.count).map { row[$0] }
                isUsed = header.map { _ in false }
            }
            return
        }
        if headerRow > 0, header.isEmpty {
            throw DocumentError(.malformed, "row \(headerRow) of the CSV is empty, so it is not the header")
        }
        for column in 0..<row.count where row.isFilled(column) {
            if column >= header.count { try widen(to: column + 1, for: row) }
            isUsed[column] = true
        }
        if firstRowAfterGap == nil, rowCount > 0, row.number > lastRow.number + 1 { firstRowAfterGap = row.number }
        rowCount += 1
        cellBytes += row.byteCount
        lastRow = (row.number, row.count < header.count && !header[row.count].isEmpty)
        if lastRow.isShort { shortRowCount += 1 }
    }

    private func widen(to count: Int, for row: CSVScanner.Row) throws(DocumentError) {
        guard headerRow == 0 else {
            throw DocumentError(
                .malformed,
                "row \(row.number) of the CSV has more cells than the \(header.count) of its header, in row \(headerRow): "
                    + "a value may lack its quotes, or else set delimiter or header_row")
        }
        isUsed += repeatElement(false, count: count - header.count)
        header += repeatElement("", count: count - header.count)
    }
}
