/// Feeds an outlet from one publisher after another, handing unmet demand from each to the next.
@usableFromInline
struct Relay<Output, Failure: Error> {
    @usableFromInline let outlet: Outlet<Output, Failure>
    @usableFromInline let inlets: InletSuccession

    @inlinable
    init(to outlet: Outlet<Output, Failure>) {
        self.outlet = outlet
        inlets = outlet.own(InletSuccession())
        outlet.onDemand(inlets.request)
    }

    /// Cancels the present upstream, and subscribes to another.
    @inlinable
    func follow<Upstream: Publisher>(
        _ upstream: Upstream, onCompletion: @escaping (Subscribers.Completion<Upstream.Failure>) -> Void
    ) where Upstream.Output == Output {
        let inlet = inlets.next()
        // Read after the switch: a request that races with it is then passed on twice rather than never.
        guard let owed = outlet.update({ $0.isOpen ? $0.owed : nil }) else { return inlets.cancel() }
        inlet.request(owed)
        inlets.connect(inlet) { [outlet] in
            inlet.connect(to: upstream, onValue: outlet.send, onCompletion: onCompletion)
        }
    }
}

/// The inlets of a relay, each of which cancels the one before.
@usableFromInline
final class InletSuccession: Subscription {
    private struct State {
        var current: Inlet?
        var pendingConnection: (() -> Void)?
        var isConnecting = false
    }

    private let state = Locked(State())

    @usableFromInline
    init() {}

    @usableFromInline
    func next() -> Inlet {
        let inlet = Inlet()
        state.withLock { exchange(&$0.current, with: inlet) }?.cancel()
        return inlet
    }

    @usableFromInline
    func request(_ demand: Demand) {
        state.withLock { $0.current }?.request(demand)
    }

    @usableFromInline
    func cancel() {
        state.withLock { $0.current.take() }?.cancel()
    }

    /// Loops instead of recursing when an upstream ends while it is being subscribed to, as in `Fail().retry(n)`.
    @usableFromInline
    func connect(_ inlet: Inlet, by connection: @escaping () -> Void) {
        let (wasConnecting, _) = state.withLock { state -> (Bool, (() -> Void)?) in
            guard state.current === inlet else { return (true, nil) }
            return (exchange(&state.isConnecting, with: true), exchange(&state.pendingConnection, with: connection))
        }
        guard !wasConnecting else { return }
        while let next = takeConnection() { next() }
    }

    private func takeConnection() -> (() -> Void)? {
        state.withLock {
            $0.isConnecting = $0.pendingConnection != nil
            return $0.pendingConnection.take()
        }
    }
}
