import Documents

/// How the data and changes of one kind of feed are put into words.
protocol Wording {
    /// The data in a few words.
    func headline(of data: JSON) -> String
    /// The data of a feed's first event.
    func introduction(to data: JSON) -> String
    /// How telling a change is. The greatest comes first.
    func weight(of change: Change) -> Double
    func phrase(for change: Change, in data: JSON) -> String
    /// How many of so many changes are worth a phrase of their own.
    func namedCount(among total: Int) -> Int
    /// Counts the changes that got no phrase.
    func tally(_ rest: Tally, named: Tally) -> [String]
}

extension Wording {
    func introduction(to data: JSON) -> String { headline(of: data) }

    func namedCount(among total: Int) -> Int { 6 }

    func tally(_ rest: Tally, named: Tally) -> [String] {
        rest.total > 0 ? [counted(rest.total, "more change")] : []
    }
}

/// A number of changes, by op.
struct Tally {
    var total = 0
    var added = 0
    var removed = 0
    var moved = 0

    mutating func count(_ change: Change, as step: Int = 1) {
        total += step
        switch change.op {
        case .added: added += step
        case .removed: removed += step
        case .moved: moved += step
        case .changed, .crossed: break
        }
    }
}

/// One line about a poll's changes: the most telling, then a count of the rest.
struct Summary {
    /// In Unicode scalars.
    static let limit = 240

    private let changes: [Change]
    private let data: JSON
    private let wording: any Wording

    init(of changes: [Change], in data: JSON, wording: any Wording) {
        // A crossing's phrase gives the values, which a change at the same path would only repeat.
        let crossed = Set(changes.lazy.filter { $0.op == .crossed }.map(\.path))
        self.changes = crossed.isEmpty ? changes : changes.filter { $0.op != .changed || !crossed.contains($0.path) }
        self.data = data
        self.wording = wording
    }

    func text(feed: String) -> String {
        let opening = feed.line(of: 80) + ": "
        let room = Self.limit - opening.unicodeScalars.count
        var named = Tally()
        var rest = Tally()
        for change in changes { rest.count(change) }

        var told = ""
        var openRecord: String?
        var line = "no changes"
        for change in mostTelling {
            named.count(change)
            rest.count(change, as: -1)
            let counts = wording.tally(rest, named: named)
            let phrase = wording.phrase(for: change, in: data)
            let record = !change.opening.isEmpty && phrase.hasPrefix(change.opening) ? change.opening : nil
            if told.isEmpty {
                // The first phrase is shortened to fit; a later one that does not fit is counted instead.
                told = phrase.line(of: room - counts.reduce(0) { $0 + $1.unicodeScalars.count + 2 })
            } else if let record, record == openRecord {
                told += ", " + String(phrase.dropFirst(record.count)).line(of: Self.limit)
            } else {
                // A record is named once, so a semicolon shows where its changes end.
                told += (openRecord == nil ? ", " : "; ") + phrase.line(of: Self.limit)
            }
            openRecord = record
            let longer = ([told] + counts).joined(separator: ", ")
            guard longer.unicodeScalars.count <= room else { break }
            line = longer
        }
        return opening + line
    }

    private var mostTelling: [Change] {
        guard changes.count > 1 else { return changes }
        let weights = changes.map { $0.op == .crossed ? .infinity : wording.weight(of: $0) }
        let order = changes.indices.sorted { weights[$0] > weights[$1] }
        return order.prefix(wording.namedCount(among: changes.count)).map { changes[$0] }
    }
}

extension String {
    /// The text as one printable line of at most so many Unicode scalars.
    func line(of limit: Int) -> String {
        if utf8.count <= limit { return printable }
        // Making text printable costs by its length, and a feed's text can be megabytes long.
        let head = unicodeScalars.prefix(4 * limit)
        let text = String(head).printable
        if head.endIndex == endIndex, text.unicodeScalars.count <= limit { return text }
        return String(text.unicodeScalars.prefix(Swift.max(limit - 1, 0))).trimmed + "…"
    }

    var quoted: String { "\"\(line(of: 80))\"" }
}
