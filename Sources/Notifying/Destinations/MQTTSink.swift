import Config
import Engine
import Platform
import Polling
import Store

/// Publishes events to `TOPIC/events/FEED`, and keeps each feed's snapshot retained at `TOPIC/feeds/FEED`.
final class MQTTSink: Destination {
    /// Hanging up before the keep-alive is due means that an idle sink needs no timer.
    private static let idleLimit = Duration.seconds(MQTTConnection.keepAliveSeconds - 30)
    private static let snapshotRetry = Duration.seconds(10)

    let type = "mqtt"
    let batchSize = 1

    private let topic: String
    private let wantedFeeds: Set<String>?
    private let context: SinkContext
    /// It blocks, so only `worker` uses it.
    private let connection: Monitor<MQTTConnection>
    private let worker: ThreadWorker
    /// The feeds whose retained snapshot is out of date.
    private var outdated: Set<String> = []
    private var isSendingSnapshots = false
    private var hasFailed = false
    /// Nil once the sink is closed.
    private var updates: AnyCancellable?
    private var idleTimer: (any Cancellable)?

    init(target: MQTTTarget, feeds: Set<String>?, context: SinkContext) {
        topic = target.topic
        wantedFeeds = feeds
        self.context = context
        connection = Monitor(MQTTConnection(target: target))
        worker = ThreadWorker("mqtt", reactor: context.reactor)
        updates = context.feeds.updates.sink { [self] feed in markOutdated([feed]) }
        markOutdated(context.feeds.settledFeeds)
    }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        guard let event = events.first else { return nil }
        publish(event.bytes, to: "\(topic)/events/\(event.feed)", retained: false) { failure in
            done(failure.map { .failed($0) } ?? .taken)
        }
        return nil
    }

    func close() {
        updates = nil
        outdated = []
        idleTimer?.cancel()
        disconnect()
    }

    private func markOutdated(_ feeds: [String]) {
        outdated.formUnion(wantedFeeds?.intersection(feeds) ?? Set(feeds))
        guard !isSendingSnapshots else { return }
        isSendingSnapshots = true
        sendNextSnapshot(after: .zero)
    }

    private func sendNextSnapshot(after delay: Duration) {
        context.scheduler.schedule(at: context.scheduler.now + delay) { [self] in
            guard updates != nil, let name = outdated.popFirst() else {
                isSendingSnapshots = false
                return
            }
            context.feeds.readSnapshot(of: name) { [self] snapshot in
                guard let snapshot else { return sendNextSnapshot(after: .zero) }
                publish(snapshot, to: "\(topic)/feeds/\(name)", retained: true) { [self] failure in
                    if failure != nil { outdated.insert(name) }
                    sendNextSnapshot(after: failure == nil ? .zero : Self.snapshotRetry)
                }
            }
        }
    }

    private func publish(
        _ payload: [UInt8], to topic: String, retained: Bool, done: @escaping (_ failure: String?) -> Void
    ) {
        worker.run { [connection] () -> String? in
            do throws(MQTTConnection.Failure) {
                try connection.withLock { connection throws(MQTTConnection.Failure) in
                    try connection.publish(payload, to: topic, retained: retained)
                }
                return nil
            } catch {
                return error.cause
            }
        } then: { [self] failure in
            // A broker that was down may have forgotten what it retained.
            if hasFailed && failure == nil { markOutdated(context.feeds.settledFeeds) }
            hasFailed = failure != nil
            idleTimer?.cancel()
            idleTimer = context.scheduler.schedule(at: context.scheduler.now + Self.idleLimit, disconnect)
            done(failure)
        }
    }

    private func disconnect() {
        worker.run({ [connection] in connection.withLock { $0.disconnect() } }, then: {})
    }
}
