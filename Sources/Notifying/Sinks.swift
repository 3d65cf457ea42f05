import Config
import Documents
import Engine
import Polling
import Store

/// The log and the configured sinks, each following the events at its own pace.
package final class Sinks {
    private struct Sink {
        /// What moves its events.
        enum Carrier {
            /// Hands over each event as it is.
            case follower(Follower)
            /// Words, gathers or holds them back.
            case courier(Courier)
        }

        let config: SinkConfig
        let receiver: Receiver
        let carrier: Carrier

        var status: FollowerStatus {
            switch carrier {
            case .follower(let follower): follower.status
            case .courier(let courier): courier.status
            }
        }

        /// Returns where it has got to.
        @discardableResult
        func stop() -> Place {
            switch carrier {
            case .follower(let follower):
                follower.stop()
                return Place(cursor: follower.status.cursor)
            case .courier(let courier):
                courier.stop()
                return courier.place
            }
        }
    }

    /// Where the log and each sink had got to.
    package struct StoredPlaces: Sendable {
        fileprivate let byKey: [String: Place]

        package init(reader: any StoreReader) throws(StoreError) { byKey = try Place.all(in: reader) }
    }

    private let log: Follower
    private var running: [Sink] = []
    /// The places found in the store, until a config has claimed its own.
    private var storedPlaces: [String: Place] = [:]
    private let store: AsyncStore
    private let context: SinkContext
    private let chooser: Chooser
    private lazy var snapshots = SharedSnapshots(feeds: context.feeds)
    private let reloads = PassthroughSubject<Void, Never>()

    package init(log: any Destination, places: StoredPlaces, store: AsyncStore, context: SinkContext) {
        self.store = store
        self.context = context
        chooser = Chooser(context: context)
        storedPlaces = places.byKey
        self.log = Follower(
            name: "log", key: "log", cursor: storedPlaces.removeValue(forKey: "log")?.cursor ?? 0, destination: log,
            store: store, environment: context.environment)
    }

    package var statuses: [FollowerStatus] { [log.status] + running.map(\.status) }

    /// A sink that is edited keeps its place; a new one starts at the newest event.
    ///
    /// `keepsOthers` leaves the stored places of sinks that are not among `configs` until the next call. After a takeover,
    /// they may be those of sinks that only the other machine has yet been given.
    package func apply(_ configs: [SinkConfig], keepsOthers: Bool = false) {
        var earlier = Dictionary(running.map { ($0.config.name, $0) }) { first, _ in first }
        running = configs.map { config in
            let old = earlier.removeValue(forKey: config.name)
            if let old, old.config == config { return old }
            var place = old?.stop() ?? storedPlaces.removeValue(forKey: config.key)
            // A time that the digest did not have then has not been missed.
            if let old, old.config.timetable != config.timetable, place?.lastDigest != nil {
                place?.lastDigest = context.environment.now
            }
            return start(config, from: place)
        }
        for sink in earlier.values { sink.stop() }
        store.removeCursors(earlier.values.map(\.config.key))
        if keepsOthers {
            warnOfUnclaimedPlaces()
        } else {
            store.removeCursors(Array(storedPlaces.keys))
            storedPlaces = [:]
        }
        reloads.send(())
    }

    private func warnOfUnclaimedPlaces() {
        guard !storedPlaces.isEmpty else { return }
        context.environment.report(
            .warning,
            "events wait for \(counted(storedPlaces.count, "sink")) that this config lacks. The next reload delivers "
                + "to those that it has by then, and forgets the others")
    }

    /// Stops the sinks where they are, and calls `done` once the log has every event.
    package func stop(done: @escaping () -> Void) {
        for sink in running { sink.stop() }
        log.onProgress = { [log] in
            guard log.status.lag == 0 || log.status.error != nil else { return }
            log.onProgress = nil
            done()
        }
        log.onProgress?()
    }

    /// Stops the sinks and the log at once. Another daemon goes on from their stored places.
    package func abandon() {
        for sink in running { sink.stop() }
        running = []
        log.stop()
    }

    package func clockDidJump() {
        for case .courier(let courier) in running.map(\.carrier) { courier.clockDidJump() }
    }

    /// Sends a sink one message now, whatever its timetable, and leaves its place alone.
    package func test(
        sink name: String, eventID: Int64?, isDryRun: Bool,
        done: @escaping (Result<SinkTrial, SinkTrial.Refusal>) -> Void
    ) {
        guard let sink = running.first(where: { $0.config.name == name }) else {
            return done(.failure(.noSuchSink(known: running.map(\.config.name))))
        }
        let rehearsal = Rehearsal(
            of: sink.config, to: sink.receiver, isDryRun: isDryRun, store: store, context: context, done: done)
        if let eventID {
            rehearsal.tell(eventID: eventID)
        } else if case .courier(let courier) = sink.carrier, sink.config.timetable.digest != nil {
            rehearsal.tellDigest(from: courier.place)
        } else {
            rehearsal.tellLatestEvent()
        }
    }

    private func start(_ config: SinkConfig, from place: Place?) -> Sink {
        let receiver = receiver(for: config)
        let destination: any Destination
        switch receiver {
        case .ofLetters(let outlet) where config.needsCourier:
            let courier = Courier(
                config, from: place, outlet: outlet, store: store, feeds: context.feeds,
                environment: context.environment)
            return Sink(config: config, receiver: receiver, carrier: .courier(courier))
        case .ofLetters(let outlet): destination = EventRelay(to: outlet)
        case .ofEvents(let own): destination = own
        }
        let follower = Follower(
            name: config.name, key: config.key, cursor: place?.cursor, destination: destination,
            filter: config.filter, choose: chooser.choosing(for: config), store: store,
            environment: context.environment)
        return Sink(config: config, receiver: receiver, carrier: .follower(follower))
    }

    private func receiver(for config: SinkConfig) -> Receiver {
        switch config.target {
        case .webhook(let target):
            .ofLetters(Webhook(sink: config, target: target, context: context))
        case .email(let target):
            .ofLetters(Mailer(name: config.name, target: target, storeID: store.id, context: context))
        case .exec(let command):
            .ofLetters(CommandSink(command: command, isWorded: !config.message.templates.isEmpty, context: context))
        case .mqtt(let target):
            .ofEvents(
                MQTTSink(
                    config: config, target: target, source: snapshots, store: store,
                    reloads: reloads.eraseToAnyPublisher(),
                    context: context))
        }
    }
}

/// A sink's destination, by what it takes.
enum Receiver {
    case ofLetters(any Outlet)
    case ofEvents(any Destination)
}

extension SinkConfig {
    /// The name of its stored cursor, and what the log calls it.
    var key: String { "sink \(name)" }

    fileprivate var needsCourier: Bool {
        if case .webhook(let webhook) = target, webhook.body != nil { return true }
        return isForPeople || message != MessageSettings() || !timetable.isImmediate
    }
}
