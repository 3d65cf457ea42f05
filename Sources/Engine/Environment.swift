import Feeds
import Platform
import Polling
import Synchronization
import Timekeeping

/// A diagnostic's weight, as a syslog priority.
package enum Severity: Int, Sendable {
    case error = 3
    case warning, notice, info
}

/// The clocks, threads and log that the daemon's parts run on. A test replaces them, to run in virtual time.
///
/// Whatever holds one of these lives on the scheduler's thread, and takes no locks.
package final class Environment {
    /// Each has its own threads, so that no kind of work waits for another.
    package struct Workers {
        /// Runs its jobs in order.
        let writing: any Worker
        /// Reads and compares replies that cost too much for the loop, but not a great deal.
        let quickComparing: any Worker
        /// Reads and compares the most costly replies.
        let comparing: any Worker
        /// Reads of the store that are known to be small.
        let quickReading: any Worker
        /// Reads of one large document, which a poll may be waiting for.
        let slowReading: any Worker
        /// Reads of old events and of past snapshots, whose size is not known.
        let scanning: any Worker
        /// Reads of history, which can take seconds.
        let history: any Worker
        /// Whatever a source has to wait for off the loop, such as a file.
        let fetching: any Worker

        package init(
            writing: any Worker, quickComparing: any Worker, comparing: any Worker, quickReading: any Worker,
            slowReading: any Worker, scanning: any Worker, history: any Worker, fetching: any Worker
        ) {
            self.writing = writing
            self.quickComparing = quickComparing
            self.comparing = comparing
            self.quickReading = quickReading
            self.slowReading = slowReading
            self.scanning = scanning
            self.history = history
            self.fetching = fetching
        }
    }

    /// Work on up to this many bytes of documents is over in a few milliseconds.
    static let smallDocument = Cost.largestSmall

    package let scheduler: any Scheduler
    package let report: (Severity, String) -> Void
    package let backlog: Backlog
    let workers: Workers
    private let wallClock: () -> Timestamp
    private let entropy: () -> UInt64

    package init(
        scheduler: any Scheduler, workers: Workers, wallClock: @escaping () -> Timestamp,
        entropy: @escaping () -> UInt64, report: @escaping (Severity, String) -> Void
    ) {
        self.scheduler = scheduler
        self.workers = workers
        self.wallClock = wallClock
        self.entropy = entropy
        self.report = report
        backlog = Backlog(scheduler: scheduler)
    }

    package var now: Timestamp { wallClock() }

    /// Waits are kept as instants, which a step of the wall clock leaves alone, and stored as timestamps.
    package func instant(of time: Timestamp) -> Instant { scheduler.now + (time - now) }

    package func timestamp(of instant: Instant) -> Timestamp { now + scheduler.now.duration(to: instant) }

    /// Does work once `share` covers its cost. Small work is cheaper than a change of thread, so it is done at once, and
    /// `deliver` is called before this returns. The share lasts until `deliver` has returned.
    package func compute<Output: Sendable>(
        _ cost: Cost, in share: Backlog.Share, _ work: @escaping @Sendable () -> Output,
        then deliver: @escaping (Output) -> Void
    ) {
        guard let worker = worker(for: cost) else { return withExtendedLifetime(share) { deliver(work()) } }
        share.cover(cost) {
            worker.run(work) { output in withExtendedLifetime(share) { deliver(output) } }
        }
    }

    /// Nil if the loop does such work itself.
    func worker(for cost: Cost) -> (any Worker)? {
        switch cost.size {
        case .small: nil
        case .medium: workers.quickComparing
        case .large: workers.comparing
        }
    }

    /// Does a source's blocking work on another thread. Cancelling drops the result, and lets the work run out.
    package func runBlocking<Output: Sendable>(
        _ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void
    ) -> any Cancellable {
        let pending = PendingResult()
        workers.fetching.run(work) { output in
            if !pending.isCancelled.withLock({ $0 }) { deliver(output) }
        }
        return pending
    }

    private final class PendingResult: Cancellable, Sendable {
        let isCancelled = Mutex(false)

        func cancel() { isCancelled.withLock { $0 = true } }
    }

    func delay(_ backoff: Backoff, afterFailures failures: Int) -> Duration {
        struct Generator: RandomNumberGenerator {
            let source: () -> UInt64
            func next() -> UInt64 { source() }
        }
        var generator = Generator(source: entropy)
        return backoff.delay(afterFailures: failures, using: &generator)
    }
}
