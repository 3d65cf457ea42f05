extension Publisher {
    /// Delivers values and the completion on `scheduler`, in order even if that is a concurrent queue.
    public func receive(on scheduler: some Scheduler) -> some Publisher<Output, Failure> {
        delay(for: .zero, scheduler: scheduler)
    }

    /// Delivers values and the completion on `scheduler`, each `interval` after it came.
    public func delay(for interval: Duration, scheduler: some Scheduler) -> some Publisher<Output, Failure> {
        OutletPublisher<Output, Failure> { outlet in
            let line = outlet.own(DelayLine(delay: interval, scheduler: scheduler))
            outlet.forwardingInlet().connect(to: self) { value in
                line.add { outlet.send(value) }
            } onCompletion: { completion in
                line.add { outlet.finish(completion) }
            }
        }
    }

    /// Subscribes to upstream, and passes demand to it, on `scheduler`. Cancelling takes effect at once.
    public func subscribe(on scheduler: some Scheduler) -> some Publisher<Output, Failure> {
        OutletPublisher<Output, Failure> { outlet in
            let line = outlet.own(DelayLine(delay: .zero, scheduler: scheduler))
            let inlet = outlet.own(Inlet<Output, Failure>())
            outlet.onDemand { demand in line.add { inlet.request(demand) } }
            line.add { inlet.connect(to: self, onValue: outlet.send, onCompletion: outlet.finish) }
        }
    }
}

/// Runs actions on a scheduler, one at a time and in order, each a fixed time after it was added.
private final class DelayLine: Cancellable {
    private struct State {
        var actions = Queue<(due: Instant, run: () -> Void)>()
        var isScheduled = false
    }

    private let delay: Duration
    private let scheduler: any Scheduler
    private let timer = Slot()
    private let state = Locked(State())

    init(delay: Duration, scheduler: any Scheduler) {
        self.delay = delay
        self.scheduler = scheduler
    }

    func add(_ action: @escaping () -> Void) {
        let due = scheduler.now + delay
        let wasScheduled = state.withLock {
            $0.actions.append((due, action))
            return exchange(&$0.isScheduled, with: true)
        }
        if !wasScheduled { timer.schedule(on: scheduler, at: due, runDue) }
    }

    func cancel() {
        timer.cancel()
        _ = state.withLock { exchange(&$0.actions, with: Queue()) }
    }

    /// Leaves what is added meanwhile for another turn, so that a busy chain does not starve the scheduler.
    private func runDue() {
        let now = scheduler.now
        for _ in 0..<state.withLock({ $0.actions.count }) {
            guard let action = takeAction(dueBy: now) else { break }
            action()
        }
        let next = state.withLock {
            $0.isScheduled = !$0.actions.isEmpty
            return $0.actions.first?.due
        }
        if let next { timer.schedule(on: scheduler, at: next, runDue) }
    }

    private func takeAction(dueBy now: Instant) -> (() -> Void)? {
        state.withLock {
            guard let due = $0.actions.first?.due, due <= now else { return nil }
            return $0.actions.popFirst()?.run
        }
    }
}
