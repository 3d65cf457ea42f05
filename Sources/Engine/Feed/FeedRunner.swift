import Config
import Documents
import Feeds
import HTTP
import Polling
import Store
import Timekeeping

/// One feed at work: its publisher chain, and the interruptions that cancel and restart it.
package final class FeedRunner {
    package enum RefreshError: Error {
        case refused(Refusal)
        case store(StoreError)
        case removed
    }

    package typealias RefreshCompletion = (RefreshError?) -> Void

    /// One poll on its way down the chain. It is a class because the values are large, and each step would copy them.
    private final class Poll {
        let fetch: Fetch
        let fetched: Fetched
        let share: Backlog.Share
        var assessment: Assessment

        init(fetch: Fetch, fetched: Fetched, share: Backlog.Share, assessment: Assessment) {
            self.share = share
            self.fetch = fetch
            self.fetched = fetched
            self.assessment = assessment
        }
    }

    /// A poll that found nothing new is stored only this often. A kill then costs a fast feed one early poll.
    private static let saveInterval = Duration.seconds(300)

    package private(set) var config: FeedConfig
    package private(set) var record: FeedRecord
    /// What `config` will be, once the commit under way has ended.
    private(set) var wantedConfig: FeedConfig
    private(set) var isStoring = false
    private(set) var pacing: Pacing
    unowned let engine: Engine

    private var template: RequestTemplate?
    /// The data as stored, if it is small enough to keep at hand for the next comparison.
    private var latest: Version?
    private var chain: AnyCancellable?
    private var isStopped = false
    private var savedAt: Instant?
    private var hasUnsavedTimes = false
    /// What waits for the commit under way.
    private var interruptions: [() -> Void] = []
    /// Those who wait for a new poll, and those whose poll has begun.
    private var refreshers: (queued: [RefreshCompletion], served: [RefreshCompletion]) = ([], [])

    init(config: FeedConfig, stored: FeedRecord?, lastCall: Timestamp?, engine: Engine) {
        (self.config, wantedConfig) = (config, config)
        self.engine = engine
        record = stored ?? FeedRecord()
        let isEdited = stored != nil && record.identity != config.identity
        record.adapt(to: config)
        pacing = Pacing(feed: config.name, record: record, lastCall: isEdited ? nil : lastCall, engine: engine)
    }

    /// Each poll is asked for by the store, once it has taken the last one.
    func start() {
        chain = nil
        guard !isStopped, !isStoring, !record.isPaused || !refreshers.queued.isEmpty else { return }
        let subscriber = OneAtATime<Poll>(store)
        chain = AnyCancellable(subscriber)
        LongPollingPublisher<Poll>.Results(scheduler: engine.world.scheduler, nextStart: nextStart, poll: fetch)
            .asyncMap(assess)
            .subscribe(subscriber)
    }

    // MARK: The chain's steps

    private func nextStart() -> Instant? {
        if !refreshers.queued.isEmpty { return pacing.planRefresh(engine) }
        return record.isPaused ? nil : pacing.planNext(config, record, host: host, engine)
    }

    private func fetch(done: @escaping (Poll) -> Void) -> (any Cancellable)? {
        refreshers = ([], refreshers.served + refreshers.queued)
        pacing.pollBegan()
        let fetch = Fetch(feed: config, record: record, template: template, services: engine.services)
        fetch.start { [self] fetched in
            var located = record
            located.coordinates = fetch.coordinates
            let assessment = Assessment(
                feed: config, record: located, latest: latest, store: engine.store, now: engine.world.now)
            let share = engine.dispatcher.backlog.add(bytes: fetched.byteCount)
            done(Poll(fetch: fetch, fetched: fetched, share: share, assessment: assessment))
        }
        return Transfer { [self] in
            fetch.cancel()
            if fetch.calls > 0 { pacing.lastCall = engine.world.now }
        }
    }

    private func assess(_ poll: Poll, done: @escaping (Poll) -> Void) -> (any Cancellable)? {
        engine.world.comparing.run(bytes: record.dataBytes + poll.fetched.byteCount) {
            poll.assessment.assess(poll.fetched, secrets: poll.fetch.secrets)
        } then: {
            done(poll)
        }
        return nil
    }

    private func store(_ poll: Poll, then next: @escaping () -> Void) {
        let assessment = poll.assessment
        template = poll.fetch.template
        if case .withheld(let refusal) = poll.fetched {
            pacing.pollWasWithheld()
            answerRefreshers(.refused(refusal))
            return next()
        }
        var (new, commit) = (assessment.record, assessment.commit)
        pacing.pollEnded(poll.fetch, advanced: new.cursor != nil && new.cursor != record.cursor, engine)
        if assessment.result == .failed { new.retryIn = pacing.retryDelay(config, new, engine) }
        let isSaveDue = savedAt.map { $0.duration(to: engine.world.scheduler.now) >= Self.saveInterval } ?? true
        if assessment.mustSave || !commit.isEmpty || isSaveDue { commit.writes.append(write(of: new)) }
        let (result, share, latest) = (assessment.result, poll.share, assessment.latest)
        adopt(new, with: commit) { [self] in
            withExtendedLifetime(share) {}
            self.latest = new.dataBytes <= engine.largestDataInMemory ? latest : nil
            engine.count(result)
            // The next poll is planned first, so that the answer can tell of it.
            next()
            answerRefreshers(nil)
        }
    }

    /// Makes `new` the feed's record, once the commit is on disk.
    private func adopt(_ new: FeedRecord, with commit: Commit, then proceed: @escaping () -> Void) {
        guard !commit.isEmpty else {
            (record, hasUnsavedTimes) = (new, true)
            return proceed()
        }
        isStoring = true
        engine.ledger.submit(commit) { [self] in
            let old = record
            (record, isStoring, savedAt, hasUnsavedTimes) = (new, false, engine.world.scheduler.now, false)
            engine.feedDidStore(self, replacing: old)
            proceed()
            while !isStoring, !interruptions.isEmpty { interruptions.removeFirst()() }
        }
    }

    private func write(of record: FeedRecord) -> Write { .note(.feed, name: config.name, value: record.json.bytes) }

    // MARK: Interruptions

    /// Cancels the chain, makes a change once no commit is under way, and starts a new chain.
    private func interrupt(_ change: @escaping () -> Void = {}) {
        chain = nil
        guard !isStoring else { return interruptions.append { [self] in interrupt(change) } }
        refreshers = (refreshers.served + refreshers.queued, [])
        change()
        start()
    }

    private func edit(
        also writes: [Write] = [], done: @escaping () -> Void, _ change: @escaping (inout FeedRecord) -> Void
    ) {
        interrupt { [self] in
            var new = record
            change(&new)
            adopt(new, with: Commit(writes + [write(of: new)], needsFlush: true)) { [self] in
                start()
                done()
            }
        }
    }

    /// Polls now. A refresh that is under way is left to finish first, so that refreshes cannot starve each other.
    package func refresh(completion: @escaping RefreshCompletion) {
        if let failure = engine.ledger.failure { return completion(.store(failure)) }
        if let host, let refusal = engine.dispatcher.refusal(host: host, budget: config.budget) {
            return completion(.refused(refusal))
        }
        refreshers.queued.append(completion)
        if refreshers.served.isEmpty || config.isLongPoll { interrupt() }
    }

    package func setPaused(_ isPaused: Bool, done: @escaping () -> Void) { edit(done: done) { $0.isPaused = isPaused } }

    package func reset(done: @escaping () -> Void) {
        let notes = [NoteKind.memory, .reply].map { Write.note($0, name: config.name, value: nil) }
        edit(also: notes + [.dropAllVersions(feed: config.name)], done: done) { [self] record in
            record.forgetData()
            template = nil
            pacing.startOver()
        }
    }

    /// Also revives a feed that was stopped.
    func reconfigure(_ new: FeedConfig) {
        (wantedConfig, isStopped) = (new, false)
        interrupt { [self] in
            // Of several reloads that have waited for a commit, only the last counts.
            guard new === wantedConfig else { return }
            // A secret's new value is no new identity, but the old validators may belong to another resource.
            if new.url != config.url
                || (new.query + new.headers).map(\.value) != (config.query + config.headers).map(\.value)
            {
                (record.etag, record.lastModified) = (nil, nil)
            }
            if new.identity != config.identity { pacing.lastCall = nil }
            (config, template, pacing.host) = (new, nil, nil)
            record.adapt(to: new)
            // The edit may be what mends a failing feed.
            if !record.hasData || record.error != nil { pacing.startOver() }
        }
    }

    /// Plans again, unless a poll is under way. A held request may be dead after `networkChanged`, and is dropped.
    func replan(networkChanged: Bool) {
        let isOffline = networkChanged && record.error?.kind == .network
        if isOffline { pacing.retrySoon(engine) }
        if !pacing.isPolling || (networkChanged && config.isLongPoll) { interrupt() }
    }

    /// Cancels the feed for good, and returns what is left to store of it.
    func stop() -> Write? {
        (isStopped, chain) = (true, nil)
        failRefreshers(.removed)
        return hasUnsavedTimes && !isStoring ? write(of: record) : nil
    }

    func failRefreshers(_ error: RefreshError) {
        refreshers = ([], refreshers.served + refreshers.queued)
        answerRefreshers(error)
    }

    private func answerRefreshers(_ error: RefreshError?) {
        let served = refreshers.served
        refreshers.served = []
        for completion in served { completion(error) }
    }

    var host: Host? {
        if pacing.host == nil, let url = WebAddress(config.endpoint(at: nil).url) {
            pacing.host = engine.dispatcher.host(named: url.host)
        }
        return pacing.host
    }
}

extension Fetched {
    fileprivate var byteCount: Int {
        switch self {
        case .reply(let response): response.body.count
        case .pages(let reading, _): reading.data.byteCount
        case .failure, .withheld, .cutOff: 0
        }
    }
}
