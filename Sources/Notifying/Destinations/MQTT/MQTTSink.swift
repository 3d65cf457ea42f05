import Config
import Engine
import Polling
import Store

/// Publishes events to `TOPIC/events/FEED`, and keeps each feed's snapshot retained at `TOPIC/feeds/FEED`.
final class MQTTSink: Destination {
    let type = "mqtt"
    let batchSize = 1

    private let topic: String
    private let client: MQTTClient
    private let snapshots: RetainedSnapshots

    init(name: String, target: MQTTTarget, feeds: Set<String>?, source: SharedSnapshots, context: SinkContext) {
        topic = target.topic
        client = MQTTClient(target: target, context: context)
        snapshots = RetainedSnapshots(
            sinkName: name, topicPrefix: "\(target.topic)/feeds/", feeds: feeds, source: source, client: client,
            context: context)
        client.onConnectionLost = snapshots.connectionWasLost
    }

    var warning: String? { snapshots.warning }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        guard let event = events.first else { return nil }
        client.publish(event.bytes, to: "\(topic)/events/\(event.feed)", retained: false) { [self] failure in
            guard let failure else {
                snapshots.brokerDidAnswer()
                return done(.taken)
            }
            done(failure.kind == .tooLarge ? .rejected(failure.cause) : .failed(failure.cause))
        }
        return nil
    }

    func close() {
        snapshots.close()
        client.close()
    }
}
