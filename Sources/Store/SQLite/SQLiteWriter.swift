import Timekeeping

/// The store's one writing connection, for one thread at a time.
final class SQLiteWriter {
    private(set) var span: EventSpan
    private let database: Database
    private var pruner: Pruner
    private var flushes = true

    init(_ database: Database) throws(StoreError) {
        self.database = database
        span = try database.eventSpan()
        pruner = Pruner(database: database)
    }

    func apply(_ limits: StoreLimits) throws(StoreError) {
        guard limits != pruner.limits else { return }
        try database.execute(
            "PRAGMA wal_autocheckpoint = \(max(limits.logBytes / 8192, 1)); PRAGMA journal_size_limit = \(limits.logBytes)"
        )
        pruner = Pruner(database: database, limits: limits)
    }

    /// Writes the commits in one transaction, and returns their events, numbered.
    func write(_ commits: [Commit]) throws(StoreError) -> [Event] {
        try setFlushing(commits.contains { $0.needsFlush || !$0.events.isEmpty })
        let events = zip((span.newest + 1)..., commits.flatMap(\.events)).map { $1.numbered($0) }
        try database.transaction { () throws(StoreError) in
            for commit in commits {
                for write in commit.writes { try perform(write) }
            }
            for event in events {
                try database.run(
                    "INSERT INTO events VALUES (?, ?, ?, ?, ?)", .integer(event.id), .integer(event.time.milliseconds),
                    .text(event.feed), .text(event.type.rawValue), .blob(event.bytes))
            }
        }
        span.newest += Int64(events.count)
        return events
    }

    /// Does a bounded piece of pruning. Call it after each write, and again while it says that more is left.
    func prune(at now: Timestamp) throws(StoreError) -> (isFinished: Bool, warning: String?) {
        guard let step = try pruner.nextStep(at: now) else { return (true, nil) }
        try setFlushing(false)
        let warning = try database.transaction { () throws(StoreError) in try pruner.perform(step, at: now) }
        span = try database.eventSpan()
        return (false, warning)
    }

    /// Moves the write-ahead log into the file and empties it.
    func checkpoint() throws(StoreError) { try database.execute("PRAGMA wal_checkpoint(TRUNCATE)") }

    private func setFlushing(_ isWanted: Bool) throws(StoreError) {
        guard isWanted != flushes else { return }
        try database.execute("PRAGMA synchronous = \(isWanted ? "FULL" : "NORMAL")")
        flushes = isWanted
    }

    private func perform(_ write: Write) throws(StoreError) {
        switch write {
        case .note(let kind, let name, let value?):
            try database.run(
                "INSERT INTO notes VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = ?3", .text(kind.rawValue),
                .text(name), .blob(value))
        case .note(let kind, let name, nil):
            try database.run("DELETE FROM notes WHERE kind = ? AND name = ?", .text(kind.rawValue), .text(name))
        case .version(let feed, let version):
            let time = Database.Value.integer(version.time.milliseconds)
            if let base = version.base {
                try database.run(
                    "INSERT OR REPLACE INTO bases VALUES (?, ?, ?)", .text(feed), time, .blob(base))
            }
            try database.run(
                "INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?)", .text(feed), time,
                .integer(version.baseTime.milliseconds), .integer(Int64(version.spent)),
                .integer(version.digest.checksum),
                .blob(version.delta))
        case .dropPastVersions(let feed):
            try pruner.dropVersions(of: feed, supersededBy: .max)
        case .dropAllVersions(let feed):
            try database.run("DELETE FROM versions WHERE feed = ?", .text(feed))
            try database.run("DELETE FROM bases WHERE feed = ?", .text(feed))
        case .cache(let key, let value):
            try database.run("INSERT OR REPLACE INTO cache VALUES (?, ?)", .text(key), .blob(value))
            try pruner.trimCache()
        }
    }
}
