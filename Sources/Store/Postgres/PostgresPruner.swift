import Documents
import Timekeeping

/// Keeps a PostgreSQL store within its retention and size, by the rules of SQLite's `Pruner`, in a few round trips a step.
struct PostgresPruner {
    enum Step {
        case noteRemovedFeeds
        case beginShrinking
        case shrink
        case expireEvents
        case expireRemovedFeeds
        case expireVersions(afterFeed: String)
    }

    private static let eventsPerStep = 2000
    private static let feedsPerStep = 200
    /// Of each feed.
    private static let versionsPerStep = 500

    let limits: StoreLimits
    private var expiry: Step?
    private var lastExpiry: Timestamp?
    private var hasNotedRemovedFeeds = false
    private var isShrinking = false
    /// When shrinking last found nothing that may go.
    private var gaveUpAt: Timestamp?
    private var hasWarnedOfSize = false

    init(limits: StoreLimits) { self.limits = limits }

    mutating func nextStep(at now: Timestamp, bytes: Int) -> Step? {
        func hasPassed(_ duration: Duration, since time: Timestamp?) -> Bool {
            time.map { now < $0 || now - $0 >= duration } ?? true
        }
        if !hasNotedRemovedFeeds { return .noteRemovedFeeds }
        if isShrinking { return .shrink }
        if bytes > limits.maxBytes, hasPassed(.seconds(1), since: gaveUpAt) { return .beginShrinking }
        if expiry == nil, hasPassed(limits.expiryInterval, since: lastExpiry) {
            expiry = .expireEvents
            lastExpiry = now
        }
        return expiry
    }

    /// Returns a warning for the operator, if there is cause for one.
    mutating func perform(_ step: Step, in store: PostgresTransaction, at now: Timestamp) throws(StoreError) -> String?
    {
        let cutoff = now - limits.retention
        switch step {
        case .noteRemovedFeeds:
            try noteRemovedFeeds(in: store, at: now)
            hasNotedRemovedFeeds = true
        case .beginShrinking:
            // The running count misses the last write before each takeover, and pruning cannot be undone.
            store.bytes = Int(try store.connection.rows("SELECT \(PostgresTable.totalBytes)").first?.integer(0) ?? 0)
            isShrinking = store.bytes > limits.maxBytes
        case .shrink:
            return try shrink(store, at: now)
        case .expireEvents:
            let last = try lastDelivered(in: store)
            let dropped = try dropEvents(in: store, through: last, olderThan: limits.retention, at: now, bytes: .max)
            if dropped == nil { expiry = .expireRemovedFeeds }
        case .expireRemovedFeeds:
            let expired = try removedFeeds(in: store).filter {
                $0.hasExpired(at: now, cutoff: cutoff, prunedThrough: store.span.prunedThrough)
            }
            try erase(expired.prefix(Self.feedsPerStep), in: store)
            if expired.isEmpty { expiry = .expireVersions(afterFeed: "") }
        case .expireVersions(let feed):
            expiry = try expireVersions(in: store, afterFeed: feed, cutoff: cutoff)
        }
        return nil
    }

    /// Returns the step that goes on from where this one stops, if any.
    private func expireVersions(in store: PostgresTransaction, afterFeed start: String, cutoff: Timestamp)
        throws(StoreError) -> Step?
    {
        // It hops along the index from each feed to the next.
        let feeds = try store.connection.rows(
            """
            WITH RECURSIVE feeds (name) AS (
                SELECT min(feed) FROM versions WHERE feed > $1
                UNION ALL SELECT (SELECT min(feed) FROM versions WHERE feed > name) FROM feeds WHERE name IS NOT NULL)
            SELECT name, (SELECT count(*) FROM (SELECT FROM versions WHERE feed = name AND time <= $2 LIMIT $4 + 2) AS old)
            FROM feeds WHERE name IS NOT NULL LIMIT $3
            """, .text(start), .time(cutoff), .count(Self.feedsPerStep), .count(Self.versionsPerStep)
        ).map { (name: $0.text(0), superseded: Int($0.integer(1)) - 1) }
        for feed in feeds where feed.superseded > 0 {
            store.dropVersions(of: feed.name, supersededBy: cutoff.milliseconds, limit: Self.versionsPerStep)
        }
        if feeds.contains(where: { $0.superseded > Self.versionsPerStep }) { return .expireVersions(afterFeed: start) }
        return feeds.last.map { .expireVersions(afterFeed: $0.name) }
    }

    // MARK: Size

    /// Frees a tenth more than is needed, so that it runs seldom.
    private mutating func shrink(_ store: PostgresTransaction, at now: Timestamp) throws(StoreError) -> String? {
        let excess = store.bytes - limits.maxBytes / 10 * 9
        guard excess > 0 else {
            isShrinking = false
            return nil
        }
        let removed = try removedFeeds(in: store)
        if !removed.isEmpty {
            // A tenth at a time, so that neither are many steps needed, nor do many more go than have to.
            try erase(removed.prefix(min(removed.count / 10 + 1, Self.feedsPerStep)), in: store)
            return nil
        }
        if try thinHistory(in: store, freeing: excess) { return nil }
        let last = try lastDelivered(in: store)
        if try dropEvents(in: store, through: last, olderThan: nil, at: now, bytes: excess) != nil { return nil }
        let grace = StoreLimits.deliveryGrace
        if let ids = try dropEvents(in: store, through: .max, olderThan: grace, at: now, bytes: excess) {
            return StoreLimits.warning(ofDropping: ids)
        }
        gaveUpAt = now
        isShrinking = false
        defer { hasWarnedOfSize = true }
        return hasWarnedOfSize ? nil : StoreLimits.tooSmallWarning
    }

