import Platform

/// A scheduler for tests, whose time moves only when told to. A year passes as quickly as its work runs.
///
/// Work runs on the thread that moves the clock, in order of time and then of scheduling.
public final class VirtualScheduler: Scheduler {
    private struct State {
        var now = Instant(nanoseconds: 0)
        var timers = TimerQueue()
    }

    private let state = Locked(State())

    /// A scheduler whose clock reads zero.
    public init() {}

    public var now: Instant { state.withLock { $0.now } }

    /// How much work is waiting. A test can check that it is zero at the end, so that no timer is left behind.
    public var pendingCount: Int { state.withLock { $0.timers.count } }

    @preconcurrency @_disfavoredOverload
    public func schedule(_ action: @escaping @Sendable () -> Void) {
        schedule(at: now, action)
    }

    @preconcurrency @_disfavoredOverload @discardableResult
    public func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        let alarm = Alarm(deadline: max(instant, now).nanoseconds, action: action)
        state.withLock { $0.timers.insert(alarm) }
        return ArmedAlarm(scheduler: self, alarm: alarm)
    }

    /// Lets time pass, running each piece of work at its own moment. With no argument, runs what is due now.
    public func advance(by duration: Duration = .zero) {
        advance(to: now + duration)
    }

    /// Lets time pass until `instant`, running each piece of work at its own moment. The clock never goes back.
    public func advance(to instant: Instant) {
        while let alarm = nextAlarm(until: instant) {
            alarm.action()
        }
    }

    /// Acts like a suspend: all of the time passes first, and then the work that fell due runs late.
    public func jump(by duration: Duration) {
        state.withLock { $0.now = max($0.now, $0.now + duration) }
        advance()
    }

    private func nextAlarm(until limit: Instant) -> Alarm? {
        state.withLock { state in
            let alarm = state.timers.popDue(at: max(limit, state.now).nanoseconds)
            state.now = max(state.now, alarm.map { Instant(nanoseconds: $0.deadline) } ?? limit)
            return alarm
        }
    }

    private struct ArmedAlarm: Cancellable {
        weak var scheduler: VirtualScheduler?
        let alarm: Alarm

        func cancel() {
            scheduler?.state.withLock { $0.timers.remove(alarm) }
        }
    }
}
