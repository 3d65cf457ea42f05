import Documents
import Feeds
import Timekeeping

/// One fenced transaction. Its statements are queued, and each answers with the bytes that it added or freed.
final class PostgresTransaction {
    private static let neighbours = 12
    /// Past this many new departures, one pass over the whole window is cheaper.
    private static let mostRowsToClearBeside = 1000

    let connection: PostgresConnection
    var span: EventSpan
    /// The store's size, as of the last `settle`.
    var bytes: Int
    private let turn: Int64

    /// Locks the store's one row, so that a takeover comes wholly before this transaction or wholly after it.
    ///
    /// - Parameter knownBytes: The size after the last transaction, which learnt it too late to store it.
    init(on connection: PostgresConnection, epoch: Int64, knownBytes: Int?) throws(StoreError) {
        connection.queue("BEGIN")
        let rows = try connection.rows(
            "UPDATE pollerd SET turn = turn + 1 WHERE epoch = $1 RETURNING turn, pruned_through, newest, bytes",
            .integer(epoch))
        guard let row = rows.first else { throw StoreError("another daemon has taken over", kind: .deposed) }
        self.connection = connection
        turn = row.integer(0)
        span = EventSpan(prunedThrough: row.integer(1), newest: row.integer(2))
        bytes = knownBytes ?? Int(row.integer(3))
    }

    /// Runs what is queued, and returns whether that changed the size.
    @discardableResult
    func settle() throws(StoreError) -> Bool {
        let change = try connection.exchange().reduce(0) { $0 + Int($1.first?.integer(0) ?? 0) }
        bytes += change
        return change != 0
    }

    func commit() throws(StoreError) {
        connection.queue(
            "UPDATE pollerd SET pruned_through = $1, newest = $2, bytes = $3", .integer(span.prunedThrough),
            .integer(span.newest), .count(bytes))
        connection.queue("NOTIFY pollerd")
        connection.queue("COMMIT")
        try settle()
    }

    func add(_ new: NewEvent) -> Event {
        span.newest += 1
        let event = new.numbered(span.newest)
        insert(
            into: .events, "VALUES ($1, $2, $3, $4, $5)", .integer(event.id), .time(event.time), .text(event.feed),
            .text(event.type.rawValue), .blob(event.bytes))
        return event
    }

    func perform(_ write: Write, within limits: StoreLimits) throws(StoreError) {
        switch write {
        case .note(let kind, let name, let value):
            setNote(kind, named: name, to: value)
        case .version(let feed, let version):
            insert(version, of: feed)
        case .dropPastVersions(let feed):
            dropVersions(of: feed, supersededBy: .max, limit: .max)
        case .dropAllVersions(let feed):
            dropAllVersions(of: feed)
        case .dropVersions(let feed, let start, let end):
            for table in [PostgresTable.versions, .bases] {
                delete(
                    from: table, where: "feed = $1 AND time >= $2 AND time < $3", .text(feed), .time(start), .time(end))
            }
        case .redateVersions(let feed, let start, let shift, let newest):
            try redateVersions(of: feed, from: start, back: shift, newest: newest)
        case .window(let feed, let update):
            try apply(update, to: feed)
        case .dropWindow(let feed, let window):
            delete(from: .departures, where: "feed = $1 AND list = $2", .text(feed), .count(window))
        case .dropMemory(let feed):
            dropMemory(of: feed)
        case .cache(let key, let value):
            cache(value, as: key, within: limits.cacheBytes)
        }
    }

    func delete(from table: PostgresTable, where condition: String, _ values: PostgresValue...) {
        connection.queue(
            """
            WITH gone AS (DELETE FROM \(table.rawValue) WHERE \(condition) RETURNING \(table.rowBytes) AS size)
            SELECT -sum(size)::bigint FROM gone
            """, values)
    }

    private func insert(into table: PostgresTable, _ rest: String, _ values: PostgresValue...) {
        connection.queue("INSERT INTO \(table.rawValue) \(rest) RETURNING \(table.rowBytes)", values)
    }

    // MARK: Notes

    func setNote(_ kind: NoteKind, named name: String, to value: [UInt8]?) {
        guard let value else {
            return delete(from: .notes, where: "kind = $1 AND name = $2", .text(kind.rawValue), .text(name))
        }
        // The inner SELECT sees the note as it was.
        let size = PostgresTable.notes.rowBytes
        connection.queue(
            """
            INSERT INTO notes VALUES ($1, $2, $3, $4) ON CONFLICT (kind, name) DO UPDATE SET value = $3, turn = $4
            RETURNING \(size) - coalesce((SELECT \(size) FROM notes AS earlier WHERE kind = $1 AND name = $2), 0)
            """, .text(kind.rawValue), .text(name), .blob(value), .integer(turn))
    }

    private func cache(_ value: [UInt8], as key: String, within limit: Int) {
        delete(from: .cache, where: "key = $1", .text(key))
        insert(into: .cache, "VALUES ($1, $2)", .text(key), .blob(value))
        delete(
            from: .cache,
            where: """
                key IN (SELECT key FROM (SELECT key, sum(length(value) + 100) OVER (ORDER BY position DESC) AS total
                    FROM cache) AS newest WHERE total > $1)
                """, .count(limit))
    }

