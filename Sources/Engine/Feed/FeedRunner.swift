import Config
import Documents
import Feeds
import Polling
import Store
import Timekeeping

/// One feed at work. `FeedLife` decides what happens next, and this does it.
package final class FeedRunner {
    package typealias RefreshCompletion = (RefreshError?) -> Void
    typealias Life = FeedLife<RefreshCompletion, Edit>

    enum Edit {
        case setPaused(Bool, done: () -> Void)
        case reset(done: () -> Void)
        case reconfigure(FeedConfig)
    }

    /// A poll that found nothing new is stored only this often. A kill then costs a fast feed one early poll.
    private static let saveInterval = Duration.seconds(300)
    /// After a start or a suspend, polls are spread over up to this long.
    private static let graceBeforePoll = Duration.seconds(60)

    package private(set) var config: FeedConfig
    /// What `config` will be, once the commit under way has ended.
    package private(set) var wantedConfig: FeedConfig
    private(set) var source: any Source
    private(set) var record: FeedRecord
    /// The data as stored, if it is small enough to keep in memory.
    private(set) var latest: Version?
    private(set) var pacing: Pacing
    private(set) var life = Life.stopped
    private(set) var watcher: Watcher?
    /// Until then, or until a poll ends, data that is stale may only be so because no poll could be made.
    private(set) var graceEnd: Instant?
    unowned let engine: Engine

    private var chain: OneAtATime<Poll>?
    private var savedAt: Instant?
    private var hasUnsavedTimes = false

    init(config: FeedConfig, stored: FeedRecord?, engine: Engine) {
        self.config = config
        self.engine = engine
        wantedConfig = config
        let isEdited = stored != nil && stored?.identity != config.identity
        source = engine.sources.source(for: config, isEdited: isEdited)
        record = stored ?? FeedRecord()
        record.adapt(to: config)
        pacing = Pacing(feed: config.name, record: record, engine: engine)
        watcher = Watcher(of: self)
    }

    private var environment: Environment { engine.environment }

    // MARK: Commands

    /// Polls now, and answers once that poll is stored.
    package func refresh(completion: @escaping RefreshCompletion) {
        if let failure = engine.store.failure { return completion(.store(failure)) }
        if let refusal = source.refusal { return completion(.refused(refusal)) }
        if let group = engine.derivedFeeds.group(of: config.name) { return group.refresh(self, completion: completion) }
        pollNow(completion: completion)
    }

    func pollNow(completion: @escaping RefreshCompletion) { send(.refresh(completion, isLongPoll: config.isLongPoll)) }

    package func setPaused(_ isPaused: Bool, done: @escaping () -> Void) {
        send(.edit(.setPaused(isPaused, done: done)))
    }

    package func reset(done: @escaping () -> Void) { send(.edit(.reset(done: done))) }

    func reconfigure(_ new: FeedConfig) {
        wantedConfig = new
        send(.edit(.reconfigure(new)))
    }

    func start() {
        guard !engine.store.isStandingBy else { return }
        send(.start(isPaused: record.isPaused))
        beginGrace()
    }

    /// Whether it is in the config, and not paused.
    var isRunning: Bool { !life.isStopping && !record.isPaused }

    /// Gives the next poll time to end, before an alert may call the feed stale.
    func beginGrace() {
        var grace = Self.graceBeforePoll + config.timeout
        if case .longPoll(let longPoll) = config.schedule { grace += longPoll.wait }
        graceEnd = environment.scheduler.now + grace
        watcher?.plan()
    }

    /// Stops the feed, and returns what is left to store of it.
    func stop() -> Write? {
        send(.stop)
        return hasUnsavedTimes && !life.isStoring ? write(of: record) : nil
    }

    /// Stops the feed without waiting for a commit under way, which will never end.
    func abandon() {
        send(.stop)
        cancelChain()
        life = .stopped
    }

    /// On a standby, takes the record that the active daemon has stored.
    func show(_ stored: FeedRecord) {
        record = stored
        record.adapt(to: config)
    }

    /// Plans again, unless a poll is under way. A held request may be dead after `networkChanged`, and is dropped.
    func replan(networkChanged: Bool) {
        if networkChanged && record.error?.kind == .network { pacing.retrySoon(at: environment.scheduler.now) }
        let dropsRequest = networkChanged && config.isLongPoll
        if dropsRequest { source.rest() }
        send(.replan(cancelsPoll: dropsRequest))
        if networkChanged { beginGrace() } else { watcher?.plan() }
    }

    func send(_ event: Life.Event) {
        for action in life.handle(event) {
            switch action {
            case .startChain: startChain()
            case .cancelChain: cancelChain()
            case .requestPoll: chain?.requestNext()
            case .apply(let edit): apply(edit)
            case .answer(let refreshes, let error): for completion in refreshes { completion(error) }
            }
        }
    }

    // MARK: The chain

    /// timer → source → read and compare → store. Only a stored poll makes demand for the next, so they never overlap.
    private func startChain() {
        chain?.cancel()
        let subscriber = OneAtATime(store)
        chain = subscriber
        polls.subscribe(subscriber)
    }

    private func cancelChain() {
        chain.take()?.cancel()
        source.rest()
    }

    private var polls: AnyPublisher<Poll, Never> {
        let scheduler = environment.scheduler
        if config.isLongPoll {
            return LongPollingPublisher.Results(scheduler: scheduler, nextStart: planNextPoll, poll: poll)
                .eraseToAnyPublisher()
        }
        return RepeatingTimerPublisher(scheduler: scheduler, nextTick: planNextPoll)
            .asyncMap { [self] _, done in poll(done: done) }
            .eraseToAnyPublisher()
    }

    private func planNextPoll() -> Instant? {
        if life.isRefreshDue { return pacing.planRefresh(in: environment) }
        return pacing.planNext(config, record, source: source, engine: engine)
    }

    /// Fetches, then reads and compares.
    private func poll(done: @escaping (Poll) -> Void) -> (any Cancellable)? {
        let isRefresh = life.isRefreshDue
        send(.pollBegan)
        return environment.backlog.startWhenThereIsRoom { [self] in
            var previous = record.previousPolls
            previous.error = record.error
            previous.isRefresh = isRefresh
            if config.stream != nil { previous.neededBy = watcher?.nextPollNeeded }
            if mustReread { previous.needsWholeReply = true }
            return source.fetch(after: previous) { [self] fetched in
                var record = record
                if fetched.startsAfresh { record.forgetData() }
                if mustReread { record.bodyDigest = nil }
                let assessment = Assessment(
                    of: fetched, feed: config, record: record, latest: latest, at: environment.now)
                let poll = Poll(assessment, share: environment.backlog.add(bytes: fetched.byteCount))
                poll.watch = watcher?.watch
                Assessor(poll: poll, store: engine.store, environment: environment, done: done).start()
            }
        }
    }

    private var mustReread: Bool { watcher?.watch.mustReread(for: config.recipe, at: environment.now) == true }

    private func store(_ poll: Poll) {
        send(.pollEnded)
        let result = poll.assessment.result
        source.acknowledge(failure: result == .failed ? poll.assessment.record.error : nil)
        if case .withheld(let refusal) = poll.assessment.fetched.outcome {
            return send(.stored(isPaused: record.isPaused, refusal: refusal))
        }
        pacing.pollEnded(poll.assessment.fetched, hadNews: result == .changed, at: environment.scheduler.now)
        var new = poll.assessment.record
        if result == .failed {
            new.retryIn = poll.assessment.fetched.hasMore ? nil : pacing.retryDelay(config, new, engine: engine)
        }
        var commit = poll.assessment.commit
        var mustSave = poll.assessment.mustSave
        graceEnd = nil
        if let watcher {
            commit.events += watcher.judge(poll, updating: &new)
            if new.alerts != record.alerts || new.alertWarnings != record.alertWarnings { mustSave = true }
        }
        if mustSave || !commit.isEmpty || isSaveDue { commit.writes.append(write(of: new)) }
        let version = new.dataBytes <= engine.largestDataInMemory ? poll.assessment.latest : nil
        // The poll itself is let go, and its reply with it, while the commit waits for the disk.
        adopt(new, after: commit) { [self, share = poll.share] in
            withExtendedLifetime(share) {}
            latest = version
            engine.count(result)
            didStore()
        }
    }

    private func didStore() {
        send(.stored(isPaused: record.isPaused))
        watcher?.plan()
        engine.derivedFeeds.feedDidStore(config.name, engine: engine)
    }

    /// Stores what the clock has made of the alerts. No commit of the feed's may be under way.
    ///
    /// The record changes at once, so that a poll which ends before this commit goes on from it. Commits keep their order.
    func store(_ alerts: AlertStates, with events: [NewEvent]) {
        record.alerts = alerts
        var commit = Commit([write(of: record)])
        commit.events = events
        engine.store.commits.submit(commit) { [self] in
            if !events.isEmpty { engine.updates.send(self) }
        }
    }

    // MARK: Changing the record

    private func apply(_ edit: Edit) {
        var new = record
        switch edit {
        case .setPaused(let isPaused, let done):
            if new.isPaused && !isPaused { beginGrace() }
            new.isPaused = isPaused
            storeEdit(new, done: done)
        case .reset(let done):
            new.forgetData()
            pacing.startOver()
            watcher = Watcher(of: self)
            beginGrace()
            let erasures: [Write] = [
                .dropMemory(feed: config.name), .note(.reply, name: config.name, value: nil),
                .note(.chart, name: config.name, value: nil), .dropAllVersions(feed: config.name),
            ]
            storeEdit(new, with: erasures, done: done)
        case .reconfigure(let config):
            // Of several reloads that have waited for a commit, only the last counts.
            if config === wantedConfig { take(config) }
            didStore()
        }
    }

    private func storeEdit(_ new: FeedRecord, with writes: [Write] = [], done: @escaping () -> Void) {
        adopt(new, after: Commit(writes + [write(of: new)], needsFlush: true)) { [self] in
            engine.derivedFeeds.feedWasEdited(config.name)
            didStore()
            done()
        }
    }

    private func take(_ new: FeedConfig) {
        source = engine.sources.source(for: new, isEdited: new.identity != config.identity)
        config = new
        record.adapt(to: new)
        watcher = Watcher(of: self)
        beginGrace()
        // The edit may be what mends a failing feed.
        if !record.hasData || record.error != nil { pacing.startOver() }
        engine.derivedFeeds.feedWasEdited(new.name)
    }

    /// Makes `new` the feed's record, once the commit is on disk.
    private func adopt(_ new: FeedRecord, after commit: Commit, then proceed: @escaping () -> Void) {
        guard !commit.isEmpty else {
            record = new
            hasUnsavedTimes = true
            // A standby would otherwise take the feed to be stale.
            if engine.store.isShared { engine.store.commits.submitDeferred(write(of: new), key: "feed \(config.name)") }
            return proceed()
        }
        engine.store.commits.submit(commit) { [self] in
            let old = record
            record = new
            savedAt = environment.scheduler.now
            hasUnsavedTimes = false
            engine.feedDidStore(self, replacing: old)
            proceed()
        }
    }

    private var isSaveDue: Bool {
        guard let savedAt else { return true }
        return savedAt.duration(to: environment.scheduler.now) >= Self.saveInterval
    }

    private func write(of record: FeedRecord) -> Write { .note(.feed, name: config.name, value: record.bytes) }
}
