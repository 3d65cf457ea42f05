extension LongPollingPublisher {
    /// The polling loop itself, over any transport: wait until the next start, poll, deliver, and repeat on demand.
    ///
    /// It cannot fail, so a poll that can makes its failure part of `Output`. Polls never overlap, and none starts
    /// without demand for its result.
    public struct Results: Publisher {
        public typealias Failure = Never

        @usableFromInline let scheduler: any Scheduler
        @usableFromInline let nextStart: () -> Instant?
        @usableFromInline let poll: (@escaping (Output) -> Void) -> (any Cancellable)?

        /// - Parameters:
        ///   - scheduler: Where polls start.
        ///   - nextStart: When the next poll is due, asked once the last result has been delivered and there is demand
        ///     for another. Nil finishes the stream.
        ///   - poll: Starts one poll, and calls `done` once with its result, from any thread. What it returns is
        ///     cancelled if the subscription is cancelled first.
        @preconcurrency @_disfavoredOverload
        public init(
            scheduler: any Scheduler = EventLoop.shared, nextStart: @escaping @Sendable () -> Instant?,
            poll: @escaping @Sendable (_ done: @escaping (Output) -> Void) -> (any Cancellable)?
        ) {
            self.init(confined: (), scheduler: scheduler, nextStart: nextStart, poll: poll)
        }

        /// See Confined.swift.
        package init(
            confined: Void = (), scheduler: any Scheduler = EventLoop.shared, nextStart: @escaping () -> Instant?,
            poll: @escaping (_ done: @escaping (Output) -> Void) -> (any Cancellable)?
        ) {
            self.scheduler = scheduler
            self.nextStart = nextStart
            self.poll = poll
        }

        @inlinable
        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Never {
            Loop(self, to: Outlet(to: AnySubscriber(subscriber))).start()
        }

        /// A timer and an `asyncMap` in one, at half of their memory: the wait and the poll take turns in one slot.
        @usableFromInline
        final class Loop {
            @usableFromInline let settings: Results
            @usableFromInline let outlet: Outlet<Output, Never>
            @usableFromInline let slot: Slot

            @usableFromInline
            init(_ settings: Results, to outlet: Outlet<Output, Never>) {
                self.settings = settings
                self.outlet = outlet
                slot = outlet.own(Slot())
            }

            @inlinable
            func start() {
                outlet.pull { [self] _ in
                    guard let due = settings.nextStart() else { return outlet.finish(.finished) }
                    slot.schedule(on: settings.scheduler, at: due) { [self] in poll() }
                }
            }

            @inlinable
            func poll() {
                slot.run { ticket in
                    settings.poll { [outlet] result in
                        if ticket.redeem() { outlet.send(result) }
                    }
                }
            }
        }
    }
}

// Unchecked: its closures are `@Sendable`, except in the daemon, which keeps it on one thread.
extension LongPollingPublisher.Results: @unchecked Sendable {}
