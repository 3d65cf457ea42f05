import HTTP
import Polling
import Timekeeping

/// A diagnostic's weight, as a syslog priority.
package enum Severity: Int, Sendable {
    case error = 3
    case warning, notice, info
}

/// Does slow work off the loop, and hands the result back on it.
package protocol Worker: AnyObject {
    func run<Output>(_ work: @escaping () -> Output, then deliver: @escaping (Output) -> Void)
}

extension Worker {
    /// Work on a small document is cheaper than the hop to another thread, so it is done at once.
    package func run<Output>(bytes: Int, _ work: @escaping () -> Output, then deliver: @escaping (Output) -> Void) {
        if bytes <= 256 << 10 { deliver(work()) } else { run(work, then: deliver) }
    }
}

/// All that the engine knows of the world, so that a test can run it in virtual time.
///
/// The engine itself is not thread-safe: it lives on the scheduler's thread.
package final class Surroundings {
    package let scheduler: any Scheduler
    package let transport: any HTTPTransport
    /// Each has its own threads, so that a large comparison holds up neither commits nor readers.
    package let writing, comparing, reading: any Worker
    package let report: (Severity, String) -> Void
    private let wallClock: () -> Timestamp
    private let entropy: () -> UInt64

    package init(
        scheduler: any Scheduler, transport: any HTTPTransport, writing: any Worker, comparing: any Worker,
        reading: any Worker, wallClock: @escaping () -> Timestamp, entropy: @escaping () -> UInt64,
        report: @escaping (Severity, String) -> Void
    ) {
        self.scheduler = scheduler
        self.transport = transport
        self.writing = writing
        self.comparing = comparing
        self.reading = reading
        self.wallClock = wallClock
        self.entropy = entropy
        self.report = report
    }

    package var now: Timestamp { wallClock() }

    /// Waits are kept as instants, which a step of the wall clock leaves alone, and stored as timestamps.
    func instant(of time: Timestamp) -> Instant { scheduler.now + (time - now) }

    func timestamp(of instant: Instant) -> Timestamp { now + scheduler.now.duration(to: instant) }

    func delay(_ backoff: Backoff, afterFailures failures: Int) -> Duration {
        struct Generator: RandomNumberGenerator {
            let source: () -> UInt64
            func next() -> UInt64 { source() }
        }
        var generator = Generator(source: entropy)
        return backoff.delay(afterFailures: failures, using: &generator)
    }
}

extension Transfer: Cancellable {}
