import Polling

/// A subscriber that asks for one value, and for each further one only when it is told to.
package final class OneAtATime<Input>: Subscriber, Cancellable {
    package typealias Failure = Never

    private var take: ((Input) -> Void)?
    private var subscription: (any Subscription)?

    package init(_ take: @escaping (Input) -> Void) { self.take = take }

    /// Does nothing once the subscription has ended.
    package func requestNext() { subscription?.request(.max(1)) }

    package func receive(subscription: any Subscription) {
        self.subscription = subscription
        requestNext()
    }

    package func receive(_ input: Input) -> Demand {
        take?(input)
        return .none
    }

    package func receive(completion: Subscribers.Completion<Never>) {
        take = nil
        subscription = nil
    }

    package func cancel() {
        take = nil
        subscription.take()?.cancel()
    }
}
