import Timekeeping

/// The store's one writing connection, for one thread at a time.
final class SQLiteWriter {
    /// Bounds how long one write prunes on a full disk. The next attempt goes on from there.
    private static let maxStepsOnFullDisk = 200

    private(set) var span: EventSpan
    private let database: Database
    private var pruner: Pruner
    private var reserve: Reserve
    private var warnings: [String] = []
    private var flushes = true

    init(_ database: Database) throws(StoreError) {
        self.database = database
        span = try database.eventSpan()
        pruner = Pruner(database: database)
        reserve = Reserve(besideStore: database.path)
    }

    func apply(_ limits: StoreLimits) throws(StoreError) {
        guard limits != pruner.limits else { return }
        let halfOfTheLog = max(limits.logBytes / 2 / Int(try database.integer("PRAGMA page_size")), 1)
        try database.execute(
            "PRAGMA wal_autocheckpoint = \(halfOfTheLog); PRAGMA journal_size_limit = \(limits.logBytes)")
        pruner = Pruner(database: database, limits: limits)
        reserve.hold(limits.reserveBytes)
    }

    /// What the operator has yet to be told.
    func takeWarnings() -> [String] {
        defer { warnings = [] }
        return warnings
    }

    /// Writes the commits. If the disk is full, it prunes what the limits allow, and tries once more.
    func write(_ commits: [Commit], makingRoomAt now: Timestamp) throws(StoreError) -> [Event] {
        do throws(StoreError) {
            return try write(commits)
        } catch {
            try? checkpoint()
            guard error.kind == .diskFull else { throw error }
        }
        // Whether or not that works, the write has the last word.
        _ = try? pruneOnFullDisk(at: now)
        return try write(commits)
    }

    /// Writes the commits in one transaction, and returns their events, numbered, but for large ones.
    func write(_ commits: [Commit]) throws(StoreError) -> [Event] {
        try setFlushing(commits.contains { $0.needsFlush || !$0.events.isEmpty })
        var newest = span.newest
        var events: [Event] = []
        try database.change { () throws(StoreError) in
            for commit in commits {
                for write in commit.writes { try perform(write) }
            }
            for new in commits.flatMap(\.events) {
                newest += 1
                let event = new.numbered(newest)
                try database.run(
                    "INSERT INTO events VALUES (?, ?, ?, ?, ?)", .integer(event.id), .integer(event.time.milliseconds),
                    .text(event.feed), .text(event.type.rawValue), .blob(event.bytes))
                if !event.isLarge { events.append(event) }
            }
            if EventIndex.isDue(from: span.newest, to: newest) {
                try EventIndex(database: database).addCompleteBlocks()
            }
        }
        span.newest = newest
        return events
    }

    /// Does a bounded piece of pruning, and returns whether more may be left. Call it after each write.
    func prune(at now: Timestamp) -> Bool {
        do throws(StoreError) {
            do throws(StoreError) {
                return try pruneOneStep(at: now, rows: Pruner.mostRowsPerStep)
            } catch {
                guard error.kind == .diskFull else { throw error }
                return try pruneOnFullDisk(at: now)
            }
        } catch {
            warnings.append("cannot prune the store: \(error)")
            return false
        }
    }

    func checkpoint() throws(StoreError) { try database.checkpoint() }

    /// Returns false if there was nothing to do. A step that fails leaves no trace, and so is taken again.
    private func pruneOneStep(at now: Timestamp, rows: Int) throws(StoreError) -> Bool {
        guard let step = try pruner.nextStep(at: now) else { return false }
        try setFlushing(false)
        var advanced = pruner
        let warning = try database.change { () throws(StoreError) in try advanced.perform(step, rows: rows, at: now) }
        pruner = advanced
        if let warning { warnings.append(warning) }
        span = try database.eventSpan()
        return true
    }

    /// Prunes in steps that are small enough to fit into the reserve, and returns whether more may be left.
    private func pruneOnFullDisk(at now: Timestamp) throws(StoreError) -> Bool {
        try pruner.planToReturnFreeSpace()
        guard let limits = pruner.limits, try pruner.nextStep(at: now) != nil else { return false }
        reserve.release()
        defer {
            try? checkpoint()
            reserve.hold(limits.reserveBytes)
        }
        var rows = 64
        for _ in 0..<Self.maxStepsOnFullDisk {
            try? checkpoint()
            do throws(StoreError) {
                try pruner.planToReturnFreeSpace()
                guard try pruneOneStep(at: now, rows: rows) else { return false }
                rows = min(rows * 2, Pruner.mostRowsPerStep)
            } catch {
                guard error.kind == .diskFull, rows > 1 else { throw error }
                rows = max(rows / 4, 1)
            }
        }
        return true
    }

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
            try database.insert(version, of: feed)
        case .dropPastVersions(let feed):
            try database.dropVersions(of: feed, supersededBy: .max)
        case .dropAllVersions(let feed):
            try database.dropAllVersions(of: feed)
        case .dropVersions(let feed, let start, let end):
            try database.dropVersions(of: feed, from: start, before: end)
        case .redateVersions(let feed, let start, let shift, let newest):
            try database.redateVersions(of: feed, from: start, back: shift, newest: newest)
        case .window(let feed, let update):
            try database.apply(update, to: feed)
        case .dropWindow(let feed, let window):
            try database.dropDepartures(of: feed, window: window)
        case .dropMemory(let feed):
            try database.dropMemory(of: feed)
        case .cache(let key, let value):
            try database.run("INSERT OR REPLACE INTO cache VALUES (?, ?)", .text(key), .blob(value))
            try pruner.trimCache()
        }
    }
}
