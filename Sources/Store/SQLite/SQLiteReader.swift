import Documents
import Feeds
import Timekeeping

/// One read-only connection, for one thread at a time.
struct SQLiteReader: StoreReader {
    let database: Database

    init(path: String) throws(StoreError) {
        database = try Database(path: path, readOnly: true)
        // Every commit empties a reader's cache, so a large one would only hold memory.
        try database.execute("PRAGMA cache_size = -256")
    }

    func eventSpan() throws(StoreError) -> EventSpan { try database.eventSpan() }

    func events(
        after: Int64, through: Int64, matching filter: EventFilter, limit: Int, bytes: Int
    ) throws(StoreError) -> [Event] {
        var events: [Event] = []
        var room = bytes
        /// Returns whether the page has room for more.
        func take(_ row: Database.Row) -> Bool {
            let time = Timestamp(milliseconds: row.integer(1))
            let feed = row.text(2)
            if let type = EventType(rawValue: row.text(3)), filter.admits(feed: feed, type: type, time: time) {
                let event = Event(id: row.integer(0), time: time, feed: feed, type: type, bytes: row.bytes(4))
                events.append(event)
                room -= event.bytes.count
            }
            return events.count < limit && room > 0
        }
        var hasRoom = true
        var scanAfter = after
        if !filter.admitsAll {
            let index = EventIndex(database: database)
            let skipped = max(after, try eventSpan().prunedThrough)
            let lastIndexed = min(through, try index.lastID())
            if skipped < lastIndexed {
                try index.visit(skipped + 1...lastIndexed, matching: filter) { id throws(StoreError) in
                    let sql: StaticString = "SELECT id, time, feed, type, json FROM events WHERE id = ?"
                    hasRoom = try database.first(sql, .integer(id), as: take) ?? true
                    return hasRoom
                }
                scanAfter = lastIndexed
            }
        }
        guard hasRoom else { return events }
        try database.scan(
            "SELECT id, time, feed, type, json FROM events WHERE id > ? AND id <= ? ORDER BY id",
            [.integer(scanAfter), .integer(through)], visit: take)
        return events
    }

    func note(_ kind: NoteKind, named name: String) throws(StoreError) -> [UInt8]? {
        try database.first("SELECT value FROM notes WHERE kind = ? AND name = ?", .text(kind.rawValue), .text(name)) {
            $0.bytes(0)
        }
    }

    func notes(_ kind: NoteKind) throws(StoreError) -> [String: [UInt8]] {
        let rows = try database.all("SELECT name, value FROM notes WHERE kind = ?", .text(kind.rawValue)) {
            ($0.text(0), $0.bytes(1))
        }
        return Dictionary(rows) { first, _ in first }
    }

    func freshStarts(of feed: String, from time: Timestamp) throws(StoreError) -> [Timestamp] {
        try database.all(
            "SELECT time FROM events WHERE type = 'initial' AND feed = ? AND time >= ? ORDER BY time", .text(feed),
            .integer(time.milliseconds)
        ) { Timestamp(milliseconds: $0.integer(0)) }
    }

    func damage(to part: String) -> StoreError { .damaged(database.path, part) }

    func cached(_ key: String) throws(StoreError) -> [UInt8]? {
        try database.first("SELECT value FROM cache WHERE key = ?", .text(key)) { $0.bytes(0) }
    }

    func versionTime(of feed: String, at time: Timestamp) throws(StoreError) -> Timestamp? {
        try database.first(
            "SELECT time FROM versions WHERE feed = ? AND time <= ? ORDER BY time DESC", .text(feed),
            .integer(time.milliseconds)
        ) { Timestamp(milliseconds: $0.integer(0)) }
    }

    func version(of feed: String, from time: Timestamp, earlier: Version?) throws(StoreError) -> Version? {
        let row = try database.first(
            "SELECT time, base, spent, checksum, delta FROM versions WHERE feed = ? AND time >= ? ORDER BY time",
            .text(feed), .integer(time.milliseconds)
        ) {
            StoredVersion(
                time: Timestamp(milliseconds: $0.integer(0)), baseTime: Timestamp(milliseconds: $0.integer(1)),
                spent: $0.integer(2), checksum: $0.integer(3), delta: $0.bytes(4))
        }
        guard let row else { return nil }
        return try version(row, of: feed, earlier: earlier) { time throws(StoreError) in
            try database.first(
                "SELECT json, parent FROM bases WHERE feed = ? AND time = ?", .text(feed), .integer(time.milliseconds)
            ) { StoredLayer(stored: $0.bytes(0), parent: $0.isNull(1) ? nil : Timestamp(milliseconds: $0.integer(1))) }
        }
    }

    func departures(of feed: String, under keys: [Int: Set<Digest>]) throws(StoreError) -> [Int: [DepartureRecord]] {
        try database.departures(of: feed, under: keys)
    }
}
