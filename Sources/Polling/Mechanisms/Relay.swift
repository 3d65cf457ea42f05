/// Feeds an outlet from one publisher after another, handing unmet demand from each to the next.
final class Relay<Output, Failure: Error>: Cancellable {
    private struct State {
        var current: (any Subscription)?
        var number = 0
        var pendingConnection: (() -> Void)?
        var isConnecting = false
    }

    private let outlet: Outlet<Output, Failure>
    private let state = Locked(State())

    init(to outlet: Outlet<Output, Failure>) {
        self.outlet = outlet
        outlet.own(self)
        outlet.onDemand { [self] demand in state.withLock { $0.current }?.request(demand) }
    }

    /// Cancels the present upstream, and subscribes to another.
    func follow<Upstream: Publisher>(
        _ upstream: Upstream, onCompletion: @escaping (Subscribers.Completion<Upstream.Failure>) -> Void
    ) where Upstream.Output == Output {
        let inlet = Inlet<Output, Upstream.Failure>()
        let (previous, number) = state.withLock {
            $0.number += 1
            return (exchange(&$0.current, with: inlet), $0.number)
        }
        previous?.cancel()
        // Read after the switch: a request that races with it is then passed on twice rather than never.
        guard let owed = outlet.update({ $0.isOpen ? $0.owed : nil }) else { return cancel() }
        inlet.request(owed)
        connect(number) { [outlet] in inlet.connect(to: upstream, onValue: outlet.send, onCompletion: onCompletion) }
    }

    func cancel() {
        state.withLock { $0.current.take() }?.cancel()
    }

    /// Loops instead of recursing when an upstream ends while it is being subscribed to, as in `Fail().retry(n)`.
    private func connect(_ number: Int, _ connection: @escaping () -> Void) {
        let (wasConnecting, _) = state.withLock { state -> (Bool, (() -> Void)?) in
            guard state.number == number else { return (true, nil) }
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
