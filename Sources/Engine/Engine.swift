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

    package typealias ReloadCompletion = (Result<Reload, StoreError>) -> Void

    /// A feed that is not running yet, with what the store has of it.
    private struct NewFeed: Sendable {
        let config: FeedConfig
        let stored: FeedRecord?
    }

    private static let usualRecordBytes = 512

    package let environment: Environment
    package let store: AsyncStore
    package let startedAt: Timestamp
    /// Each feed whose data or state has just been stored anew, whether or not that made an event.
    package let updates = PassthroughSubject<FeedRunner, Never>()
    /// In the config's order.
    package private(set) var feeds: [FeedRunner] = []
    let sources: any SourceFactory
    let derivedFeeds = DerivedFeeds()
    /// Set before the feeds are made, since their plans depend on it.
    private(set) var feedCount = 0
    private var configuration: Configuration
    private var feedsByName: [String: FeedRunner] = [:]
    /// Feeds that were removed during a commit. The store does not yet know their state, should they come back.
    private var retired: [String: FeedRunner] = [:]
    /// For each removal whose last commits are not stored yet, the names of its feeds. Oldest first.
    private var leaving: [[String]] = []
    /// The first of them is waiting for the store.
    private var reloads: [(configuration: Configuration, done: ReloadCompletion)] = []
    private var pollCounts: [Assessment.Result: Int] = [:]
    private var isStopped = false

    /// Blocks while it reads, so call it before the loop runs.
    package init(
        _ configuration: Configuration, store: AsyncStore, sources: any SourceFactory, environment: Environment
    )
        throws(StoreError)
    {
        self.environment = environment
        self.store = store
        self.sources = sources
        self.configuration = configuration
        startedAt = environment.now
        store.commits.onFailure = { [unowned self] error in
            for feed in feeds { feed.send(.storeFailed(error)) }
        }
        if store.isStandingBy {
            replaceFeeds { _ in nil }
        } else {
            _ = adopt(configuration, adding: try store.readAtStart(Self.load(configuration.feeds)))
        }
    }

    package func feed(named name: String) -> FeedRunner? { feedsByName[name] }

    package var feedCounts: [(state: FeedState, count: Int)] {
        FeedState.allCases.map { state in (state, feeds.count { $0.state == state }) }
    }

    /// The polls that have ended since the start.
    package var polls: [(result: String, count: Int)] {
        Assessment.Result.allCases.map { ($0.rawValue, pollCounts[$0] ?? 0) }
    }

    /// The wall clock was set, or the machine woke from a suspend.
    package func clockDidJump(afterSuspend: Bool) {
        for feed in feeds { feed.replan(networkChanged: afterSuspend) }
    }

    package func networkDidAppear() {
        for feed in feeds where feed.record.error?.kind == .network { feed.replan(networkChanged: true) }
    }

    /// Stops every feed for good, and calls `done` once what they had brought back is stored.
    package func stop(done: @escaping () -> Void) {
        isStopped = true
        store.commits.submit(Commit(feeds.compactMap { $0.stop() }), done: done)
        derivedFeeds.adopt(FeedGraph(), engine: self)
    }

    // MARK: Sharing a store

    /// Drops every poll and commit under way. From now on the feeds only show what another daemon stores.
    package func standBy() {
        store.commits.standBy()
        let records = feedsByName.mapValues(\.record)
        replaceFeeds { records[$0] }
    }

    /// Shows a standby's readers what the active daemon has stored.
    package func show(_ news: StoreNews) {
        for (name, note) in news.notes[.feed] ?? [:] {
            if let feed = feedsByName[name], let record = FeedRecord(note: note) { feed.show(record) }
        }
        store.catchUp(with: news)
    }

    /// Starts the feeds from `state`, as after a restart, and writes to `writable` from now on.
    package func takeOver(_ writable: any Store, state: StoreNews) {
        store.commits.takeOver(writingTo: writable)
        store.catchUp(with: state)
        replaceFeeds { state.notes[.feed]?[$0].flatMap(FeedRecord.init(note:)) }
    }

    private func replaceFeeds(records: (String) -> FeedRecord?) {
        for feed in feeds + retired.values { feed.abandon() }
        feedsByName = [:]
        retired = [:]
        leaving = []
        _ = adopt(configuration, adding: configuration.feeds.map { NewFeed(config: $0, stored: records($0.name)) })
    }

    // MARK: Reloading

    /// Moves to a new config, after any earlier one. A feed that it leaves as it was is not touched. If it fails,
    /// nothing has changed.
    package func reload(_ configuration: Configuration, done: @escaping ReloadCompletion) {
        reloads.append((configuration, done))
        if reloads.count == 1 { startNextReload() }
    }

    private func startNextReload() {
        guard let configuration = reloads.first?.configuration else { return }
        let unknown = configuration.feeds.filter { feedsByName[$0.name] == nil && retired[$0.name] == nil }
        if unknown.isEmpty { return finishReload(.success([])) }
        store.commits.limits.feeds = feedsInUse
        // After a change of role, what was read may be out of date.
        let finish = { [self, term = store.commits.term] (loaded: Result<[NewFeed], StoreError>) in
            if term == store.commits.term { finishReload(loaded) } else { startNextReload() }
        }
        store.read(bytes: unknown.count * Self.usualRecordBytes, Self.load(unknown)) { [self] loaded in
            guard case .success(let found) = loaded, found.contains(where: { $0.stored != nil }) else {
                return finish(loaded)
            }
            // A feed is coming back, and a write that began before now may be erasing it.
            store.readAfterWrite(Self.load(unknown), then: finish)
        }
    }

    private func finishReload(_ loaded: Result<[NewFeed], StoreError>) {
        guard let (configuration, done) = reloads.first else { return }
        if isStopped {
            done(.failure(StoreError("pollerd is stopping")))
        } else {
            done(loaded.map { adopt(configuration, adding: $0) })
        }
        reloads.removeFirst()
        store.commits.limits.feeds = feedsInUse
        startNextReload()
    }

    private static func load(_ configs: [FeedConfig]) -> AsyncStore.Query<[NewFeed]> {
        { reader throws(StoreError) in
            try configs.map { config throws(StoreError) in
                NewFeed(config: config, stored: try reader.document(.feed, named: config.name).map(FeedRecord.init))
            }
        }
    }

    private func adopt(_ configuration: Configuration, adding newFeeds: [NewFeed]) -> Reload {
        self.configuration = configuration
        let pacesChanged = sources.apply(configuration)
        feedCount = configuration.feeds.count

        var reload = Reload(added: newFeeds.count)
        var removed = feedsByName
        for config in configuration.feeds {
            if let feed = retired.removeValue(forKey: config.name) {
                feedsByName[config.name] = feed
                feed.reconfigure(config)
                feed.start()
                reload.added += 1
            } else if let feed = removed.removeValue(forKey: config.name) {
                if feed.wantedConfig.fingerprint != config.fingerprint {
                    feed.reconfigure(config)
                    reload.changed += 1
                } else if pacesChanged && feed.source.pace(at: environment.now) != nil {
                    feed.replan(networkChanged: false)
                }
            }
        }
        reload.removed = removed.count
        retire(removed)

        for new in newFeeds {
            let feed = FeedRunner(config: new.config, stored: new.stored, engine: self)
            feedsByName[new.config.name] = feed
            feed.start()
        }
        feeds = configuration.feeds.compactMap { feedsByName[$0.name] }
        derivedFeeds.adopt(configuration.graph, engine: self)
        var limits = configuration.storeLimits
        limits.feeds = feedsInUse
        store.commits.limits = limits
        return reload
    }

    private func retire(_ removed: [String: FeedRunner]) {
        leaving.append(Array(removed.keys))
        store.commits.submit(Commit(removed.values.compactMap { $0.stop() })) { [self] in
            let names = leaving.removeFirst()
            if !names.isEmpty { releaseRetiredFeeds() }
        }
        for (name, feed) in removed {
            feedsByName[name] = nil
            retired[name] = feed
        }
        retired = retired.filter { $0.value.life.isStoring }
    }

    /// Leaves removed feeds to the store's pruning, each once it has nothing more to write.
    private func releaseRetiredFeeds() {
        retired = retired.filter { $0.value.life.isStoring }
        store.commits.limits.feeds = feedsInUse
        if !retired.isEmpty { store.commits.submit(Commit(), done: releaseRetiredFeeds) }
    }

    /// The feeds that the store must not erase: those that run, are about to, or may still write.
    private var feedsInUse: Set<String> {
        var names = Set(feedsByName.keys)
        names.formUnion(retired.keys)
        names.formUnion(leaving.joined())
        if let next = reloads.first { names.formUnion(next.configuration.feeds.map(\.name)) }
        return names
    }

    // MARK: For the feeds

    /// All feeds share a few megabytes for data that saves a read of the store.
    var largestDataInMemory: Int { (2 << 20) / max(feedCount, 1) }

    func count(_ result: Assessment.Result) { pollCounts[result, default: 0] += 1 }

    func feedDidStore(_ feed: FeedRunner, replacing old: FeedRecord) {
        let new = feed.record
        let name = feed.config.name
        // Not in the poll's own commit, as readers were shown the old version until now.
        if !feed.config.keepsHistory && new.versionTime != old.versionTime {
            store.commits.submitDeferred(.dropPastVersions(feed: name), key: "past of \(name)")
        }
        for warning in new.warnings where !old.warnings.contains(warning) {
            environment.report(.warning, "\(name): \(warning)")
        }
        if new.isNewInput(after: old) { derivedFeeds.inputDidChange(name) }
        if new.dataDigest != old.dataDigest || new.error != old.error || new.isPaused != old.isPaused
            || new.alerts != old.alerts
        {
            updates.send(feed)
        }
    }
}

extension FeedRecord {
    fileprivate init?(note: [UInt8]) {
        guard let json = try? JSON(parsing: note) else { return nil }
        self.init(json: json)
    }
}

extension Configuration {
    package var storeLimits: StoreLimits { StoreLimits(retention: daemon.retention, maxBytes: daemon.maxStore) }
}
