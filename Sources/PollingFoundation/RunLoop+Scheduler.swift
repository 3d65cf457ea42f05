import Foundation
import Platform
import Polling

extension RunLoop: SchedulerProvider {
    /// A scheduler whose work runs when this loop does, in its default mode.
    public func scheduler(options: SchedulerOptions? = nil) -> any Scheduler {
        scheduler(in: .default)
    }

    func scheduler(in mode: Mode) -> any Scheduler {
        // Outside Apple's interface frameworks, the default mode is the only common one.
        let mode = mode == .common ? .default : mode
        // The main loop goes on with nothing in it.
        if self === RunLoop.main, mode == .default { return QueueScheduler { Inbox.main.add($0) } }
        return RunLoopScheduler(inbox: Inbox(of: self, mode: mode))
    }
}

/// Keeps its loop running while work waits, as a `Timer` would. The wait itself is elsewhere, on the library's clock.
private struct RunLoopScheduler: Scheduler {
    let inbox: Inbox

    var now: Instant { .realTime }

    @_disfavoredOverload
    func schedule(_ action: @escaping @Sendable () -> Void) {
        inbox.add(action)
    }

    @_disfavoredOverload
    func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        guard instant > now else { return enqueue(at: instant, action) }
        let letLoopEnd = inbox.keepLoopRunning()
        let work = enqueue(at: instant) {
            letLoopEnd()
            action()
        }
        return Wait(work: work, inbox: inbox, letLoopEnd: letLoopEnd)
    }

    private struct Wait: Cancellable {
        let work: any Cancellable
        let inbox: Inbox
        let letLoopEnd: @Sendable () -> Void

        func cancel() {
            work.cancel()
            inbox.add(letLoopEnd)
        }
    }
}

/// Work for a run loop, from any thread.
// @unchecked Sendable: adding a timer, which is all that it does to the loop, is safe from any thread.
private final class Inbox: @unchecked Sendable {
    private struct State {
        var actions: ArraySlice<@Sendable () -> Void> = []
        var isLoopCalled = false
    }

    static let main = Inbox(of: .main, mode: .default)

    private let loop: RunLoop
    private let mode: RunLoop.Mode
    private let state = Monitor(State())

    init(of loop: RunLoop, mode: RunLoop.Mode) {
        self.loop = loop
        self.mode = mode
    }

    func add(_ action: @escaping @Sendable () -> Void) {
        let wasLoopCalled = state.withLock {
            $0.actions.append(action)
            return exchange(&$0.isLoopCalled, with: true)
        }
        // Unlike `perform`, a timer wakes a loop that sleeps.
        if !wasLoopCalled { loop.add(Timer(timeInterval: 0, repeats: false) { [self] _ in runAll() }, forMode: mode) }
        // A program with an async `main`, or in `dispatchMain()`, serves the main queue and never the main run loop.
        if self === Self.main { DispatchQueue.main.async { [self] in runOne() } }
    }

    /// A loop with no timer in it returns at once, so this adds an idle one. Call the result on the loop to remove it.
    func keepLoopRunning() -> @Sendable () -> Void {
        // Only the loop's thread touches it once it has been added.
        nonisolated(unsafe) let idle = Timer(timeInterval: 86_400, repeats: true) { _ in }
        loop.add(idle, forMode: mode)
        return { idle.invalidate() }
    }

    private func runAll() {
        let count = state.withLock {
            $0.isLoopCalled = false
            return $0.actions.count
        }
        for _ in 0..<count { runOne() }
    }

    private func runOne() {
        let action = state.withLock { state in
            defer { if state.actions.isEmpty { state.actions = [] } }
            return state.actions.popFirst()
        }
        action?()
    }
}
