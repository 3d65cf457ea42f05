import Timekeeping

/// Keeps the store within its retention and size, in steps short enough for commits to pass between them.
struct Pruner {
    enum Step {
        case shrink
        case expireEvents
        case expireVersions(afterFeed: String)
    }

    private static let eventsPerStep: Int64 = 2000
    private static let feedsPerStep = 500
    /// An event this new is still on its way to the journal, so dropping it would lose it for everyone.
    private static let deliveryGrace = Duration.seconds(10)

    let database: Database
    var limits: StoreLimits?
    private var expiry: Step?
    private var lastExpiry: Timestamp?
    private var isShrinking = false
    /// When shrinking last found nothing that may go.
    private var gaveUpAt: Timestamp?
    private var hasWarnedOfSize = false

    init(database: Database, limits: StoreLimits? = nil) {
        self.database = database
        self.limits = limits
    }

    /// Pruning follows writes, so an idle daemon does not keep waking for it.
    mutating func nextStep(at now: Timestamp) throws(StoreError) -> Step? {
        guard let limits else { return nil }
        func hasPassed(_ duration: Duration, since time: Timestamp?) -> Bool {
            time.map { now < $0 || now - $0 >= duration } ?? true
        }
        if !isShrinking, hasPassed(.seconds(1), since: gaveUpAt) {
            isShrinking = try database.fileBytes() > limits.fileBytes
        }
        if isShrinking { return .shrink }
        if expiry == nil, hasPassed(min(limits.retention / 10, .seconds(3600)), since: lastExpiry) {
            expiry = .expireEvents
            lastExpiry = now
        }
        return expiry
    }

    /// Returns a warning for the operator, if there is cause for one.
    mutating func perform(_ step: Step, at now: Timestamp) throws(StoreError) -> String? {
        guard let limits else { return nil }
        let cutoff = now - limits.retention
        switch step {
        case .shrink:
            return try shrink(to: limits, at: now)
        case .expireEvents:
            let dropped = try dropEvents(through: lastDelivered(), before: cutoff, bytes: .max)
            if dropped == nil { expiry = .expireVersions(afterFeed: "") }
        case .expireVersions(var feed):
            expiry = nil
            for _ in 0..<Self.feedsPerStep {
                guard
                    let next = try database.first(
                        "SELECT feed FROM versions WHERE feed > ? ORDER BY feed", .text(feed), as: { $0.text(0) })
                else { return nil }
                feed = next
                try dropVersions(of: feed, supersededBy: cutoff.milliseconds)
            }
            expiry = .expireVersions(afterFeed: feed)
        }
        return nil
    }

    /// Keeps the version that was current at `time`, and all later ones.
    func dropVersions(of feed: String, supersededBy time: Int64) throws(StoreError) {
        try database.run(
            "DELETE FROM versions WHERE feed = ?1 AND time < (SELECT max(time) FROM versions WHERE feed = ?1 AND time <= ?2)",
            .text(feed), .integer(time))
        guard database.changedRows > 0 else { return }
        try database.run(
            "DELETE FROM bases WHERE feed = ?1 AND time < (SELECT base FROM versions WHERE feed = ?1 ORDER BY time LIMIT 1)",
            .text(feed))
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
            if try thinHistory(until: target) { return nil }
            if try dropEvents(through: lastDelivered(), before: nil, bytes: excess) != nil { return nil }
            if let ids = try dropEvents(through: .max, before: now - Self.deliveryGrace, bytes: excess) {
                return
                    "max_store is reached: dropped events \(ids.lowerBound) to \(ids.upperBound), which a sink had not taken yet"
            }
            gaveUpAt = now
            if !hasWarnedOfSize {
                warning = "max_store is too small for the latest snapshots and events, which are kept"
            }
            hasWarnedOfSize = true
        }
        try database.execute("PRAGMA incremental_vacuum")
        isShrinking = false
        return warning
    }

    /// Drops the older half of the past of the largest feeds. False if no feed has a past.
    private func thinHistory(until target: Int64) throws(StoreError) -> Bool {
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
            try dropVersions(of: feed.name, supersededBy: middle ?? .max)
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
    private func dropEvents(through last: Int64, before time: Timestamp?, bytes: Int64) throws(StoreError)
        -> ClosedRange<Int64>?
    {
        var ids: ClosedRange<Int64>?
        var freed: Int64 = 0
        try database.scan(
            "SELECT id, time, length(json) FROM events WHERE id <= ? ORDER BY id LIMIT ?",
            [.integer(last), .integer(Self.eventsPerStep)]
        ) { row in
            if let time, row.integer(1) >= time.milliseconds { return false }
            ids = min(ids?.lowerBound ?? .max, row.integer(0))...row.integer(0)
            freed += row.integer(2)
            return freed < bytes
        }
        guard let ids else { return nil }
        try database.run("DELETE FROM events WHERE id <= ?", .integer(ids.upperBound))
        try database.run("UPDATE store SET pruned_through = ?", .integer(ids.upperBound))
        return ids
    }
}
