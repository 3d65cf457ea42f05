import Foundation
import Platform
import Polling

enum Fault: Error { case first, second }

/// SplitMix64, so that a failing run can be repeated from its seed.
struct SeededGenerator: RandomNumberGenerator {
    var seed: UInt64

    mutating func next() -> UInt64 {
        seed &+= 0x9E37_79B9_7F4A_7C15
        let mixed = (seed ^ (seed >> 30)) &* 0xBF58_476D_1CE4_E5B9
        let remixed = (mixed ^ (mixed >> 27)) &* 0x94D0_49BB_1331_11EB
        return remixed ^ (remixed >> 31)
    }

    mutating func pick(_ range: Range<Int>) -> Int { Int.random(in: range, using: &self) }
}

let repository = URL(filePath: #filePath).appending(path: "../../../..").standardized

extension VirtualScheduler {
    var seconds: Double { Double(now.nanoseconds) / 1e9 }

    func advance(toSecond second: Double) {
        advance(to: Instant(nanoseconds: 0) + .seconds(second))
    }
}

extension Publisher {
    /// Each value as `value@second`, so that a timing test reads as a timeline.
    func stamped(by clock: VirtualScheduler) -> some Publisher<String, Failure> {
        map { "\($0)@\(Int(clock.seconds))" }
    }
}

extension EventLoop {
    /// Returns once the loop has dealt with all that was ready when this was called.
    func settle() {
        for _ in 0..<2 {
            let done = DispatchSemaphore(value: 0)
            schedule { done.signal() }
            done.wait()
        }
    }
}

/// Raises a signal on this thread, which as a Dispatch worker has them all blocked, and lets it be published.
func raiseAndSettle(_ signal: Int32) {
    var (wanted, previous) = (sigset_t(), sigset_t())
    sigaddset(&wanted, signal)
    pthread_sigmask(SIG_UNBLOCK, &wanted, &previous)
    raise(signal)
    pthread_sigmask(SIG_SETMASK, &previous, nil)
    EventLoop.shared.settle()
}

/// Runs each job on a thread of its own, all starting together, and waits for them.
func inParallel(_ jobs: [@Sendable () -> Void]) {
    let (start, running) = (DispatchSemaphore(value: 0), DispatchGroup())
    for job in jobs {
        running.enter()
        Thread.detachNewThread {
            start.wait()
            job()
            running.leave()
        }
    }
    for _ in jobs { start.signal() }
    running.wait()
}

/// A variable that `@Sendable` closures can share.
final class Shared<Value: Sendable>: Sendable {
    private let stored: Monitor<Value>

    init(_ value: Value) {
        stored = Monitor(value)
    }

    var value: Value { stored.withLock { $0 } }

    @discardableResult
    func update<Result: Sendable>(_ change: (inout Value) -> Result) -> Result {
        stored.withLock { change(&$0) }
    }

    func append<Element>(_ element: Element) where Value == [Element] {
        update { $0.append(element) }
    }
}

struct Transcript: TextOutputStream {
    let lines = Shared<[String]>([])

    func write(_ text: String) {
        lines.append(text)
    }
}

/// Runs a test that blocks until some task has run. On the shared pool, a few such tests would leave no thread for it.
func offThePool(_ body: @Sendable () async throws -> Void) async throws {
    final class OwnThread: TaskExecutor {
        func enqueue(_ job: UnownedJob) {
            Thread.detachNewThread { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
        }
    }
    try await withTaskExecutorPreference(OwnThread(), operation: body)
}
