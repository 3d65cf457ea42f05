import Config
import Documents
import Engine
import Polling
import Store

/// Publishes events to `TOPIC/events/FEED`, keeps each feed's snapshot retained at `TOPIC/feeds/FEED`, and may tell
/// Home Assistant of the feeds.
final class MQTTSink: Destination {
    let type = "mqtt"
    let batchSize = 1

    private let topic: String
    private let client: MQTTClient
    private let snapshots: RetainedSnapshots
    private let discovery: Discovery

    /// `reloads` tells of each new config that leaves this sink as it is.
    init(
        config: SinkConfig, target: MQTTTarget, source: SharedSnapshots, store: AsyncStore,
        reloads: AnyPublisher<Void, Never>, context: SinkContext
    ) {
        var target = target
        if target.homeAssistant, target.clientID == nil {
            // Under the same name, a new connection ends a dead one, whose will would otherwise come after it.
            target.clientID = "pollerd" + Digest(of: "\(store.id) \(config.name)").description.prefix(16)
        }
        let isWanted = { (feed: String) in config.hears(feed) }
        topic = target.topic
        client = MQTTClient(target: target, context: context)
        snapshots = RetainedSnapshots(
            sinkName: config.name, topicPrefix: "\(target.topic)/feeds/", isWanted: isWanted, source: source,
            client: client, context: context)
        discovery = Discovery(
            sinkName: config.name, target: target, isWanted: isWanted, store: store, reloads: reloads, client: client,
            context: context)
        client.onConnectionLost = { [snapshots, discovery] in
            snapshots.queue?.connectionWasLost()
            discovery.connectionWasLost()
        }
    }

    var warning: String? { snapshots.queue?.warning ?? discovery.warning }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        guard let event = events.first else { return nil }
        client.publish(event.bytes, to: "\(topic)/events/\(event.feed)", retained: false) { [self] failure in
            guard let failure else {
                snapshots.queue?.brokerDidAnswer()
                discovery.queue?.brokerDidAnswer()
                return done(.taken)
            }
            done(failure.kind == .tooLarge ? .rejected(failure.cause) : .failed(failure.cause))
        }
        return nil
    }

    func close() {
        snapshots.close()
        discovery.close()
        client.close()
    }
}
