import Engine
import Polling

/// Keeps each feed's snapshot retained at a broker.
final class RetainedSnapshots: RetainedForFeeds {
    let subject = "the snapshot"
    private(set) var queue: RetainedQueue?

    private let topicPrefix: String
    private let isWanted: (String) -> Bool
    private let source: SharedSnapshots
    private let client: MQTTClient
    private let context: SinkContext
    private var updates: AnyCancellable?

    init(
        sinkName: String, topicPrefix: String, isWanted: @escaping (_ feed: String) -> Bool, source: SharedSnapshots,
        client: MQTTClient, context: SinkContext
    ) {
        self.topicPrefix = topicPrefix
        self.isWanted = isWanted
        self.source = source
        self.client = client
        self.context = context
        let queue = RetainedQueue(of: self, sinkName: sinkName, context: context)
        self.queue = queue
        updates = context.feeds.updates.filter(isWanted).sink { queue.markOutdated([$0]) }
    }

    var feeds: [String] { context.feeds.settledFeeds.filter(isWanted) }

    func send(_ feed: String, done: @escaping (MQTTFailure?) -> Void) {
        source.read(feed) { [self] reading in
            guard let snapshot = reading.bytes else { return done(nil) }
            client.publish(snapshot, to: topicPrefix + feed, retained: true) { failure in
                // Held until now, so that other sinks can share it.
                withExtendedLifetime(reading) {}
                done(failure)
            }
        }
    }

    func close() {
        updates = nil
        queue?.close()
    }
}
