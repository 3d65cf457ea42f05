extension Publisher {
    /// Shares one subscription to upstream among all subscribers.
    ///
    /// Once any of them has demand, upstream runs at its own pace, and a subscriber with no demand misses values.
    /// Upstream is cancelled when the last one leaves, and subscribed to again if another comes. One that comes after
    /// the end gets only the completion.
    public func share() -> AnyPublisher<Output, Failure> {
        .withOutlet(SharedUpstream(self).add)
    }
}

private final class SharedUpstream<Upstream: Publisher> {
    private struct State {
        var connection: Inlet?
        var subscriberCount = 0
    }

    private let upstream: Upstream
    private let broadcast = Broadcast<Upstream.Output, Upstream.Failure>()
    private let state = Locked(State())

    init(_ upstream: Upstream) {
        self.upstream = upstream
    }

    func add(_ outlet: Outlet<Upstream.Output, Upstream.Failure>) {
        broadcast.add(outlet)
        guard outlet.update({ $0.isOpen }) else { return }
        let (connection, isFirst) = state.withLock { state in
            let connection = state.connection ?? Inlet()
            state.connection = connection
            state.subscriberCount += 1
            return (connection, state.subscriberCount == 1)
        }
        outlet.own(AnyCancellable(leave))
        outlet.onDemand { _ in connection.request(.unlimited) }
        if isFirst { connection.connect(to: upstream, onValue: broadcast.offer, onCompletion: broadcast.finish) }
    }

    private func leave() {
        let unused = state.withLock {
            $0.subscriberCount -= 1
            return $0.subscriberCount == 0 ? $0.connection.take() : nil
        }
        unused?.cancel()
    }
}
