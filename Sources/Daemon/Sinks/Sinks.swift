import Config
import Documents
import Engine
import Feeds
import Platform
import Store

/// The log and the configured sinks, each following the events at its own pace.
final class Sinks {
    static let deliveryTimeout = Duration.seconds(30)

    private let log: Follower
    private var running: [(config: SinkConfig, follower: Follower)] = []
    /// The cursors found in the store, until the first config has claimed its own.
    private var storedCursors: [String: Int64]
    private let engine: Engine
    private let reactor: Reactor
    private let socket: String

    init(log: Log, engine: Engine, reactor: Reactor, socket: String) throws(StoreError) {
        (self.engine, self.reactor, self.socket) = (engine, reactor, socket)
        storedCursors = try engine.store.read { reader throws(StoreError) in try reader.cursors() }
        self.log = Follower(
            name: "log", key: "log", cursor: storedCursors.removeValue(forKey: "log") ?? 0, destination: log,
            engine: engine)
    }

    var followers: [Follower] { [log] + running.map(\.follower) }

    /// A sink that is edited keeps its place; a new one starts at the newest event.
    func apply(_ configs: [SinkConfig]) {
        var earlier = Dictionary(running.map { ($0.config.name, $0) }) { first, _ in first }
        running = configs.map { config in
            let old = earlier.removeValue(forKey: config.name)
            if let old, old.config == config { return old }
            old?.follower.stop()
            let key = "sink \(config.name)"
            let follower = Follower(
                name: config.name, key: key, cursor: old?.follower.cursor ?? storedCursors.removeValue(forKey: key),
                destination: destination(for: config),
                filter: EventFilter(
                    feeds: config.feeds, types: config.types.map { Set($0.compactMap(EventType.init)) }),
                narrow: { [engine] in config.narrow($0, recipe: engine.feed(named: $0.feed)?.config.recipe) },
                engine: engine)
            return (config, follower)
        }
        for sink in earlier.values { sink.follower.retire() }
        engine.ledger.submit(Commit(storedCursors.keys.map { .note(.cursor, name: $0, value: nil) }))
        storedCursors = [:]
    }

    /// Stops the sinks where they are, and calls `done` once the log has every event.
    func stop(done: @escaping () -> Void) {
        for sink in running { sink.follower.stop() }
        log.onProgress = { [log] in
            guard log.lag == 0 || log.error != nil else { return }
            log.onProgress = nil
            done()
        }
        log.onProgress?()
    }

    private func destination(for config: SinkConfig) -> any Destination {
        switch config.target {
        case .webhook(let url, let headers, let format):
            Webhook(url: url, headers: headers, format: format, engine: engine)
        case .exec(let command):
            CommandSink(command: command, socket: socket, reactor: reactor, scheduler: engine.world.scheduler)
        case .mqtt(let target): MQTTSink(target: target, feeds: config.feeds, engine: engine, reactor: reactor)
        }
    }
}

extension SinkConfig {
    /// The event with only the changes that `ops` and `paths` ask for, and a summary of those; nil if there are none.
    fileprivate func narrow(_ event: Event, recipe: Recipe?) -> Event? {
        guard event.type == .changed, ops != nil || paths != nil else { return event }
        let json = event.json
        let all = json["changes"]?.elements ?? []
        let wanted = all.filter { change in
            let path = (change["path"]?.string ?? "") + "/"
            // A change above a wanted path, such as its parent's removal, affects it too.
            return ops?.contains(change["op"]?.string ?? "") != false
                && paths?.contains { path.hasPrefix($0 + "/") || ($0 + "/").hasPrefix(path) } != false
        }
        guard wanted.count < all.count else { return event }
        guard !wanted.isEmpty else { return nil }
        let summary =
            recipe?.summary(feed: event.feed, changes: wanted.compactMap(Change.init), data: .null) ?? event.summary
        return NewEvent(.changed, feed: event.feed, time: event.time, summary: summary, changes: JSON(array: wanted))
            .numbered(event.id)
    }
}
