import Platform
import Polling
import Store

/// Takes commits to the disk in order. Those that arrive while one write is under way share the next, and its flush.
///
/// A write that fails is tried again until it succeeds. Each feed waits for its commit, so a full disk stops the
/// polling and loses nothing. On a shared store that may have passed to another daemon, it is never tried again.
final class CommitQueue {
    private struct Entry {
        let commit: Commit
        var done: (() -> Void)?
    }

    private static let maxGatheringTurns = 10
    private static let retryDelay = Duration.seconds(2)

    /// Why writing fails, while it does.
    var failure: StoreError?
    var bytesOnDisk: Int
    /// While it is, every commit is dropped, and its `done` is never called.
    private(set) var isStandingBy = false
    /// Counts the changes of role, so that what was begun before one can be dropped.
    private(set) var term = 0
    var limits: StoreLimits {
        didSet {
            guard limits != oldValue else { return }
            planExpiry()
            writeSoon()
        }
    }
    var onWrite: ([Event], EventSpan) -> Void = { _, _ in }
    var onFailure: (StoreError) -> Void = { _ in }
    var onDeposed: (StoreError) -> Void = { _ in }

    private var store: any Store
    private let environment: Environment
    private var clock: RetentionClock
    private var queue: [Entry] = []
    private var deferred: [String: Write] = [:]
    private var deferredTimer: (any Cancellable)?
    private var expiryTimer: (any Cancellable)?
    private var isWriting = false

    init(store: any Store, limits: StoreLimits, environment: Environment) {
        self.store = store
        self.limits = limits
        self.environment = environment
        bytesOnDisk = store.bytesOnDisk
        clock = RetentionClock(environment: environment)
    }

    private var scheduler: any Scheduler { environment.scheduler }

    /// Calls `done` once the commit is stored, and never before returning.
    func submit(_ commit: Commit, done: (() -> Void)? = nil) {
        guard !isStandingBy else { return }
        queue.append(Entry(commit: commit, done: done))
        writeSoon()
    }

    /// Adds the write to the next commit, or makes one within a second. A later write for `key` replaces it.
    func submitDeferred(_ write: Write, key: String) {
        guard !isStandingBy else { return }
        deferred[key] = write
        guard deferredTimer == nil else { return }
        deferredTimer = scheduler.schedule(at: scheduler.now + .seconds(1)) { [self] in
            deferredTimer = nil
            if !deferred.isEmpty { writeSoon() }
        }
    }

    func cancelDeferred(key: String) { deferred[key] = nil }

    /// Drops all that is waiting to be written.
    func standBy() {
        isStandingBy = true
        term += 1
        queue = []
        deferred = [:]
        isWriting = false
        failure = nil
    }

    func takeOver(writingTo store: any Store) {
        isStandingBy = false
        term += 1
        self.store = store
    }

    /// Writes what is left, and closes the store.
    func close(done: @escaping () -> Void) {
        submit(Commit()) { [self] in
            expiryTimer?.cancel()
            environment.workers.writing.run({ [store] in store.close() }, then: done)
        }
    }

    private func writeSoon() {
        guard !isWriting, !isStandingBy else { return }
        isWriting = true
        scheduler.schedule(inThisTerm { [self] in gather(earlierCount: 0, turns: 0) })
    }

    /// While commits are pouring in, a short wait lets more of them share the flush. A lone one never waits.
    private func gather(earlierCount: Int, turns: Int) {
        let count = queue.count
        guard count - earlierCount > 1, turns < Self.maxGatheringTurns else { return write() }
        let gatherMore = inThisTerm { [self] in gather(earlierCount: count, turns: turns + 1) }
        scheduler.schedule(at: scheduler.now + .milliseconds(1), gatherMore)
    }

    private func inThisTerm(_ action: @escaping () -> Void) -> () -> Void {
        { [self, begunIn = term] in
            if term == begunIn { action() }
        }
    }

    private func write() {
        let batch = takeBatch()
        let commits = batch.map(\.commit)
        let now = clock.read(retention: limits.retention)
        environment.workers.writing.run { [store, limits] in
            Result { () throws(StoreError) in try store.write(commits, within: limits, at: now) }
        } then: { [self, begunIn = term] result in
            guard term == begunIn else { return }
            switch result {
            case .success(let receipt): finish(batch, with: receipt)
            case .failure(let error) where error.kind == .deposed: onDeposed(error)
            case .failure(let error): retry(batch, after: error)
            }
        }
    }

    private func takeBatch() -> [Entry] {
        var batch = queue
        queue = []
        if !deferred.isEmpty {
            batch.insert(Entry(commit: Commit(Array(deferred.values))), at: 0)
            deferred = [:]
        }
        return batch
    }

    private func finish(_ batch: [Entry], with receipt: Receipt) {
        if failure != nil { environment.report(.notice, "the store can be written again; polling resumes") }
        failure = nil
        bytesOnDisk = receipt.bytesOnDisk
        for warning in receipt.warnings { environment.report(.warning, warning) }
        if batch.contains(where: { !$0.commit.events.isEmpty }) { planExpiry() }
        onWrite(receipt.events, receipt.span)
        for entry in batch { entry.done?() }
        isWriting = false
        let isDeferredDue = !deferred.isEmpty && deferredTimer == nil
        if !queue.isEmpty || receipt.isPruning || isDeferredDue { writeSoon() }
    }

    /// Pruning follows writes. Should they stop, this one comes when what is newest is past its retention.
    private func planExpiry() {
        expiryTimer?.cancel()
        let expiry = scheduler.now + limits.retention * 1.2 + .seconds(1)
        expiryTimer = scheduler.schedule(at: expiry) { [self] in writeSoon() }
    }

    private static func outlook(after error: StoreError) -> String {
        switch error.kind {
        case .diskFull:
            "Polling waits, and resumes by itself; nothing is lost. Free some space, or lower max_store and reload"
        case .gone: "Until then polling waits, and nothing is stored"
        case .away, .deposed, .other: "Polling waits, and resumes by itself; nothing is lost"
        }
    }

    private func retry(_ batch: [Entry], after error: StoreError) {
        if failure != error { environment.report(.error, "\(error). \(Self.outlook(after: error))") }
        failure = error
        queue = batch + queue
        onFailure(error)
        scheduler.schedule(at: scheduler.now + Self.retryDelay, inThisTerm { [self] in write() })
    }
}
