import Timekeeping

/// Keeps the store within its retention and size, in steps short enough for commits to pass between them.
struct Pruner {
    enum Step {
        case noteRemovedFeeds
        case shrink
        /// Gives the file's free pages back to the disk.
        case returnFreeSpace
        case expireEvents
        case expireRemovedFeeds
        case expireVersions(afterFeed: String)
    }

    static let mostRowsPerStep = 1 << 20
    private static let eventsPerStep = 2000
    private static let feedsPerStep = 500

    let database: Database
    var limits: StoreLimits?
    private var expiry: Step?
    private var lastExpiry: Timestamp?
    private var hasNotedRemovedFeeds = false
    private var isShrinking = false
    private var isReturningSpace = false
    /// How many more rows or pages the step under way may change.
    private var rowsLeft = 0
    /// When shrinking last found nothing that may go.
    private var gaveUpAt: Timestamp?
    private var hasWarnedOfSize = false

    init(database: Database, limits: StoreLimits? = nil) {
        self.database = database
        self.limits = limits
    }

    private var removedFeeds: RemovedFeeds { RemovedFeeds(database: database, feedsInUse: limits?.feeds) }

    /// Free pages are usually kept for later writes. On a full disk, the write-ahead log needs their space.
    mutating func planToReturnFreeSpace() throws(StoreError) {
        if try database.integer("PRAGMA freelist_count") > 0 { isReturningSpace = true }
    }

    /// Pruning follows writes, so an idle daemon does not keep waking for it.
    mutating func nextStep(at now: Timestamp) throws(StoreError) -> Step? {
        guard let limits else { return nil }
        func hasPassed(_ duration: Duration, since time: Timestamp?) -> Bool {
            time.map { now < $0 || now - $0 >= duration } ?? true
        }
        if isReturningSpace { return .returnFreeSpace }
        if !hasNotedRemovedFeeds { return .noteRemovedFeeds }
        if !isShrinking, hasPassed(.seconds(1), since: gaveUpAt) {
            isShrinking = try database.fileBytes() > limits.fileBytes
        }
        if isShrinking { return .shrink }
        if expiry == nil, hasPassed(limits.expiryInterval, since: lastExpiry) {
            expiry = .expireEvents
            lastExpiry = now
        }
        return expiry
    }

    /// Changes about `rows` rows or pages at most. Returns a warning for the operator, if there is cause for one.
    mutating func perform(_ step: Step, rows: Int, at now: Timestamp) throws(StoreError) -> String? {
        guard let limits else { return nil }
        rowsLeft = rows
        let cutoff = now - limits.retention
        switch step {
        case .noteRemovedFeeds:
            try removedFeeds.update(at: now)
            hasNotedRemovedFeeds = true
        case .shrink:
            return try shrink(to: limits, at: now)
        case .returnFreeSpace:
            try returnFreeSpace()
        case .expireEvents:
            let dropped = try dropEvents(through: lastDelivered(), olderThan: limits.retention, at: now, bytes: .max)
            if dropped == nil { expiry = .expireRemovedFeeds }
        case .expireRemovedFeeds:
            let prunedThrough = try database.eventSpan().prunedThrough
            let expired = try removedFeeds.all().filter {
                $0.hasExpired(at: now, cutoff: cutoff, prunedThrough: prunedThrough)
            }
            for feed in expired.prefix(Self.feedsPerStep) where rowsLeft > 0 { try erase(feed) }
            if expired.isEmpty { expiry = .expireVersions(afterFeed: "") }
        case .expireVersions(let feed):
            expiry = try expireVersions(afterFeed: feed, cutoff: cutoff)
        }
        return nil
    }

    /// Returns the step that goes on from where this one stops, if any.
    private mutating func expireVersions(afterFeed start: String, cutoff: Timestamp) throws(StoreError) -> Step? {
        var finished = start
        for _ in 0..<Self.feedsPerStep {
            let next = try database.first("SELECT feed FROM versions WHERE feed > ? ORDER BY feed", .text(finished)) {
                $0.text(0)
            }
            guard let next else { return nil }
            rowsLeft -= try database.dropVersions(of: next, supersededBy: cutoff.milliseconds, limit: rowsLeft)
            guard rowsLeft > 0 else { break }
            finished = next
        }
        return .expireVersions(afterFeed: finished)
    }

    /// A long past may take several steps. The rest goes in one, so that a feed that returns is never half there.
    private mutating func erase(_ feed: RemovedFeed) throws(StoreError) {
        rowsLeft -= try database.dropVersions(of: feed.name, supersededBy: .max, limit: rowsLeft)
        guard rowsLeft > 0 else { return }
        try removedFeeds.erase(feed.name)
        rowsLeft -= 1
    }

    private mutating func returnFreeSpace() throws(StoreError) {
        let freeBefore = try database.integer("PRAGMA freelist_count")
        try database.execute("PRAGMA incremental_vacuum(\(rowsLeft))")
        let free = try database.integer("PRAGMA freelist_count")
        isReturningSpace = free > 0 && free < freeBefore
    }

