extension Publisher {
    /// Sends a value once `dueTime` has passed without a newer one.
    ///
    /// A value that is still waiting out its time when upstream ends is dropped. Of those that settle with no demand,
    /// the newest is kept.
    public func debounce(for dueTime: Duration, scheduler: some Scheduler) -> some Publisher<Output, Failure> {
        OutletPublisher<Output, Failure> { outlet in
            let timer = outlet.own(Slot())
            outlet.own(Inlet<Output, Failure>(demand: .unlimited)).connect(to: self) { value in
                timer.schedule(on: scheduler, at: scheduler.now + dueTime) {
                    _ = outlet.update { $0.sendReplacingSurplus(value) }
                }
            } onCompletion: { completion in
                timer.schedule(on: scheduler, at: scheduler.now) { outlet.finish(completion) }
            }
        }
    }

    /// Sends at most one value in each `interval`: the first at once, and then one of those that came meanwhile.
    ///
    /// The completion waits for the value in hand. Of those that fall due with no demand, the newest is kept.
    ///
    /// - Parameters:
    ///   - interval: The least time between values.
    ///   - scheduler: Where the values are sent.
    ///   - latest: Whether to send the last value of an interval, rather than the first.
    public func throttle(
        for interval: Duration, scheduler: some Scheduler, latest: Bool
    ) -> some Publisher<Output, Failure> {
        let throttled = OutletPublisher<Output, Failure> { outlet in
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

            outlet.own(Inlet<Output, Failure>(demand: .unlimited)).connect(to: self) { value in
                let (previous, due) = outlet.update { _ in
                    (exchange(&held, with: latest ? value : held ?? value), earliest)
                }
                guard previous == nil else { return }
                if due <= scheduler.now { release() } else { timer.schedule(on: scheduler, at: due, release) }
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
    public func timeout(
        _ interval: Duration, scheduler: some Scheduler, customError: (() -> Failure)? = nil
    ) -> some Publisher<Output, Failure> {
        let watched = OutletPublisher<Output, Failure> { outlet in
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