    // MARK: Versions

    private func insert(_ version: Version.Row, of feed: String) {
        if let layer = version.newLayer {
            insert(
                into: .bases, "VALUES ($1, $2, $3, $4) ON CONFLICT (feed, time) DO UPDATE SET json = $3, parent = $4",
                .text(feed), .time(version.time), .blob(layer.stored), .time(layer.parent))
        }
        insert(
            into: .versions,
            """
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (feed, time) DO UPDATE SET base = $3, spent = $4, checksum = $5, delta = $6
            """, .text(feed), .time(version.time), .time(version.baseTime), .count(version.spent),
            .integer(version.digest.checksum), .blob(version.delta))
    }

    /// Drops the oldest versions, up to `limit` of them. It keeps the one that was current at `time`, and later ones.
    func dropVersions(of feed: String, supersededBy time: Int64, limit: Int) {
        delete(
            from: .versions,
            where: """
                feed = $1 AND time = ANY(ARRAY(SELECT time FROM versions
                    WHERE feed = $1 AND time < (SELECT max(time) FROM versions WHERE feed = $1 AND time <= $2)
                    ORDER BY time LIMIT $3))
                """, .text(feed), .integer(time), .count(limit))
        // Of the layers before the oldest version's, later versions can only be built on those that it is built on.
        delete(
            from: .bases,
            where: """
                feed = $1 AND time < (SELECT base FROM versions WHERE feed = $1 ORDER BY time LIMIT 1) AND time <> ALL(
                    ARRAY(WITH RECURSIVE needed (time) AS (
                        (SELECT base FROM versions WHERE feed = $1 ORDER BY time LIMIT 1)
                        UNION SELECT (SELECT parent FROM bases WHERE feed = $1 AND time = needed.time) FROM needed)
                    SELECT time FROM needed WHERE time IS NOT NULL))
                """, .text(feed))
    }

    func dropAllVersions(of feed: String) {
        delete(from: .versions, where: "feed = $1", .text(feed))
        delete(from: .bases, where: "feed = $1", .text(feed))
    }

    private func redateVersions(of feed: String, from start: Timestamp, back shift: Duration, newest: Timestamp)
        throws(StoreError)
    {
        try settle()
        let times = try connection.rows(
            "SELECT time FROM versions WHERE feed = $1 UNION SELECT time FROM bases WHERE feed = $1 ORDER BY 1 DESC",
            .text(feed)
        ).map { $0.time(0) }
        let isBase = "EXISTS (SELECT FROM bases WHERE feed = $1 AND time = $2)"
        let statements = [
            "UPDATE versions SET base = $3 WHERE feed = $1 AND time >= $2 AND base = $2 AND \(isBase)",
            "UPDATE bases SET parent = $3 WHERE feed = $1 AND time > $2 AND parent = $2 AND \(isBase)",
            "UPDATE bases SET time = $3 WHERE feed = $1 AND time = $2",
            "UPDATE versions SET time = $3 WHERE feed = $1 AND time = $2",
            "UPDATE events SET time = $3 WHERE type = 'initial' AND feed = $1 AND time = $2",
        ]
        for move in Version.moves(of: times, from: start, back: shift, newest: newest) {
            for sql in statements { connection.queue(sql, .text(feed), .time(move.old), .time(move.new)) }
        }
    }

    // MARK: Windows

    /// As in SQLite, each new departure clears away the forgotten ones beside it.
    private func apply(_ update: WindowUpdate, to feed: String) throws(StoreError) {
        let name = PostgresValue.text(feed)
        let list = PostgresValue.count(update.window)
        func item(_ record: DepartureRecord) -> PostgresValue { .blob(record.key.storedKey) }
        for record in update.returned {
            delete(
                from: .departures, where: "feed = $1 AND list = $2 AND item = $3 AND time = $4 AND tally = $5", name,
                list, item(record), .count(record.time), .count(record.tally))
            if connection.hasFullBatch { try settle() }
        }
        for record in update.left {
            insert(
                into: .departures,
                "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (feed, list, item, time, tally) DO UPDATE SET story = $6",
                name, list, item(record), .count(record.time), .count(record.tally), .blob(record.story))
            if connection.hasFullBatch { try settle() }
        }
        let time = PostgresValue.count(update.horizon.time)
        let tally = PostgresValue.count(update.horizon.tally)
        guard update.left.count <= Self.mostRowsToClearBeside else {
            return delete(
                from: .departures, where: "feed = $1 AND list = $2 AND (time < $3 OR tally < $4)", name, list, time,
                tally)
        }
        for record in update.left {
            delete(
                from: .departures,
                where: """
                    ctid = ANY(ARRAY(SELECT ctid FROM departures WHERE feed = $1 AND list = $2 AND item >= $5
                        ORDER BY item, time, tally LIMIT $6)) AND (time < $3 OR tally < $4)
                    """, name, list, time, tally, item(record), .count(Self.neighbours))
        }
    }

    func dropMemory(of feed: String) {
        setNote(.memory, named: feed, to: nil)
        dropAllVersions(of: StoredMemory.series(of: feed))
        delete(from: .departures, where: "feed = $1", .text(feed))
    }
}