    /// Drops the oldest translations and covers.
    func trimCache() throws(StoreError) {
        guard let limits else { return }
        try database.run(
            """
            DELETE FROM cache WHERE rowid IN (SELECT rowid FROM
                (SELECT rowid, sum(length(value) + 100) OVER (ORDER BY rowid DESC) AS total FROM cache) WHERE total > ?)
            """, .integer(Int64(limits.cacheBytes)))
    }

    /// Frees a tenth more than is needed, so that it runs seldom.
    private mutating func shrink(to limits: StoreLimits, at now: Timestamp) throws(StoreError) -> String? {
        let target = limits.fileBytes / 10 * 9
        let excess = try database.usedBytes() - target
        var warning: String?
        if excess > 0 {
            if try eraseRemovedFeeds(until: target) { return nil }
            if try thinHistory(until: target) { return nil }
            if try dropEvents(through: lastDelivered(), olderThan: nil, at: now, bytes: excess) != nil { return nil }
            if let ids = try dropEvents(through: .max, olderThan: StoreLimits.deliveryGrace, at: now, bytes: excess) {
                return StoreLimits.warning(ofDropping: ids)
            }
            gaveUpAt = now
            if !hasWarnedOfSize { warning = StoreLimits.tooSmallWarning }
            hasWarnedOfSize = true
        }
        try returnFreeSpace()
        isShrinking = false
        return warning
    }

    /// Erases the feeds that left the config, the earliest first. False if there are none.
    private mutating func eraseRemovedFeeds(until target: Int64) throws(StoreError) -> Bool {
        let feeds = try removedFeeds.all()
        for feed in feeds.prefix(Self.feedsPerStep) where rowsLeft > 0 {
            try erase(feed)
            if try database.usedBytes() <= target { break }
        }
        return !feeds.isEmpty
    }

    /// Drops the older half of the past of the largest feeds. False if no feed has a past.
    private mutating func thinHistory(until target: Int64) throws(StoreError) -> Bool {
        let feeds = try database.all(
            """
            SELECT feed, count(*), sum(length(delta) + 40) + (SELECT sum(length(json)) FROM bases WHERE feed = versions.feed)
            FROM versions GROUP BY feed HAVING count(*) > 1 ORDER BY 3 DESC
            """
        ) { (name: $0.text(0), versions: $0.integer(1), bytes: $0.integer(2)) }
        guard let largest = feeds.first else { return false }
        for feed in feeds where feed.bytes > largest.bytes / 2 {
            let middle = try database.first(
                "SELECT time FROM versions WHERE feed = ? ORDER BY time LIMIT 1 OFFSET ?", .text(feed.name),
                .integer(feed.versions / 2)
            ) { $0.integer(0) }
            rowsLeft -= try database.dropVersions(of: feed.name, supersededBy: middle ?? .max, limit: rowsLeft)
            if rowsLeft == 0 { break }
            if try database.usedBytes() <= target { break }
        }
        return true
    }

    private func lastDelivered() throws(StoreError) -> Int64 {
        try database.first("SELECT CAST(value AS INTEGER) FROM notes WHERE kind = 'cursor' ORDER BY 1") {
            $0.integer(0)
        } ?? .max
    }

    /// Drops from the oldest event on, never leaving a gap, and returns the ids that went.
    private func dropEvents(through last: Int64, olderThan age: Duration?, at now: Timestamp, bytes: Int64)
        throws(StoreError) -> ClosedRange<Int64>?
    {
        let cutoff = age.map { (now - $0).milliseconds } ?? .max
        // Events that are dated in the future are at least as old as the next one that is not.
        let firstCredible = try database.first(
            "SELECT id, time FROM events WHERE time <= ? ORDER BY id", .integer(now.milliseconds)
        ) { (id: $0.integer(0), time: $0.integer(1)) }
        var ids: ClosedRange<Int64>?
        var freed: Int64 = 0
        try database.scan(
            "SELECT id, time, length(json) FROM events WHERE id <= ? ORDER BY id LIMIT ?",
            [.integer(last), .integer(Int64(min(Self.eventsPerStep, rowsLeft)))]
        ) { row in
            var time = row.integer(1)
            if let firstCredible, row.integer(0) < firstCredible.id { time = firstCredible.time }
            if time >= cutoff { return false }
            ids = min(ids?.lowerBound ?? .max, row.integer(0))...row.integer(0)
            freed += row.integer(2)
            return freed < bytes
        }
        guard let ids else { return nil }
        try database.run("DELETE FROM events WHERE id <= ?", .integer(ids.upperBound))
        try database.run("UPDATE store SET pruned_through = ?", .integer(ids.upperBound))
        try EventIndex(database: database).dropBlocks(prunedThrough: ids.upperBound)
        return ids
    }
}
