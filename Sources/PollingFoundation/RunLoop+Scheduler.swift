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
        let inbox = self === RunLoop.main && mode == .default ? Inbox.main : Inbox(of: self, mode: mode)
        return QueueScheduler { inbox.add($0) }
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
