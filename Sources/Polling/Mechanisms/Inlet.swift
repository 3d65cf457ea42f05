/// The upstream end of an operator or a sink: a subscriber made of two closures.
///
/// It can be asked for values, or cancelled, before its subscription has arrived. It lets go of the closures when it
/// ends, which is what breaks the reference cycles of a chain.
@usableFromInline
final class Inlet<Input, Failure: Error>: Subscriber, Subscription {
    @usableFromInline
    struct State {
        @usableFromInline var onValue: ((Input) -> Void)?
        var onCompletion: ((Subscribers.Completion<Failure>) -> Void)?
        var subscription: (any Subscription)?
        var earlyDemand = Demand.none
        var hasEnded = false
    }

    @usableFromInline let state: Locked<State>

    @usableFromInline
    init(demand: Demand = .none) {
        state = Locked(State(earlyDemand: demand))
    }

    /// Subscribes to `upstream`, unless it has been cancelled already.
    @inlinable
    func connect(
        to upstream: some Publisher<Input, Failure>,
        onValue: @escaping (Input) -> Void,
        onCompletion: @escaping (Subscribers.Completion<Failure>) -> Void
    ) {
        if install(onValue, onCompletion) { upstream.receive(subscriber: self) }
    }

    @usableFromInline
    func install(
        _ onValue: @escaping (Input) -> Void, _ onCompletion: @escaping (Subscribers.Completion<Failure>) -> Void
    ) -> Bool {
        state.withLock {
            guard !$0.hasEnded else { return false }
            $0.onValue = onValue
            $0.onCompletion = onCompletion
            return true
        }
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
        end().subscription?.cancel()
    }

    @usableFromInline
    func receive(subscription: any Subscription) {
        let demand: Demand? = state.withLock {
            guard !$0.hasEnded, $0.subscription == nil else { return nil }
            $0.subscription = subscription
            return $0.earlyDemand
        }
        guard let demand else { return subscription.cancel() }
        if demand > .none { subscription.request(demand) }
    }

    @inlinable
    func receive(_ input: Input) -> Demand {
        state.withLock { $0.onValue }?(input)
        return .none
    }

    @usableFromInline
    func receive(completion: Subscribers.Completion<Failure>) {
        end().onCompletion?(completion)
    }

    private func end() -> State {
        state.withLock { exchange(&$0, with: State(hasEnded: true)) }
    }
}

extension Outlet {
    /// An inlet that is cancelled with this outlet, and is passed all of its demand.
    func forwardingInlet<Input, InputFailure>(prefetch: Demand = .none) -> Inlet<Input, InputFailure> {
        let inlet = own(Inlet<Input, InputFailure>(demand: prefetch))
        onDemand(inlet.request)
        return inlet
    }
}
