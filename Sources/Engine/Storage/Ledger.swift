import Polling
import Store

/// Takes commits to the disk in order. Those that arrive while one write is under way share the next, and its flush.
///
/// A write that fails is tried again until it succeeds. Each feed waits for its commit, so a full disk stops the
/// polling and loses nothing.
package final class Ledger {
    private typealias Entry = (commit: Commit, done: (() -> Void)?)

    private struct Receipt {
        var events: [Event]
        var span: EventSpan
        var isPruned = true
        var warning: String?
    }

    private static let maxGatheringTurns = 10
    private static let retryDelay = Duration.seconds(2)

    /// Why writing fails, while it does.
    package private(set) var failure: StoreError?
    package var limits: StoreLimits
    var onWrite: ([Event], EventSpan) -> Void = { _, _ in }
    var onFailure: (StoreError) -> Void = { _ in }

    private let writer: StoreWriter
    private let world: Surroundings
    private var queue: [Entry] = []
    private var unhurried: [String: Write] = [:]
    private var unhurriedTimer: (any Cancellable)?
    private var expiryTimer: (any Cancellable)?
    private var isWriting = false

    init(writer: StoreWriter, limits: StoreLimits, world: Surroundings) {
        self.writer = writer
        self.limits = limits
        self.world = world
    }

    /// Calls `done` once the commit is stored, and never before returning.
    package func submit(_ commit: Commit, done: (() -> Void)? = nil) {
        queue.append((commit, done))
        writeSoon()
    }

    /// Adds the write to the next commit, or makes one within a second. A later write for `key` replaces it.
    func submitUnhurried(_ write: Write, key: String) {
        unhurried[key] = write
        guard unhurriedTimer == nil else { return }
        unhurriedTimer = world.scheduler.schedule(at: world.scheduler.now + .seconds(1)) { [self] in
            unhurriedTimer = nil
            if !unhurried.isEmpty { writeSoon() }
        }
    }

    func withdrawUnhurried(key: String) { unhurried[key] = nil }

    /// Writes what is left, and leaves the store as one file.
    func close(done: @escaping () -> Void) {
        submit(Commit()) { [self] in
            expiryTimer?.cancel()
            world.writing.run({ [writer] in try? writer.checkpoint() }, then: { _ in done() })
        }
    }

    private func writeSoon() {
        guard !isWriting else { return }
        isWriting = true
        world.scheduler.schedule { [self] in gather(had: 0, turns: 0) }
    }

    /// While commits are pouring in, a short wait lets more of them share the flush. A lone one never waits.
    private func gather(had earlier: Int, turns: Int) {
        let count = queue.count
        guard count - earlier > 1, turns < Self.maxGatheringTurns else { return write() }
        _ = world.scheduler.schedule(at: world.scheduler.now + .milliseconds(1)) { [self] in
            gather(had: count, turns: turns + 1)
        }
    }

    private func write() {
        let batch = (unhurried.isEmpty ? [] : [(Commit(Array(unhurried.values)), nil)]) + queue
        (queue, unhurried) = ([], [:])
        let (commits, limits, now) = (batch.map(\.commit), limits, world.now)
        world.writing.run { [writer] () -> Result<Receipt, StoreError> in
            var receipt: Receipt
            do throws(StoreError) {
                try writer.apply(limits)
                receipt = Receipt(events: try writer.write(commits), span: writer.span)
            } catch {
                try? writer.checkpoint()
                return .failure(error)
            }
            do throws(StoreError) {
                (receipt.isPruned, receipt.warning) = try writer.prune(at: now)
                receipt.span = writer.span
            } catch {
                receipt.warning = "cannot prune the store: \(error)"
            }
            return .success(receipt)
        } then: { [self] result in
            switch result {
            case .success(let receipt): finish(batch, with: receipt)
            case .failure(let error): retry(batch, after: error)
            }
        }
    }

    private func finish(_ batch: [Entry], with receipt: Receipt) {
        if failure != nil { world.report(.notice, "the store can be written again; polling resumes") }
        failure = nil
        if let warning = receipt.warning { world.report(.warning, warning) }
        if !receipt.events.isEmpty { planExpiry() }
        onWrite(receipt.events, receipt.span)
        for entry in batch { entry.done?() }
        isWriting = false
        if !queue.isEmpty || !receipt.isPruned || (!unhurried.isEmpty && unhurriedTimer == nil) { writeSoon() }
    }

    /// Pruning follows writes. Should they stop, this one comes when the newest events are past their retention.
    private func planExpiry() {
        expiryTimer?.cancel()
        expiryTimer = world.scheduler.schedule(at: world.scheduler.now + limits.retention * 1.2 + .seconds(1)) {
            [self] in writeSoon()
        }
    }

    private func retry(_ batch: [Entry], after error: StoreError) {
        if failure != error { world.report(.error, "\(error). Polling waits, and resumes by itself; nothing is lost") }
        failure = error
        queue = batch + queue
        onFailure(error)
        _ = world.scheduler.schedule(at: world.scheduler.now + Self.retryDelay) { [self] in write() }
    }
}
