import Polling

/// Reads snapshots for all the MQTT sinks, so that those which send the same one share one copy of it.
final class SharedSnapshots {
    /// One reading of a snapshot. Other sinks get the same one for as long as any holds it and the feed is unchanged.
    final class Reading {
        /// Nil if the feed has gone or its data cannot be read.
        fileprivate(set) var bytes: [UInt8]?
        fileprivate var isFinished = false
        fileprivate var waiters: [(Reading) -> Void] = []
    }

    private struct WeakReading {
        weak var reading: Reading?
    }

    private let feeds: any FeedDirectory
    private var current: [String: WeakReading] = [:]
    private var updates: AnyCancellable?

    init(feeds: any FeedDirectory) {
        self.feeds = feeds
        updates = feeds.updates.sink { [weak self] feed in self?.current[feed] = nil }
    }

    /// `done` may be called before this returns.
    func read(_ feed: String, done: @escaping (Reading) -> Void) {
        if let reading = current[feed]?.reading {
            if reading.isFinished { done(reading) } else { reading.waiters.append(done) }
            return
        }
        let reading = Reading()
        reading.waiters = [done]
        current = current.filter { $0.value.reading != nil }
        current[feed] = WeakReading(reading: reading)
        feeds.readSnapshot(of: feed) { bytes in
            reading.bytes = bytes
            reading.isFinished = true
            let waiters = reading.waiters
            reading.waiters = []
            for waiter in waiters { waiter(reading) }
        }
    }
}
