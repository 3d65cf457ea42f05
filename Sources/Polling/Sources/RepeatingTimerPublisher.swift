/// Ticks on a schedule, for as long as there is demand.
///
/// Ticks that fall due with no demand, or during a stall or a suspend, become one. More demand does not restart the
/// timer, and with none it costs no wake-ups. Each subscriber has its own timer, and gets its ticks on the scheduler.
public struct RepeatingTimerPublisher: Publisher {
    public typealias Output = Void
    public typealias Failure = Never

    private enum Schedule {
        case every(nanoseconds: Int64)
        case custom(() -> Instant?)
    }

    private let schedule: Schedule
    private let scheduler: any Scheduler

    /// Ticks at each multiple of `interval` after subscription, so that lateness never adds up to drift.
    ///
    /// An interval of zero or less counts as one millisecond.
    public init(interval: Duration, scheduler: any Scheduler = EventLoop.shared) {
        let nanoseconds = Int64(clamping: interval.wholeNanoseconds)
        schedule = .every(nanoseconds: nanoseconds > 0 ? nanoseconds : 1_000_000)
        self.scheduler = scheduler
    }

    /// The same, with the interval in seconds.
    @_disfavoredOverload
    public init(interval: Double, scheduler: any Scheduler = EventLoop.shared) {
        self.init(interval: Duration(clampingSeconds: interval), scheduler: scheduler)
    }

    /// Ticks at moments of the caller's choosing.
    ///
    /// `nextTick` is asked whenever there is demand and no timer is armed, so it sees the effects of the last tick.
    /// Nil finishes the stream. A moment in the past fires soon, but never synchronously.
    @preconcurrency @_disfavoredOverload
    public init(scheduler: any Scheduler = EventLoop.shared, nextTick: @escaping @Sendable () -> Instant?) {
        self.init(confined: (), scheduler: scheduler, nextTick: nextTick)
    }

    /// See Confined.swift.
    package init(confined: Void = (), scheduler: any Scheduler = EventLoop.shared, nextTick: @escaping () -> Instant?) {
        schedule = .custom(nextTick)
        self.scheduler = scheduler
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Void, S.Failure == Never {
        let timer = Timer(self, to: Outlet(to: AnySubscriber(subscriber)))
        timer.outlet.pull { _ in timer.arm() }
    }

    private final class Timer {
        let outlet: Outlet<Void, Never>
        private let publisher: RepeatingTimerPublisher
        private let slot: Slot
        private let origin: Instant
        /// Needs no lock: the outlet pulls again only after the tick that set it.
        private var lastTick: Instant

        init(_ publisher: RepeatingTimerPublisher, to outlet: Outlet<Void, Never>) {
            self.outlet = outlet
            self.publisher = publisher
            slot = outlet.own(Slot())
            origin = publisher.scheduler.now
            lastTick = origin
        }

        func arm() {
            guard let due = nextTick() else { return outlet.finish(.finished) }
            slot.schedule(on: publisher.scheduler, at: due) { [self] in
                lastTick = Swift.max(due, publisher.scheduler.now)
                outlet.send(())
            }
        }

        private func nextTick() -> Instant? {
            switch publisher.schedule {
            case .custom(let next):
                return next()
            case .every(let interval):
                let elapsed = (lastTick - origin).wholeNanoseconds
                let due = Int128(origin.nanoseconds) + (elapsed / Int128(interval) + 1) * Int128(interval)
                return Instant(nanoseconds: Int64(clamping: due))
            }
        }
    }
}

// Unchecked: its closure is `@Sendable`, except in the daemon, which keeps it on one thread.
extension RepeatingTimerPublisher: @unchecked Sendable {}
