extension Publisher {
    /// Sends a value once `dueTime` has passed without a newer one.
    ///
    /// A value that is still waiting out its time when upstream ends is dropped. Of those that settle with no demand,
    /// the newest is kept. Delivers on `scheduler`.
    @inlinable
    public func debounce(
        for dueTime: Duration, scheduler: some SchedulerProvider, options: SchedulerOptions? = nil
    ) -> AnyPublisher<Output, Failure> {
        let scheduler = scheduler.scheduler(options: options)
        let settled = AnyPublisher<Output, Failure>.withOutlet { outlet in
            let timer = outlet.own(Slot())
            outlet.own(Inlet(demand: .unlimited)).connect(to: self) { value in
                timer.schedule(on: scheduler, at: scheduler.now + dueTime) {
                    _ = outlet.update { $0.sendReplacingSurplus(value) }
                }
            } onCompletion: { completion in
                timer.schedule(on: scheduler, at: scheduler.now) { outlet.finish(completion) }
            }
        }
        // A value that waited for demand leaves on the thread that demands it.
        return settled.receive(on: scheduler)
    }

    /// Sends at most one value in each `interval`, chosen from those that have come since the last.
    ///
    /// After a quiet interval it sends as soon as the scheduler gets to it, so a burst of values gives one.
    /// The completion waits for the value in hand. Of those that fall due with no demand, the newest is kept.
    ///
    /// - Parameters:
    ///   - interval: The least time between values.
    ///   - scheduler: Where the values are sent.
    ///   - latest: Whether to send the last value of an interval, rather than the first.
    @inlinable
    public func throttle(
        for interval: Duration, scheduler: some SchedulerProvider, latest: Bool
    ) -> AnyPublisher<Output, Failure> {
        let scheduler = scheduler.scheduler(options: nil)
        let throttled = AnyPublisher<Output, Failure>.withOutlet { outlet in
            let timer = outlet.own(Slot())
            // All are guarded by the outlet's lock.
            var held: Output?
            var heldCompletion: Subscribers.Completion<Failure>?
            var earliest = scheduler.now

            func release() {
                let now = scheduler.now
                outlet.update { flow -> Output? in
                    earliest = now + interval
                    let displaced = held.take().flatMap { flow.sendReplacingSurplus($0) }
                    if let heldCompletion { flow.finish(heldCompletion) }
                    return displaced
                }
            }

            outlet.own(Inlet(demand: .unlimited)).connect(to: self) { value in
                let (previous, due) = outlet.update { _ in
                    (exchange(&held, with: latest ? value : held ?? value), earliest)
                }
                if previous == nil { timer.schedule(on: scheduler, at: Swift.max(due, scheduler.now), release) }
            } onCompletion: { completion in
                outlet.update { flow in
                    if held == nil { flow.finish(completion) } else { heldCompletion = completion }
                }
            }
        }
        return throttled.receive(on: scheduler)
    }

    /// Cancels upstream if it sends nothing for `interval`, and fails with `customError`, or finishes if there is none.
    ///
    /// The time counts from subscription and from each value, with or without demand. Delivers on `scheduler`.
    @preconcurrency
    public func timeout(
        _ interval: Duration, scheduler: some SchedulerProvider, options: SchedulerOptions? = nil,
        customError: (@Sendable () -> Failure)? = nil
    ) -> AnyPublisher<Output, Failure> {
        let scheduler = scheduler.scheduler(options: options)
        let watched = AnyPublisher<Output, Failure>.withOutlet { outlet in
            let timer = outlet.own(Slot())
            func restart() {
                timer.schedule(on: scheduler, at: scheduler.now + interval) {
                    outlet.finish(customError.map { .failure($0()) } ?? .finished)
                }
            }
            restart()
            outlet.forwardingInlet().connect(to: self) { value in
                restart()
                outlet.send(value)
            } onCompletion: { completion in
                outlet.finish(completion)
            }
        }
        return watched.receive(on: scheduler)
    }
}
