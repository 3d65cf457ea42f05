import Synchronization

/// The upstream end of an operator or a sink: a subscription that is there before upstream's has arrived.
///
/// Only upstream holds the closures given to ``connect(to:onValue:onCompletion:)``, and it lets go of them at the end.
/// That is what breaks the reference cycles of a chain.
@usableFromInline
final class Inlet: Subscription {
    private struct State {
        var subscription: (any Subscription)?
        var earlyDemand: Demand
    }

    @usableFromInline let hasEnded = Atomic(false)
    private let state: Locked<State>

    @usableFromInline
    init(demand: Demand = .none) {
        state = Locked(State(earlyDemand: demand))
    }

    /// Subscribes to `upstream`, unless it has been cancelled already.
    @inlinable
    func connect<Input, Failure>(
        to upstream: some Publisher<Input, Failure>,
        onValue: @escaping (Input) -> Void,
        onCompletion: @escaping (Subscribers.Completion<Failure>) -> Void
    ) {
        guard !hasEnded.load(ordering: .relaxed) else { return }
        upstream.receive(subscriber: Receiver(inlet: self, onValue: onValue, onCompletion: onCompletion))
    }

    @usableFromInline
    func request(_ demand: Demand) {
        guard demand > .none else { return }
        let subscription = state.withLock {
            if $0.subscription == nil { $0.earlyDemand += demand }
            return $0.subscription
        }
        subscription?.request(demand)
    }

    @usableFromInline
    func cancel() {
        end()?.cancel()
    }

    private func accept(_ subscription: any Subscription) {
        let demand: Demand? = state.withLock {
            guard !hasEnded.load(ordering: .relaxed), $0.subscription == nil else { return nil }
            $0.subscription = subscription
            return $0.earlyDemand
        }
        guard let demand else { return subscription.cancel() }
        if demand > .none { subscription.request(demand) }
    }

    /// Returns the subscription to the first caller only.
    private func end() -> (any Subscription)? {
        hasEnded.store(true, ordering: .relaxed)
        return state.withLock { $0.subscription.take() }
    }

    @usableFromInline
    final class Receiver<Input, Failure: Error>: Subscriber {
        @usableFromInline let inlet: Inlet
        @usableFromInline let onValue: (Input) -> Void
        @usableFromInline let onCompletion: (Subscribers.Completion<Failure>) -> Void

        @inlinable
        init(
            inlet: Inlet, onValue: @escaping (Input) -> Void,
            onCompletion: @escaping (Subscribers.Completion<Failure>) -> Void
        ) {
            self.inlet = inlet
            self.onValue = onValue
            self.onCompletion = onCompletion
        }

        @usableFromInline
        func receive(subscription: any Subscription) {
            inlet.accept(subscription)
        }

        @inlinable
        func receive(_ input: Input) -> Demand {
            if !inlet.hasEnded.load(ordering: .relaxed) { onValue(input) }
            return .none
        }

        @usableFromInline
        func receive(completion: Subscribers.Completion<Failure>) {
            if inlet.end() != nil { onCompletion(completion) }
        }
    }
}

extension Outlet {
    /// An inlet that is cancelled with this outlet, and is passed all of its demand.
    @inlinable
    func forwardingInlet(prefetch: Demand = .none) -> Inlet {
        let inlet = own(Inlet(demand: prefetch))
        onDemand(inlet.request)
        return inlet
    }
}
