import Platform

/// The real-time scheduler: one thread that sleeps in `epoll` until a timer or a socket needs it.
///
/// It needs no `RunLoop` and no help from the main thread. Work runs in order, so work that blocks delays the rest.
public final class EventLoop: Scheduler {
    /// The loop that publishers use unless given another. Its thread starts on first use.
    public static let shared: EventLoop = {
        do {
            let reactor = try Reactor()
            startThread(named: "polling") { reactor.run() }
            return EventLoop(reactor: reactor)
        } catch {
            // Like running out of memory: the process cannot open three descriptors, and no timer could ever fire.
            fatalError("Polling cannot start its event loop: \(error)")
        }
    }()

    let reactor: Reactor

    /// A scheduler on a reactor that the caller runs.
    package init(reactor: Reactor) {
        self.reactor = reactor
    }

    public var now: Instant { .realTime }

    @preconcurrency @_disfavoredOverload
    public func schedule(_ action: @escaping @Sendable () -> Void) {
        reactor.post(action)
    }

    @preconcurrency @_disfavoredOverload @discardableResult
    public func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        let alarm = Alarm(deadline: instant.nanoseconds, action: action)
        reactor.arm(alarm)
        return ArmedAlarm(reactor: reactor, alarm: alarm)
    }

    private struct ArmedAlarm: Cancellable {
        let reactor: Reactor
        let alarm: Alarm

        func cancel() {
            reactor.disarm(alarm)
        }
    }
}

extension Instant {
    /// The present moment on the real clock. Reading it does not start the event loop.
    package static var realTime: Instant { Instant(nanoseconds: Reactor.now) }
}
