import Config
import Engine
import Store

/// The log and the configured sinks, each following the events at its own pace.
package final class Sinks {
    private struct Sink {
        let config: SinkConfig
        let follower: Follower
    }

    private let log: Follower
    private var running: [Sink] = []
    /// The cursors found in the store, until the first config has claimed its own.
    private var storedCursors: [String: Int64]
    private let store: AsyncStore
    private let context: SinkContext
    private let chooser: Chooser
    private lazy var snapshots = SharedSnapshots(feeds: context.feeds)

    /// Blocks while it reads, so call it before the loop runs.
    package init(log: any Destination, store: AsyncStore, context: SinkContext) throws(StoreError) {
        self.store = store
        self.context = context
        chooser = Chooser(context: context)
        storedCursors = try store.readAtStart { reader throws(StoreError) in try reader.cursors() }
        self.log = Follower(
            name: "log", key: "log", cursor: storedCursors.removeValue(forKey: "log") ?? 0, destination: log,
            store: store, environment: context.environment)
    }

    package var statuses: [FollowerStatus] { [log.status] + running.map(\.follower.status) }

    /// A sink that is edited keeps its place; a new one starts at the newest event.
    package func apply(_ configs: [SinkConfig]) {
        var earlier = Dictionary(running.map { ($0.config.name, $0) }) { first, _ in first }
        running = configs.map { config in
            let old = earlier.removeValue(forKey: config.name)
            if let old, old.config == config { return old }
            old?.follower.stop()
            return start(config, after: old?.follower.status.cursor)
        }
        for sink in earlier.values { sink.follower.retire() }
        store.removeCursors(storedCursors.keys)
        storedCursors = [:]
    }

    /// Stops the sinks where they are, and calls `done` once the log has every event.
    package func stop(done: @escaping () -> Void) {
        for sink in running { sink.follower.stop() }
        log.onProgress = { [log] in
            guard log.status.lag == 0 || log.status.error != nil else { return }
            log.onProgress = nil
            done()
        }
        log.onProgress?()
    }

    private func start(_ config: SinkConfig, after cursor: Int64?) -> Sink {
        let key = "sink \(config.name)"
        let follower = Follower(
            name: config.name, key: key, cursor: cursor ?? storedCursors.removeValue(forKey: key),
            destination: destination(for: config), filter: config.filter,
            choose: chooser.choosing(for: config),
            store: store, environment: context.environment)
        return Sink(config: config, follower: follower)
    }

    private func destination(for config: SinkConfig) -> any Destination {
        switch config.target {
        case .webhook(let target): Webhook(target: target, context: context)
        case .exec(let command): CommandSink(command: command, context: context)
        case .mqtt(let target):
            MQTTSink(name: config.name, target: target, feeds: config.feeds, source: snapshots, context: context)
        }
    }
}
