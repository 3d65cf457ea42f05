/// Finds a CSV's header: the first row that is as full as the table's usually are, unless one near it is likelier.
struct HeaderSearch {
    /// How far below a row that could be the header a better one is looked for.
    private static let longestPreamble = 20

    /// Among the rows. Nil if none has two cells.
    private(set) var place: Int?
    /// Set if another row is as likely.
    private(set) var doubt: DocumentError?
    private let rows: [RowShape]

    init(in rows: [RowShape]) {
        self.rows = rows
        let tally = Dictionary(rows.map { ($0.filled, 1) }, uniquingKeysWith: +)
        let usual = max(tally.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key ?? 0, 2)
        guard let first = rows.firstIndex(where: { $0.filled >= usual }) else { return }
        place =
            headerAfterPreamble(from: first) ?? headerUnderTitle(at: first) ?? sparseHeader(above: first, usual: usual)
            ?? first
    }

    /// Lines such as `Account,12345` may stand above the table, with an empty row after them.
    private mutating func headerAfterPreamble(from first: Int) -> Int? {
        for place in rows.indices.dropFirst(first + 1).dropLast().prefix(Self.longestPreamble) {
            let row = rows[place]
            let next = rows[place + 1]
            guard row.isSetApart(from: rows[place - 1]), row.figures == 0 else { continue }
            if rows[..<place].allSatisfy({ $0.filled < row.filled }), next.count >= row.width { return place }

            guard rows[first].hasBareFigure, row.filled >= rows[first].filled, next.figures > 0 else { continue }
            // Several rows as full as the table's may well be its first section.
            if row.filled > 2, rows[..<place].count(where: { $0.filled >= row.filled }) > 1 {
                noteDoubt(between: first, and: place)
            }
            return place
        }
        return nil
    }

    /// A title with a comma, or in several cells, can be as full as the table's rows.
    private mutating func headerUnderTitle(at first: Int) -> Int? {
        let title = rows[first]
        let below = rows.indices.dropFirst(first + 1).dropLast().prefix(Self.longestPreamble)
        guard let place = below.first(where: { rows[$0].filled > 1 && !rows[$0].isComment }) else { return nil }
        let row = rows[place]
        guard row.figures == 0, !row.isProse, row.filled >= title.filled else { return nil }

        let isWider = row.width > title.width && row.filled > title.filled
        guard isWider || title.isComment || title.isProse else { return nil }
        let body = rows[(place + 1)...]
        let standsOut = 2 * body.count { $0.figures > 0 } > body.count
        if standsOut || title.figures > 0 { return place }
        if isWider { noteDoubt(between: first, and: place) }
        return nil
    }

    /// A header may leave some columns without a name, and so be less full than its rows.
    private mutating func sparseHeader(above first: Int, usual: Int) -> Int? {
        guard first > 0 else { return nil }
        let above = rows[first - 1]
        let row = rows[first]
        if above.startsEmpty, above.width >= row.width, above.filled == row.filled - 1 { return first - 1 }
        guard above.filled > 1, 2 * above.filled > usual, above.figures == 0 else { return nil }
        if row.figures > 0 { return first - 1 }
        let hasFigures = rows[first...].contains { $0.figures > 0 }
        if !row.isSetApart(from: above), !hasFigures { noteDoubt(between: first - 1, and: first) }
        return nil
    }

    private mutating func noteDoubt(between upper: Int, and lower: Int) {
        let both = "row \(rows[upper].number) or \(rows[lower].number)"
        doubt = DocumentError(.malformed, "the CSV's header could be \(both): say which with header_row")
    }
}
