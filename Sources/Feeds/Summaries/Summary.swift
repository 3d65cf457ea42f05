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

/// One line about a poll's changes: the most telling, then a count of the rest.
struct Summary {
    /// In Unicode scalars.
    static let limit = 240

    /// No wording names more changes than this.
    private static let mostNamed = 6

    private var all = Tally()
    /// The most telling first, and of equals the earliest.
    private var mostTelling: [(change: Change, weight: Double)] = []
    private let data: JSON
    private let wording: any Wording

    /// Holds only a few of the changes at a time.
    init(of changes: some Sequence<Change>, in data: JSON, wording: any Wording) {
        self.data = data
        self.wording = wording
        // A crossing's phrase gives the values, which the change that follows it at the same path would only repeat.
        var crossedPath: String?
        for change in changes {
            if change.op == .crossed { crossedPath = change.path }
            if change.op == .changed, change.path == crossedPath { continue }
            all.count(change)
            consider(change)
        }
    }

    private mutating func consider(_ change: Change) {
        let weight = change.op == .crossed || change.counts != nil ? .infinity : wording.weight(of: change)
        let place = mostTelling.firstIndex { $0.weight < weight } ?? mostTelling.count
        guard place < Self.mostNamed else { return }
        mostTelling.insert((change, weight), at: place)
        if mostTelling.count > Self.mostNamed { mostTelling.removeLast() }
    }

    func text(feed: String) -> String {
        let opening = feed.line(of: 80) + ": "
        let room = Self.limit - opening.unicodeScalars.count
        var named = Tally()
        var rest = all

        var told = ""
        var openRecord: String?
        var line = "no changes"
        for (change, _) in mostTelling.prefix(wording.namedCount(among: all.total)) {
            named.count(change)
            rest.count(change, as: -1)
            let counts = wording.tally(rest, named: named)
            let phrase = change.counts == nil ? wording.phrase(for: change, in: data) : change.plainPhrase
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
