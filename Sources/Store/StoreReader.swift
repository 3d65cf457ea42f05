import Documents
import Timekeeping

/// Which events a reader wants. Nil means any.
package struct EventFilter: Sendable {
    package var feeds: Set<String>?
    package var types: Set<EventType>?
    package var since: Timestamp?

    package init(feeds: Set<String>? = nil, types: Set<EventType>? = nil, since: Timestamp? = nil) {
        self.feeds = feeds
        self.types = types
        self.since = since
    }

    package func admits(feed: String, type: EventType, time: Timestamp) -> Bool {
        feeds?.contains(feed) != false && types?.contains(type) != false && time >= since ?? time
    }
}

/// The store's queries.
package struct StoreReader {
    /// A page of events ends once it is this large, so that a reader costs bounded memory.
    package static let pageBytes = 256 << 10

    let database: Database

    init(path: String) throws(StoreError) {
        database = try Database(path: path, readOnly: true)
        // Every commit empties a reader's cache, so a large one would only hold memory.
        try database.execute("PRAGMA cache_size = -256")
    }

    package func eventSpan() throws(StoreError) -> EventSpan { try database.eventSpan() }

    /// The wanted events with ids in `after + 1 ... through`, oldest first, up to `limit` of them and about `bytes`.
    package func events(
        after: Int64, through: Int64, matching filter: EventFilter, limit: Int, bytes: Int = pageBytes
    ) throws(StoreError) -> [Event] {
        var events: [Event] = []
        var room = bytes
        try database.scan(
            "SELECT id, time, feed, type, json FROM events WHERE id > ? AND id <= ? ORDER BY id",
            [.integer(after), .integer(through)]
        ) { row in
            let (time, feed) = (Timestamp(milliseconds: row.integer(1)), row.text(2))
            if let type = EventType(rawValue: row.text(3)), filter.admits(feed: feed, type: type, time: time) {
                let event = Event(id: row.integer(0), time: time, feed: feed, type: type, bytes: row.bytes(4))
                events.append(event)
                room -= event.bytes.count
            }
            return events.count < limit && room > 0
        }
        return events
    }

    package func note(_ kind: NoteKind, named name: String) throws(StoreError) -> [UInt8]? {
        try database.first("SELECT value FROM notes WHERE kind = ? AND name = ?", .text(kind.rawValue), .text(name)) {
            $0.bytes(0)
        }
    }

    /// The last event that each follower has taken.
    package func cursors() throws(StoreError) -> [String: Int64] {
        let rows = try database.all("SELECT name, CAST(value AS INTEGER) FROM notes WHERE kind = 'cursor'") {
            ($0.text(0), $0.integer(1))
        }
        return Dictionary(rows) { first, _ in first }
    }

    /// A note that holds JSON.
    package func document(_ kind: NoteKind, named name: String) throws(StoreError) -> JSON? {
        guard let bytes = try note(kind, named: name) else { return nil }
        guard let json = try? JSON(parsing: bytes) else { throw .damaged(database.path, "the \(kind) note of \(name)") }
        return json
    }

    package func memory(of feed: String, data: JSON) throws(StoreError) -> JSON? {
        guard let delta = try note(.memory, named: feed) else { return nil }
        guard let bytes = Delta.decode(delta, against: data.bytes), let memory = try? JSON(parsingEnvelope: bytes)
        else {
            throw .damaged(database.path, "the baselines of \(feed)")
        }
        return memory
    }

    package func cached(_ key: String) throws(StoreError) -> [UInt8]? {
        try database.first("SELECT value FROM cache WHERE key = ?", .text(key)) { $0.bytes(0) }
    }

    /// The time of the version that was current at `time`, if it is kept.
    package func versionTime(of feed: String, at time: Timestamp) throws(StoreError) -> Timestamp? {
        try database.first(
            "SELECT time FROM versions WHERE feed = ? AND time <= ? ORDER BY time DESC", .text(feed),
            .integer(time.milliseconds)
        ) { Timestamp(milliseconds: $0.integer(0)) }
    }

    /// The first version from `time` on. Passing an `earlier` one saves reading a base that they share.
    package func version(of feed: String, from time: Timestamp, earlier: Version? = nil) throws(StoreError) -> Version?
    {
        let row = try database.first(
            "SELECT time, base, spent, checksum, delta FROM versions WHERE feed = ? AND time >= ? ORDER BY time",
            .text(feed), .integer(time.milliseconds)
        ) {
            (
                time: $0.integer(0), base: $0.integer(1), spent: $0.integer(2), checksum: $0.integer(3),
                delta: $0.bytes(4)
            )
        }
        guard let row else { return nil }
        var base = earlier?.baseTime.milliseconds == row.base ? earlier?.base : nil
        if base == nil {
            base = try database.first(
                "SELECT json FROM bases WHERE feed = ? AND time = ?", .text(feed), .integer(row.base)
            ) {
                $0.bytes(0)
            }
        }
        guard let base, let bytes = Delta.decode(row.delta, against: base),
            Digest(of: bytes).checksum == row.checksum
        else { throw .damaged(database.path, "a snapshot of \(feed) fails its checksum") }
        return Version(
            time: Timestamp(milliseconds: row.time), data: JSON(trusted: bytes),
            baseTime: Timestamp(milliseconds: row.base),
            base: base, spent: Int(Int32(clamping: row.spent)))
    }
}
