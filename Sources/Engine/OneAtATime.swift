import Polling

/// A subscriber that asks for the next value only once it has dealt with the last, however long that takes.
package final class OneAtATime<Input>: Subscriber, Cancellable {
    package typealias Failure = Never

    private var take: ((Input, _ next: @escaping () -> Void) -> Void)?
    private var subscription: (any Subscription)?

    package init(_ take: @escaping (Input, _ next: @escaping () -> Void) -> Void) { self.take = take }

    package func receive(subscription: any Subscription) {
        self.subscription = subscription
        subscription.request(.max(1))
    }

    package func receive(_ input: Input) -> Demand {
        take?(input) { [self] in subscription?.request(.max(1)) }
        return .none
    }

    package func receive(completion: Subscribers.Completion<Never>) { (take, subscription) = (nil, nil) }

    package func cancel() {
        let subscription = subscription
        (take, self.subscription) = (nil, nil)
        subscription?.cancel()
    }
}
