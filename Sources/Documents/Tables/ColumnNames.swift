/// Names for a table's columns, in CSV or on a page.
enum ColumnNames {
    /// As in spreadsheets.
    static let maxColumns = 16_384
    static let tooManyColumns = DocumentError(.limit, "the table has more than \(maxColumns) columns")

    /// Each name is the header's, or `column_3` for a third column that has none. One that comes again gets `_2`.
    static func make(from header: [String]) -> [String] {
        var taken: Set<String> = []
        var repeats: [String: Int] = [:]
        return header.enumerated().map { index, written in
            let words = written.split(whereSeparator: \.isWhitespace).joined(separator: " ")
            let plain = words.isEmpty ? "column_\(index + 1)" : words
            var name = plain
            while !taken.insert(name).inserted {
                repeats[plain, default: 1] += 1
                name = "\(plain)_\(repeats[plain, default: 1])"
            }
            return name
        }
    }
}
