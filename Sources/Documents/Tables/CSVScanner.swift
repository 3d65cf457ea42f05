import CCSV

/// Drives libcsv over a text whose lines end with line feeds, and hands out its rows one at a time.
final class CSVScanner {
    /// A row's cells, trimmed. It is valid only until the next row is read.
    struct Row {
        /// From 1, as a spreadsheet counts: empty rows too, and a cell of several lines once.
        fileprivate(set) var number = 0
        fileprivate var bytes: [UInt8] = []
        fileprivate var ends: [Int] = []

        var count: Int { ends.count }
        var byteCount: Int { bytes.count }
        var isEmpty: Bool { bytes.isEmpty }

        func isFilled(_ column: Int) -> Bool { column < count && !range(of: column).isEmpty }

        /// Empty past the row's end.
        subscript(column: Int) -> String { column < count ? String(utf8: bytes[range(of: column)]) : "" }

        private func range(of column: Int) -> Range<Int> { (column == 0 ? 0 : ends[column - 1])..<ends[column] }
    }

    typealias Visitor = (Row) throws(DocumentError) -> Void

    private static let chunkSize = 16 << 10

    private let visit: Visitor
    private var row = Row()
    private var failure: DocumentError?

    private init(visit: @escaping Visitor) { self.visit = visit }

    /// Visits each row that is not empty.
    ///
    /// - Parameter isSample: Whether `text` is only the start of the document, so that its last row may be cut.
    static func scan(_ text: ArraySlice<UInt8>, delimiter: UInt8, isSample: Bool = false, visit: @escaping Visitor)
        throws(DocumentError)
    {
        var parser = csv_parser()
        csv_init(&parser, UInt8(CSV_REPALL_NL))
        defer { csv_free(&parser) }
        csv_set_delim(&parser, delimiter)
        csv_set_space_func(&parser) { $0 == .space ? 1 : 0 }
        // By default a long cell's buffer grows by 128 bytes at a time.
        csv_set_blk_size(&parser, max(text.count / 8, chunkSize))

        let scanner = CSVScanner(visit: visit)
        defer { withExtendedLifetime(scanner) {} }
        let handle = Unmanaged.passUnretained(scanner).toOpaque()
        var unread = text
        while !unread.isEmpty {
            let chunk = unread.prefix(chunkSize)
            let taken = chunk.withUnsafeBytes { csv_parse(&parser, $0.baseAddress, $0.count, onCell, onRowEnd, handle) }
            if let failure = scanner.failure { throw failure }
            guard taken == chunk.count else { throw DocumentError(.limit, "there is no memory to read the CSV") }
            unread = unread.dropFirst(taken)
        }
        if isSample { return }
        // Only now, since strictness would also refuse the quote in `5" disk`.
        csv_set_opts(&parser, UInt8(CSV_STRICT | CSV_STRICT_FINI))
        guard csv_fini(&parser, onCell, onRowEnd, handle) == 0 else {
            throw DocumentError(
                .malformed, "a quote in row \(scanner.row.number + 1) of the CSV is never closed: is it cut off?")
        }
        if let failure = scanner.failure { throw failure }
    }

    private static let onCell: @convention(c) (UnsafeMutableRawPointer?, Int, UnsafeMutableRawPointer?) -> Void = {
        start, count, handle in
        guard let handle else { return }
        let cell = Bytes(start: start?.assumingMemoryBound(to: UInt8.self), count: start == nil ? 0 : count)
        Unmanaged<CSVScanner>.fromOpaque(handle).takeUnretainedValue().add(cell)
    }

    private static let onRowEnd: @convention(c) (Int32, UnsafeMutableRawPointer?) -> Void = { _, handle in
        guard let handle else { return }
        Unmanaged<CSVScanner>.fromOpaque(handle).takeUnretainedValue().endRow()
    }

    private func add(_ cell: Bytes) {
        guard row.count < ColumnNames.maxColumns else {
            failure = failure ?? ColumnNames.tooManyColumns
            return
        }
        func isVisibleASCII(_ byte: UInt8?) -> Bool { byte.map { $0 > .space && $0 < 0x7F } ?? true }
        if isVisibleASCII(cell.first), isVisibleASCII(cell.last) {
            row.bytes += cell
        } else {
            row.bytes += String(utf8: cell).trimmed.utf8
        }
        row.ends.append(row.bytes.count)
    }

    private func endRow() {
        row.number += 1
        if !row.isEmpty, failure == nil {
            do { try visit(row) } catch { failure = error }
        }
        row.bytes.removeAll(keepingCapacity: true)
        row.ends.removeAll(keepingCapacity: true)
    }
}
