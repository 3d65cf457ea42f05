extension AnySubscriber {
    /// A subscriber made of closures. It demands only what they do.
    @preconcurrency
    public init(
        receiveSubscription: (@Sendable (any Subscription) -> Void)? = nil,
        receiveValue: (@Sendable (Input) -> Subscribers.Demand)? = nil,
        receiveCompletion: (@Sendable (Subscribers.Completion<Failure>) -> Void)? = nil
    ) {
        self.init(
            ClosureSubscriber(
                onSubscription: receiveSubscription, onValue: receiveValue, onCompletion: receiveCompletion))
    }
}

private struct ClosureSubscriber<Input, Failure: Error>: Subscriber {
    let onSubscription: ((any Subscription) -> Void)?
    let onValue: ((Input) -> Demand)?
    let onCompletion: ((Subscribers.Completion<Failure>) -> Void)?

    func receive(subscription: any Subscription) {
        onSubscription?(subscription)
    }

    func receive(_ input: Input) -> Demand {
        onValue?(input) ?? .none
    }

    func receive(completion: Subscribers.Completion<Failure>) {
        onCompletion?(completion)
    }
}
