import API
import Config
import Documents
import Engine
import Notifying
import Platform
import Polling
import Store

/// Decides whether this daemon is the active one on a shared store, and tells its `Team` when that changes.
///
/// As a standby it follows what the active one writes, and claims the lease when that has run out. While active it
/// renews the lease, and steps down as soon as another daemon may have it.
final class Contender {
    /// What a new term begins with.
    struct Term: Sendable {
        let store: PostgresStore
        let state: StoreNews
        let places: Sinks.StoredPlaces
    }

    /// The rest of the daemon.
    protocol Team: AnyObject {
        var configuration: Configuration { get }
        func show(_ news: StoreNews)
        func takeOver(_ term: Term)
        func standBy()
        func standingDidChange()
    }

    private enum State {
        case standingBy
        case active(PostgresStore, expiry: any Cancellable)
        case stopped
    }

    private enum Outcome: Sendable {
        case looked(PostgresLease.Look)
        case won(Term, claimedAt: ContinuousClock.Instant)
    }

    /// The notes that the engine and the sources keep in memory.
    private static let kinds: [NoteKind] = [.feed, .host, .budget, .call]
    /// Lets a busy daemon's writes gather between two looks.
    private static let restAfterLook = Duration.milliseconds(50)
    private static let restAfterFailure = Duration.milliseconds(500)

    let store: AsyncStore
    private let lease: PostgresLease
    private let name: String
    private let length: Duration
    private let environment: Environment
    private let worker: any Worker
    private weak var team: (any Team)?
    private var state = State.standingBy
    /// Counts the changes of state, so that what was begun before one is dropped.
    private var phase = 0
    private var position: PostgresLease.Position?
    private var needsWholeLook = false
    private var activeName: String? {
        didSet { if activeName != oldValue { team?.standingDidChange() } }
    }
    /// A digest of this daemon's feeds, and of its sinks' names.
    private var feeds = ""
    /// The active daemon's digest, if a warning has been given of it.
    private var warnedOfFeeds: String?

    /// Blocks while it connects. It throws what waiting would not mend, such as a wrong password.
    init(url: Secret, configuration: Configuration, environment: Environment, reactor: Reactor) throws(StoreError) {
        name = configuration.daemon.nameOrHost
        length = configuration.daemon.lease
        lease = PostgresLease(address: try PostgresAddress(url: url.reveal()), name: name, length: length)
        store = AsyncStore(standingByOn: lease.store, limits: configuration.storeLimits, environment: environment)
        self.environment = environment
        worker = ThreadWorker("lease", reactor: reactor)
        do throws(StoreError) {
            try lease.open()
        } catch {
            guard error.kind == .away else { throw error }
            note(error)
        }
    }

    var standing: Standing { Standing(isActive: !store.isStandingBy, name: name, activeName: activeName) }

    private var scheduler: any Scheduler { environment.scheduler }

    /// Blocks for the first attempt, so that the daemon has its role by the time that it says it is ready.
    func start(with team: any Team) {
        self.team = team
        configurationDidChange()
        store.onDeposed = { [unowned self] in stepDown(because: $0.description) }
        guard store.failure == nil else { return contend(after: Self.restAfterFailure) }
        handle(Self.attempt(lease, waiting: .zero, since: nil, feeds: feeds))
    }

    func configurationDidChange() {
        guard let configuration = team?.configuration else { return }
        var lines = configuration.feeds.map { "\($0.name) \($0.identity) \($0.rulesDigest)" }
        lines += configuration.sinks.map(\.name)
        feeds = Digest(of: lines.sorted().joined(separator: "\n")).description
        needsWholeLook = true
    }

    /// The role stays as it is. Closing the store is what hands the lease over.
    func stop() { move(to: .stopped) }

    private func move(to new: State) {
        if case .active(_, let expiry) = state { expiry.cancel() }
        state = new
        phase += 1
    }

    /// Does `work` on the lease's thread after a rest, unless the state has changed before it is done.
    private func run<Output: Sendable>(
        after rest: Duration, _ work: @escaping () -> @Sendable () -> Output, then deliver: @escaping (Output) -> Void
    ) {
        scheduler.schedule(at: scheduler.now + rest) { [self, begunIn = phase] in
            guard phase == begunIn else { return }
            worker.run(work()) { [self] output in
                if phase == begunIn { deliver(output) }
            }
        }
    }

    // MARK: As a standby