    /// Drops the older half of the past of the largest feeds. False if no feed has a past.
    private func thinHistory(in store: PostgresTransaction, freeing excess: Int) throws(StoreError) -> Bool {
        let feeds = try store.connection.rows(
            """
            SELECT feed, count(*), (sum(\(PostgresTable.versions.rowBytes))
                + (SELECT sum(\(PostgresTable.bases.rowBytes)) FROM bases WHERE feed = versions.feed))::bigint
            FROM versions GROUP BY feed HAVING count(*) > 1 ORDER BY 3 DESC
            """
        ).map { (name: $0.text(0), versions: Int($0.integer(1)), bytes: Int($0.integer(2))) }
        guard let largest = feeds.first else { return false }
        var expected = 0
        for feed in feeds where feed.bytes > largest.bytes / 2 && expected < excess {
            store.dropVersions(of: feed.name, supersededBy: .max, limit: feed.versions / 2)
            expected += feed.bytes / 2
        }
        return true
    }

    // MARK: Events

    private func lastDelivered(in store: PostgresTransaction) throws(StoreError) -> Int64 {
        try store.connection.rows("SELECT value FROM notes WHERE kind = 'cursor'").map { Int64($0.text(0)) ?? 0 }.min()
            ?? .max
    }

    /// Drops from the oldest event on, never leaving a gap, and returns the ids that went.
    private func dropEvents(
        in store: PostgresTransaction, through last: Int64, olderThan age: Duration?, at now: Timestamp, bytes: Int
    ) throws(StoreError) -> ClosedRange<Int64>? {
        let pruned = store.span.prunedThrough
        // Events that are dated in the future are at least as old as the next one that is not.
        let firstCredible = try store.connection.rows(
            "SELECT id, time FROM events WHERE id > $1 AND time + 0 <= $2 ORDER BY id LIMIT 1", .integer(pruned),
            .time(now)
        ).first
        let oldest = try store.connection.rows(
            "SELECT id, time, \(PostgresTable.events.rowBytes) FROM events WHERE id > $1 AND id <= $2 ORDER BY id",
            .integer(pruned), .integer(min(last, pruned + Int64(Self.eventsPerStep))))
        var through = pruned
        var freed = 0
        for event in oldest {
            var time = event.time(1)
            if let firstCredible, event.integer(0) < firstCredible.integer(0) { time = firstCredible.time(1) }
            if let age, time >= now - age { break }
            through = event.integer(0)
            freed += Int(event.integer(2))
            if freed >= bytes { break }
        }
        guard through > pruned else { return nil }
        store.delete(from: .events, where: "id > $1 AND id <= $2", .integer(pruned), .integer(through))
        store.span.prunedThrough = through
        return pruned + 1...through
    }

    // MARK: Feeds that have left the config

    private func noteRemovedFeeds(in store: PostgresTransaction, at now: Timestamp) throws(StoreError) {
        guard let feedsInUse = limits.feeds else { return }
        let inUse = PostgresValue.texts(Array(feedsInUse))
        let left = try store.connection.rows(
            """
            SELECT name, (SELECT max(time) FROM versions WHERE feed = name) FROM (
                SELECT name FROM notes WHERE kind = 'feed'
                EXCEPT SELECT name FROM notes WHERE kind = 'removed' EXCEPT SELECT unnest($1)) AS unnoted
            """, inUse)
        store.delete(from: .notes, where: "kind = 'removed' AND name IN (SELECT unnest($1))", inUse)
        for row in left {
            // It cannot have left before its last version, whatever the clock says.
            let feed = RemovedFeed(name: row.text(0), removedAt: max(now, row.time(1)), eventID: store.span.newest)
            store.setNote(.removed, named: feed.name, to: feed.note)
        }
    }

    /// Those that left first come first.
    private func removedFeeds(in store: PostgresTransaction) throws(StoreError) -> [RemovedFeed] {
        guard let feedsInUse = limits.feeds else { return [] }
        let feeds = try store.connection.rows("SELECT name, value FROM notes WHERE kind = 'removed'")
            .map { RemovedFeed(name: $0.text(0), note: $0.bytes(1)) }
        return feeds.filter { !feedsInUse.contains($0.name) }.sorted { $0.removedAt < $1.removedAt }
    }

    /// A long past may take several steps. The rest goes in one, so that a feed that returns is never half there.
    private func erase(_ feeds: ArraySlice<RemovedFeed>, in store: PostgresTransaction) throws(StoreError) {
        for feed in feeds { store.dropVersions(of: feed.name, supersededBy: .max, limit: Self.versionsPerStep) }
        if try store.settle() { return }
        for feed in feeds {
            store.dropAllVersions(of: feed.name)
            store.dropMemory(of: feed.name)
            for kind in NoteKind.ofFeeds { store.setNote(kind, named: feed.name, to: nil) }
        }
    }
}
