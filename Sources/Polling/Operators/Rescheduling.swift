extension Publisher {
    /// Delivers values and the completion on `scheduler`, in order even if that is a concurrent queue.
    ///
    /// Each is handed to the scheduler as it comes, so on a serial queue it is ahead of work that is added later.
    @inlinable
    public func receive(
        on scheduler: some SchedulerProvider, options: SchedulerOptions? = nil
    ) -> AnyPublisher<Output, Failure> {
        delay(for: .zero, scheduler: scheduler, options: options)
    }

    /// Delivers values and the completion on `scheduler`, each `interval` after it came.
    ///
    /// No timer is made later on purpose, so `tolerance` has no effect.
    @inlinable
    public func delay(
        for interval: Duration, tolerance: Duration? = nil, scheduler: some SchedulerProvider,
        options: SchedulerOptions? = nil
    ) -> AnyPublisher<Output, Failure> {
        let scheduler = scheduler.scheduler(options: options)
        return .withOutlet { outlet in
            let agenda = outlet.own(Agenda(on: scheduler))
            // Guarded by the outlet's lock. Each timer passes on the oldest, so their own order does not matter.
            var signals = Queue<(inout Flow<Output, Failure>) -> Void>()
            func add(_ signal: @escaping (inout Flow<Output, Failure>) -> Void) {
                outlet.flow.withLock { _ in signals.append(signal) }
                agenda.schedule(after: interval) {
                    _ = outlet.update(mayWait: false) { flow in
                        let oldest = signals.popFirst()
                        oldest?(&flow)
                        return oldest
                    }
                }
            }
            outlet.forwardingInlet().connect(to: self) { value in
                add { $0.send(value) }
            } onCompletion: { completion in
                add { $0.finish(completion) }
            }
        }
    }

    /// Subscribes to upstream, and passes demand to it, on `scheduler`. Cancelling takes effect at once.
    public func subscribe(
        on scheduler: some SchedulerProvider, options: SchedulerOptions? = nil
    ) -> AnyPublisher<Output, Failure> {
        let scheduler = scheduler.scheduler(options: options)
        return .withOutlet { outlet in
            let agenda = outlet.own(Agenda(on: scheduler))
            let inlet = outlet.own(Inlet())
            // The first demand is kept by the inlet, so that it goes with the subscribing even on a concurrent queue.
            var isFirstDemand = outlet.update { $0.demand > .none }
            outlet.onDemand { demand in
                if exchange(&isFirstDemand, with: false) { return inlet.request(demand) }
                agenda.schedule { inlet.request(demand) }
            }
            agenda.schedule { inlet.connect(to: self, onValue: outlet.send, onCompletion: outlet.finish) }
        }
    }
}
