/// What tells one row in the start of a CSV from another.
struct RowShape {
    let number: Int
    /// Its cells, empty ones too.
    let count: Int
    /// Up to its last cell that is not empty.
    let width: Int
    let filled: Int
    /// Cells that begin with a digit, as amounts and dates do and names seldom do.
    let figures: Int
    /// Whether one of those has no letter either, as `2.50` has none and `5 kg` has.
    let hasBareFigure: Bool
    let startsEmpty: Bool
    let isComment: Bool
    let isProse: Bool

    /// `line` is the row as it is written.
    init(_ row: CSVScanner.Row, line: ArraySlice<UInt8>) {
        let columns = (0..<row.count).filter(row.isFilled)
        let figureCells = columns.map { row[$0].utf8 }.filter { cell in
            cell.first { $0 != .minus && $0 != .plus }?.isDigit == true
        }
        number = row.number
        count = row.count
        width = (columns.last ?? -1) + 1
        filled = columns.count
        figures = figureCells.count
        hasBareFigure = figureCells.contains { !$0.contains(where: \.isLetter) }
        startsEmpty = columns.first != 0
        isComment = line.starts(with: "# ".utf8)
        isProse = line.isPunctuatedAsProse
    }

    func isSetApart(from above: RowShape) -> Bool { above.number + 1 < number }
}

extension ArraySlice<UInt8> {
    /// Whether it has commas or semicolons, and a space after each.
    var isPunctuatedAsProse: Bool {
        let marks = indices.lazy.filter { self[$0] == .comma || self[$0] == .semicolon }
        return !marks.isEmpty && marks.allSatisfy { self[($0 + 1)...].first == .space }
    }
}
