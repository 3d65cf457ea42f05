import Timekeeping

/// Keeps a few of any number of lines: the latest of each feed, so that a busy feed crowds out no other.
struct Excerpt: Sendable {
    struct Entry: Sendable {
        fileprivate let order: Int
        let time: Timestamp
        var line: Message.Line
    }

    /// All that were offered, kept or not.
    private(set) var count = 0
    private let capacity: Int
    /// Of the first `capacity` feeds, as no more could be shown.
    private var latest: [String: [Entry]] = [:]

    init(capacity: Int) { self.capacity = capacity }

    mutating func add(_ line: Message.Line, of feed: String, at time: Timestamp) {
        count += 1
        guard latest[feed] != nil || latest.count < capacity else { return }
        latest[feed, default: []].append(Entry(order: count, time: time, line: line))
        if latest[feed]?.count ?? 0 > capacity { latest[feed]?.removeFirst() }
    }

    /// Counts lines that were left out before they got here.
    mutating func addOmitted(_ lines: Int) { count += lines }

    /// In the order in which they came. Each feed gets one in turn, from its latest back, which is its rank.
    func entries(atMost most: Int) -> [Entry] {
        let ranked = latest.values.flatMap { $0.reversed().enumerated() }
        let chosen = ranked.sorted { ($0.offset, $0.element.order) < ($1.offset, $1.element.order) }.prefix(most)
        let entries = chosen.map { turn, entry in
            var entry = entry
            entry.line.rank = turn
            return entry
        }
        return entries.sorted { $0.order < $1.order }
    }
}
