import Config
import Documents
import Polling
import Store
import Timekeeping

/// The feeds of one config, at work on one store.
package final class Engine {
    package struct Reload: Equatable {
        package var added = 0
        package var changed = 0
        package var removed = 0
    }

    package let world: Surroundings
    package let store: Store
    package let ledger: Ledger
    package let events: EventLog
    package let dispatcher: Dispatcher
    package let startedAt: Timestamp
    /// Each feed whose data or state has just been stored anew, whether or not that made an event.
    package let updates = PassthroughSubject<FeedRunner, Never>()
    /// In the config's order.
    package private(set) var feeds: [FeedRunner] = []
    let services: FetchServices
    private(set) var feedCount = 0
    private var feedsByName: [String: FeedRunner] = [:]
    /// Feeds that were removed during a commit. The store does not yet know their state, should they come back.
    private var retired: [String: FeedRunner] = [:]
    private var pollCounts: [Assessment.Result: Int] = [:]

    package init(store: Store, writer: StoreWriter, configuration: Configuration, world: Surroundings)
        throws(StoreError)
    {
        let events = EventLog(store: store, span: writer.span, world: world)
        let ledger = Ledger(writer: writer, limits: configuration.storeLimits, world: world)
        (self.world, self.store, self.events, self.ledger, startedAt) = (world, store, events, ledger, world.now)
        dispatcher = Dispatcher(
            world: world,
            note: { kind, name in
                do throws(StoreError) {
                    return try store.read { reader throws(StoreError) in try reader.document(kind, named: name) }
                } catch {
                    world.report(.error, error.description)
                    return nil
                }
            }, submit: { ledger.submit($0, done: $1) })
        services = FetchServices(world: world, dispatcher: dispatcher)
        ledger.onWrite = events.append
        ledger.onFailure = { [unowned self] error in
            for feed in feeds { feed.failRefreshers(.store(error)) }
        }
        try apply(configuration)
    }

    package func feed(named name: String) -> FeedRunner? { feedsByName[name] }

    package var polls: [(result: String, count: Int)] {
        Assessment.Result.allCases.map { ($0.rawValue, pollCounts[$0] ?? 0) }
    }

    /// Moves to a new config. A feed that it leaves as it was is not touched. If this throws, nothing has changed.
    @discardableResult
    package func apply(_ configuration: Configuration) throws(StoreError) -> Reload {
        let added = try store.read { reader throws(StoreError) in
            try configuration.feeds.filter { feedsByName[$0.name] ?? retired[$0.name] == nil }.map {
                config throws(StoreError) in
                FeedRunner(
                    config: config, stored: try reader.document(.feed, named: config.name).map(FeedRecord.init),
                    lastCall: config.budget == nil
                        ? nil : Timestamp(stored: try reader.document(.call, named: config.name)),
                    engine: self)
            }
        }
        let budgetsChanged = dispatcher.apply(configuration)
        ledger.limits = configuration.storeLimits
        feedCount = configuration.feeds.count

        var reload = Reload(added: added.count)
        var removed = feedsByName
        for config in configuration.feeds {
            if let feed = retired.removeValue(forKey: config.name) {
                feedsByName[config.name] = feed
                feed.reconfigure(config)
                reload.added += 1
            }
            guard let feed = removed.removeValue(forKey: config.name) else { continue }
            if feed.wantedConfig.fingerprint != config.fingerprint {
                feed.reconfigure(config)
                reload.changed += 1
            } else if budgetsChanged && config.budget != nil {
                feed.replan(networkChanged: false)
            }
        }
        reload.removed = removed.count
        ledger.submit(Commit(removed.values.compactMap { $0.stop() }))
        for name in removed.keys { feedsByName[name] = nil }
        retired = retired.merging(removed) { $1 }.filter(\.value.isStoring)
        for feed in added { feedsByName[feed.config.name] = feed }
        feeds = configuration.feeds.compactMap { feedsByName[$0.name] }
        for feed in added { feed.start() }
        return reload
    }

    /// The wall clock was set, or the machine woke from a suspend.
    package func clockDidJump(afterSuspend: Bool) {
        dispatcher.clockDidStep()
        for feed in feeds { feed.replan(networkChanged: afterSuspend) }
    }

    package func networkDidAppear() {
        for feed in feeds where feed.record.error?.kind == .network { feed.replan(networkChanged: true) }
    }

    /// Cancels every feed, and calls `done` once what they had brought back is stored.
    package func stopFeeds(done: @escaping () -> Void) {
        ledger.submit(Commit(feeds.compactMap { $0.stop() }), done: done)
    }

    package func close(done: @escaping () -> Void) { ledger.close(done: done) }

    /// All feeds share a few megabytes for data that saves a read of the store.
    var largestDataInMemory: Int { (2 << 20) / max(feedCount, 1) }

    func count(_ result: Assessment.Result) { pollCounts[result, default: 0] += 1 }

    func feedDidStore(_ feed: FeedRunner, replacing old: FeedRecord) {
        let (new, name) = (feed.record, feed.config.name)
        // Not in the poll's own commit, as readers were shown the old version until now.
        if !feed.config.keepsHistory && new.versionTime != old.versionTime {
            ledger.submitUnhurried(.dropPastVersions(feed: name), key: "past of \(name)")
        }
        for warning in new.replyWarnings + new.ruleWarnings
        where !(old.replyWarnings + old.ruleWarnings).contains(warning) {
            world.report(.warning, "\(name): \(warning)")
        }
        if (new.dataDigest, new.error, new.isPaused) != (old.dataDigest, old.error, old.isPaused) { updates.send(feed) }
    }
}

extension Configuration {
    fileprivate var storeLimits: StoreLimits { StoreLimits(retention: daemon.retention, maxBytes: daemon.maxStore) }
}
