import Timekeeping

/// Finds the ids of the events that a filter admits, through the indexes, without reading the events in between.
///
/// Times do not rise with ids, since a clock can be set back. So the index of times is cut into blocks of consecutive
/// ids, and one look into each block tells whether it holds anything that is recent enough.
struct EventSearch {
    /// The `12` in the statements here: a block holds 4,096 ids.
    private static let blockBits: Int64 = 12

    static let indexes = """
        CREATE INDEX IF NOT EXISTS events_by_feed ON events (feed, type);
        CREATE INDEX IF NOT EXISTS events_by_time ON events (type, id >> 12, time);
        """

    private let database: Database
    private let filter: EventFilter
    private let types: Set<EventType>
    private let limit: Int

    /// Nil if the store lacks the indexes.
    init?(in database: Database, for filter: EventFilter, limit: Int) throws(StoreError) {
        let indexCount = try database.integer(
            "SELECT count(*) FROM sqlite_schema WHERE name IN ('events_by_feed', 'events_by_time')")
        guard indexCount == 2 else { return nil }
        self.database = database
        self.filter = filter
        self.limit = limit
        types = filter.types ?? Set(EventType.allCases)
    }

    /// The first `limit` ids within `range`, which must lie within the ids that are kept.
    func ids(in range: ClosedRange<Int64>) throws(StoreError) -> [Int64] {
        var found: [Int64] = []
        for part in try partsWorthSearching(of: range) where found.count < limit {
            for type in types {
                guard let feeds = filter.feeds else {
                    merge(try ids(of: type, inBlock: part), into: &found)
                    continue
                }
                for feed in feeds {
                    // Once the page is full, only an earlier event can still get onto it.
                    let last = found.count < limit ? part.upperBound : found[limit - 1]
                    merge(try ids(of: type, feed: feed, from: part.lowerBound, through: last), into: &found)
                }
            }
        }
        return found
    }

    private func merge(_ ids: [Int64], into found: inout [Int64]) {
        guard !ids.isEmpty else { return }
        found = Array((found + ids).sorted().prefix(limit))
    }

    /// In order. Without feeds in the filter, each part lies within one block.
    private func partsWorthSearching(of range: ClosedRange<Int64>) throws(StoreError) -> [ClosedRange<Int64>] {
        if filter.feeds != nil && filter.since == nil { return [range] }
        var blocks: Set<Int64> = []
        for type in types { blocks.formUnion(try self.blocks(holding: type, in: range)) }
        var parts: [ClosedRange<Int64>] = []
        for block in blocks.sorted() {
            let first = max(block << Self.blockBits, range.lowerBound)
            let last = min(((block + 1) << Self.blockBits) - 1, range.upperBound)
            if filter.feeds != nil, let previous = parts.last, previous.upperBound + 1 == first {
                parts[parts.count - 1] = previous.lowerBound...last
            } else {
                parts.append(first...last)
            }
        }
        return parts
    }

    private var earliest: Database.Value { .integer(filter.since?.milliseconds ?? .min) }

    private func blocks(holding type: EventType, in range: ClosedRange<Int64>) throws(StoreError) -> [Int64] {
        try database.all(
            """
            WITH RECURSIVE blocks (number) AS (
                SELECT ?1 >> 12 UNION ALL SELECT number + 1 FROM blocks WHERE number < ?2 >> 12)
            SELECT number FROM blocks WHERE EXISTS (
                SELECT 1 FROM events INDEXED BY events_by_time WHERE type = ?3 AND id >> 12 = +number AND time >= ?4)
            """, .integer(range.lowerBound), .integer(range.upperBound), .text(type.rawValue), earliest
        ) { $0.integer(0) }
    }

    private func ids(of type: EventType, inBlock part: ClosedRange<Int64>) throws(StoreError) -> [Int64] {
        try database.all(
            """
            SELECT id FROM events INDEXED BY events_by_time
            WHERE type = ?1 AND id >> 12 = ?2 >> 12 AND time >= ?4 AND id BETWEEN ?2 AND ?3 ORDER BY id LIMIT ?5
            """, .text(type.rawValue), .integer(part.lowerBound), .integer(part.upperBound), earliest,
            .integer(Int64(limit))
        ) { $0.integer(0) }
    }

    private func ids(of type: EventType, feed: String, from first: Int64, through last: Int64) throws(StoreError)
        -> [Int64]
    {
        // The time is not in this index, so it is fetched only if the filter asks for it.
        try database.all(
            """
            SELECT id FROM events INDEXED BY events_by_feed
            WHERE feed = ?1 AND type = ?2 AND id BETWEEN ?3 AND ?4 AND (?5 OR time >= ?6) ORDER BY id LIMIT ?7
            """, .text(feed), .text(type.rawValue), .integer(first), .integer(last),
            .integer(filter.since == nil ? 1 : 0), earliest, .integer(Int64(limit))
        ) { $0.integer(0) }
    }
}
