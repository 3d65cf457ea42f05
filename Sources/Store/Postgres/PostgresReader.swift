import Documents
import Feeds
import Timekeeping

/// One read-only transaction.
final class PostgresReader: StoreReader {
    /// A walk through history fetches this many versions at a time, since a round trip costs far more than a row.
    private static let versionsAhead = 128
    /// A base's top layer comes with its version, up to this size.
    private static let largestLayerAhead = 16 << 10

    private struct Ahead {
        let feed: String
        /// `rows` are the first versions from this time on.
        let start: Timestamp
        let rows: PostgresRows
    }

    let connection: PostgresConnection
    private var ahead: Ahead?

    init(connection: PostgresConnection) {
        self.connection = connection
        connection.queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    }

    func damage(to part: String) -> StoreError { PostgresSchema.damage(to: part, in: connection.label) }

    // MARK: Events

    func eventSpan() throws(StoreError) -> EventSpan {
        guard let row = try connection.rows("SELECT pruned_through, newest FROM pollerd").first else {
            throw damage(to: "it has no id")
        }
        return EventSpan(prunedThrough: row.integer(0), newest: row.integer(1))
    }

    func events(
        after: Int64, through: Int64, matching filter: EventFilter, limit: Int, bytes: Int
    ) throws(StoreError) -> [Event] {
        var values: [PostgresValue] = [.integer(after), .integer(through), .count(limit), .count(bytes)]
        var conditions = "id > $1 AND id <= $2"
        if let feeds = filter.feeds {
            // A client may ask for any name, but PostgreSQL refuses text with a zero in it.
            values.append(.texts(feeds.filter { !$0.utf8.contains(0) }))
            conditions += " AND feed = ANY($\(values.count))"
        }
        if let types = filter.types {
            values.append(.texts(types.map(\.rawValue)))
            conditions += " AND type = ANY($\(values.count))"
        }
        if let since = filter.since {
            values.append(.time(since))
            conditions += " AND time >= $\(values.count)"
        }
        let rows = try connection.rows(
            """
            SELECT id, time, feed, type, json FROM (
                SELECT *, sum(length(json)) OVER (ORDER BY id) - length(json) AS bytes_before
                FROM (SELECT * FROM events WHERE \(conditions) ORDER BY id LIMIT $3) AS wanted) AS measured
            WHERE bytes_before < $4 ORDER BY id
            """, values)
        return rows.compactMap { row in
            EventType(rawValue: row.text(3)).map {
                Event(id: row.integer(0), time: row.time(1), feed: row.text(2), type: $0, bytes: row.bytes(4))
            }
        }
    }

    func freshStarts(of feed: String, from time: Timestamp) throws(StoreError) -> [Timestamp] {
        try connection.rows(
            "SELECT time FROM events WHERE type = 'initial' AND feed = $1 AND time >= $2 ORDER BY time", .text(feed),
            .time(time)
        ).map { $0.time(0) }
    }

    // MARK: Notes

    func note(_ kind: NoteKind, named name: String) throws(StoreError) -> [UInt8]? {
        try connection.rows("SELECT value FROM notes WHERE kind = $1 AND name = $2", .text(kind.rawValue), .text(name))
            .first?.bytes(0)
    }

    func notes(_ kind: NoteKind) throws(StoreError) -> [String: [UInt8]] {
        let rows = try connection.rows("SELECT name, value FROM notes WHERE kind = $1", .text(kind.rawValue))
        return Dictionary(rows.map { ($0.text(0), $0.bytes(1)) }) { first, _ in first }
    }

    func cached(_ key: String) throws(StoreError) -> [UInt8]? {
        try connection.rows("SELECT value FROM cache WHERE key = $1", .text(key)).first?.bytes(0)
    }

    func departures(of feed: String, under keys: [Int: Set<Digest>]) throws(StoreError) -> [Int: [DepartureRecord]] {
        var found: [Int: [DepartureRecord]] = [:]
        for (window, keys) in keys {
            var unasked = Array(keys)[...]
            while !unasked.isEmpty {
                let batch = unasked.prefix(PostgresConnection.batchSize)
                unasked = unasked.dropFirst(batch.count)
                let records = try departures(of: feed, window: window, under: batch)
                if !records.isEmpty { found[window, default: []] += records }
            }
        }
        return found
    }

    private func departures(of feed: String, window: Int, under keys: ArraySlice<Digest>) throws(StoreError)
        -> [DepartureRecord]
    {
        for key in keys {
            connection.queue(
                "SELECT time, tally, story FROM departures WHERE feed = $1 AND list = $2 AND item = $3", .text(feed),
                .count(window), .blob(key.storedKey))
        }
        return zip(keys, try connection.exchange().suffix(keys.count)).flatMap { key, rows in
            rows.map {
                DepartureRecord(key: key, time: Int($0.integer(0)), tally: Int($0.integer(1)), story: $0.bytes(2))
            }
        }
    }

    // MARK: Versions

    func versionTime(of feed: String, at time: Timestamp) throws(StoreError) -> Timestamp? {
        try connection.rows(
            "SELECT time FROM versions WHERE feed = $1 AND time <= $2 ORDER BY time DESC LIMIT 1", .text(feed),
            .time(time)
        ).first?.time(0)
    }

    func version(of feed: String, from time: Timestamp, earlier: Version?) throws(StoreError) -> Version? {
        guard let row = try versionRow(of: feed, from: time, isWalking: earlier != nil) else { return nil }
        let stored = StoredVersion(
            time: row.time(0), baseTime: row.time(1), spent: row.integer(2), checksum: row.integer(3),
            delta: row.bytes(4))
        return try version(stored, of: feed, earlier: earlier) { wanted throws(StoreError) in
            if wanted == stored.baseTime, !row.isNull(5) { return Self.layer(in: row, from: 5) }
            let rows = try connection.rows(
                "SELECT json, parent FROM bases WHERE feed = $1 AND time = $2", .text(feed), .time(wanted))
            return rows.first.map { Self.layer(in: $0, from: 0) }
        }
    }

    private static func layer(in row: PostgresRows.Row, from column: Int32) -> StoredLayer {
        StoredLayer(stored: row.bytes(column), parent: row.isNull(column + 1) ? nil : row.time(column + 1))
    }

    private func versionRow(of feed: String, from time: Timestamp, isWalking: Bool) throws(StoreError)
        -> PostgresRows.Row?
    {
        if let ahead, ahead.feed == feed, ahead.start <= time,
            let row = ahead.rows.first(where: { $0.time(0) >= time })
        {
            return row
        }
        let rows = try connection.rows(
            """
            SELECT v.time, base, spent, checksum, delta, json, parent
            FROM (SELECT * FROM versions WHERE feed = $1 AND time >= $2 ORDER BY time LIMIT $3) AS v
            LEFT JOIN LATERAL (
                SELECT json, parent FROM bases WHERE feed = $1 AND time = v.base AND length(json) <= $4 LIMIT 1
            ) AS top ON true
            ORDER BY 1
            """, .text(feed), .time(time), .count(isWalking ? Self.versionsAhead : 1),
            .count(isWalking ? Self.largestLayerAhead : .max))
        ahead = Ahead(feed: feed, start: time, rows: rows)
        return rows.first
    }
}
