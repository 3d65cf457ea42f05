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
    private let engine: Engine
    private let connection: MQTTConnection
    private let worker: ThreadWorker
    /// The feeds whose retained snapshot is out of date.
    private var outdated: Set<String> = []
    private var isSendingSnapshots = false
    private var hasFailed = false
    private var updates: AnyCancellable?
    private var idleTimer: (any Cancellable)?

    init(target: MQTTTarget, feeds: Set<String>?, engine: Engine, reactor: Reactor) {
        (topic, wantedFeeds, self.engine) = (target.topic, feeds, engine)
        connection = MQTTConnection(target: target)
        worker = ThreadWorker("mqtt", reactor: reactor)
        updates = engine.updates.sink { [self] in outdate([$0]) }
        outdate(engine.feeds)
    }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        guard let event = events.first else { return nil }
        publish(event.bytes, to: "\(topic)/events/\(event.feed)", retained: false) {
            done($0.map { .failed($0) } ?? .taken)
        }
        return nil
    }

    func close() {
        (updates, outdated) = (nil, [])
        idleTimer?.cancel()
        worker.run(connection.disconnect) {}
    }

    private func outdate(_ feeds: [FeedRunner]) {
        outdated.formUnion(
            feeds.filter { $0.state != .pending }.map(\.config.name).filter { wantedFeeds?.contains($0) != false })
        guard !isSendingSnapshots else { return }
        isSendingSnapshots = true
        sendNextSnapshot(after: .zero)
    }

    private func sendNextSnapshot(after delay: Duration) {
        _ = engine.world.scheduler.schedule(at: engine.world.scheduler.now + delay) { [self] in
            guard updates != nil, let name = outdated.popFirst() else { return isSendingSnapshots = false }
            guard let feed = engine.feed(named: name) else { return sendNextSnapshot(after: .zero) }
            feed.readSnapshot { [self] snapshot in
                guard let snapshot = try? snapshot.get() else { return sendNextSnapshot(after: .zero) }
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
                try connection.publish(payload, to: topic, retained: retained)
                return nil
            } catch {
                return error.cause
            }
        } then: { [self] failure in
            // A broker that was down may have forgotten what it retained.
            if hasFailed && failure == nil { outdate(engine.feeds) }
            hasFailed = failure != nil
            idleTimer?.cancel()
            idleTimer = engine.world.scheduler.schedule(at: engine.world.scheduler.now + Self.idleLimit) {
                [worker, connection] in
                worker.run(connection.disconnect) {}
            }
            done(failure)
        }
    }
}
