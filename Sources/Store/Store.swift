import Timekeeping

/// Where a daemon's state is kept. Every call may block, so the event loop makes none: it uses `AsyncStore`.
package protocol Store: Sendable {
    /// Made with the store, so that readers can tell when the state was wiped.
    var id: String { get }
    var bytesOnDisk: Int { get }

    /// Runs `body` on one consistent view of the store. Any number of threads may read at once.
    func read<Output>(_ body: (any StoreReader) throws(StoreError) -> Output) throws(StoreError) -> Output

    /// Writes the commits in one transaction, and then does a bounded piece of pruning. If there is no room for
    /// them, it prunes first.
    func write(_ commits: [Commit], within limits: StoreLimits, at now: Timestamp) throws(StoreError) -> Receipt

    /// Tidies up before the daemon exits, and lets any standby take over. Nothing is lost without it.
    func close()
}

/// What a write did.
package struct Receipt: Sendable {
    /// The events of the commits, numbered, but for large ones.
    package let events: [Event]
    package let span: EventSpan
    package let bytesOnDisk: Int
    /// Whether there is more to prune, which another write would go on with.
    package let isPruning: Bool
    /// For the operator.
    package let warnings: [String]
}

/// How much the store may keep.
package struct StoreLimits: Equatable, Sendable {
    package let retention: Duration
    package let maxBytes: Int
    /// The feeds that are in use. Any other is erased after `retention`, or sooner to make room. Nil keeps them all.
    package var feeds: Set<String>?

    package init(retention: Duration, maxBytes: Int, feeds: Set<String>? = nil) {
        self.retention = retention
        self.maxBytes = maxBytes
        self.feeds = feeds
    }

    /// An event this new is still on its way to the journal, so dropping it would lose it for everyone.
    static let deliveryGrace = Duration.seconds(10)
    static let tooSmallWarning = "max_store is too small for the latest snapshots and events, which are kept"

    static func warning(ofDropping ids: ClosedRange<Int64>) -> String {
        "max_store is reached: dropped events \(ids.lowerBound) to \(ids.upperBound), which a sink had not taken yet"
    }

    /// How often to look for what is past its retention.
    var expiryInterval: Duration { min(retention / 10, .seconds(3600)) }
    /// The write-ahead log's share, which counts towards `maxBytes`.
    var logBytes: Int { min(maxBytes / 8, 16 << 20) }
    var cacheBytes: Int { min(maxBytes / 8, 32 << 20) }
    /// Set aside for pruning on a full disk.
    var reserveBytes: Int { min(maxBytes / 16, 512 << 10) }
    var fileBytes: Int64 { Int64(maxBytes - logBytes - reserveBytes) }
}