    private func contend(after rest: Duration, waiting wait: Duration = .zero) {
        run(after: rest) { [self] in
            let known = needsWholeLook ? nil : position
            needsWholeLook = false
            return { [lease, feeds] in Self.attempt(lease, waiting: wait, since: known, feeds: feeds) }
        } then: { [self] in
            handle($0)
        }
    }

    private static func attempt(
        _ lease: PostgresLease, waiting wait: Duration, since position: PostgresLease.Position?, feeds: String
    ) -> Result<Outcome, StoreError> {
        do throws(StoreError) {
            if wait > .zero { try lease.waitForNews(atMost: wait) }
            let look = try lease.look(at: kinds, since: position)
            let claimedAt = ContinuousClock.now
            guard look.holder == nil, let store = try lease.claim(feeds: feeds) else { return .success(.looked(look)) }
            let term = try lease.read { reader throws(StoreError) in
                Term(
                    store: store, state: try StoreNews(storeID: store.id, kinds: kinds, reader: reader),
                    places: try Sinks.StoredPlaces(reader: reader))
            }
            return .success(.won(term, claimedAt: claimedAt))
        } catch {
            return .failure(error)
        }
    }

    private func handle(_ result: Result<Outcome, StoreError>) {
        switch result {
        case .failure(let error):
            note(error)
            position = nil
            contend(after: Self.restAfterFailure)
        case .success(.looked(let look)):
            noteRecovery()
            position = look.position
            team?.show(look.news)
            if let holder = look.holder { follow(holder) }
            contend(after: Self.restAfterLook, waiting: (look.holder?.timeLeft ?? .zero) - Self.restAfterLook)
        case .success(.won(let term, let claimedAt)):
            noteRecovery()
            begin(term, timeLeft: length - (ContinuousClock.now - claimedAt))
        }
    }

    private func follow(_ holder: PostgresLease.Holder) {
        if activeName != holder.name { environment.report(.notice, "\(name) stands by; \(holder.name) is active") }
        activeName = holder.name
        let differing = holder.feeds == feeds ? nil : holder.feeds
        if differing != nil, differing != warnedOfFeeds {
            environment.report(
                .warning,
                "the feeds or sinks of \(name) differ from those of \(holder.name), so a takeover would change them. "
                    + "Give both the same config, and reload")
        }
        warnedOfFeeds = differing
    }

    private func note(_ error: StoreError) {
        if store.failure != error {
            environment.report(.error, "\(error). Until that is mended, \(name) polls nothing; nothing is lost")
        }
        store.noteWhileStandingBy(failure: error)
        activeName = nil
    }

    private func noteRecovery() {
        if store.failure != nil { environment.report(.notice, "the database can be used again") }
        store.noteWhileStandingBy(failure: nil)
    }

    // MARK: As the active daemon

    private func begin(_ term: Term, timeLeft: Duration) {
        guard timeLeft > .zero else {
            environment.report(
                .warning, "the lease ran out while the state was being read; daemon.lease may be too short")
            return contend(after: Self.restAfterFailure)
        }
        position = nil
        hold(term.store, until: scheduler.now + timeLeft)
        environment.report(.notice, "\(name) is active")
        team?.takeOver(term)
        activeName = name
    }

    /// `end` counts from before the database was asked, so it comes before the end that other daemons see.
    private func hold(_ term: PostgresStore, until end: Instant) {
        let expiry = scheduler.schedule(at: end) { [self] in stepDown(because: "its lease has run out") }
        move(to: .active(term, expiry: expiry))
        renew(term, after: scheduler.now.duration(to: end) - length * 2 / 3)
    }

    private func renew(_ term: PostgresStore, after rest: Duration) {
        var askedAt = scheduler.now
        run(after: max(rest, .zero)) { [self] in
            askedAt = scheduler.now
            return { [lease, feeds] in Result { () throws(StoreError) in try lease.renew(feeds: feeds) } }
        } then: { [self] (result: Result<Bool, StoreError>) in
            // A quiet daemon would otherwise find that out only from its next write, and lose that.
            if term.hasLostWriter { return stepDown(because: "its connection to the database was closed") }
            switch result {
            case .success(true): hold(term, until: askedAt + length)
            case .success(false): stepDown(because: "another daemon has taken over")
            case .failure: renew(term, after: min(length / 10, Self.restAfterFailure))
            }
        }
    }

    private func stepDown(because cause: String) {
        guard case .active(let term, _) = state else { return }
        move(to: .standingBy)
        term.abandon()
        environment.report(.warning, "\(name) is no longer active: \(cause)")
        team?.standBy()
        activeName = nil
        contend(after: Self.restAfterFailure)
    }
}
