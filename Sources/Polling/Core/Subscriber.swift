/// A receiver of a publisher's values, which sets their pace through its demand.
public protocol Subscriber<Input, Failure> {
    /// The values that it takes.
    associatedtype Input
    /// The error that it can be told of, or `Never`.
    associatedtype Failure: Error

    /// Comes first, and once. No value follows until the subscription is asked for some.
    func receive(subscription: any Subscription)

    /// Takes one value, and returns how many to add to what it has already demanded.
    func receive(_ input: Input) -> Subscribers.Demand

    /// Comes last, at most once, and needs no demand.
    func receive(completion: Subscribers.Completion<Failure>)
}

extension Subscriber where Input == Void {
    /// Takes one value that carries nothing.
    public func receive() -> Subscribers.Demand {
        receive(())
    }
}

/// The link between one publisher and one subscriber. Both of its methods are safe from any thread.
public protocol Subscription: Cancellable {
    /// Adds to the number of values that the publisher may send.
    func request(_ demand: Subscribers.Demand)
}

/// A namespace for ready-made subscriptions.
public enum Subscriptions {
    /// A subscription that does nothing, for a publisher that ends at once.
    public static var empty: any Subscription { EmptySubscription() }

    private struct EmptySubscription: Subscription {
        func request(_ demand: Demand) {}
        func cancel() {}
    }
}

/// A namespace for what subscribers exchange with publishers.
public enum Subscribers {
    /// How a stream ended.
    public enum Completion<Failure: Error>: Sendable {
        /// It has no more values.
        case finished
        /// It stopped on an error.
        case failure(Failure)

        @inlinable var isFailure: Bool {
            if case .failure = self { true } else { false }
        }

        func mapError<Other>(_ transform: (Failure) -> Other) -> Completion<Other> {
            switch self {
            case .finished: .finished
            case .failure(let error): .failure(transform(error))
            }
        }
    }
}

extension Subscribers.Completion: Equatable where Failure: Equatable {}
extension Subscribers.Completion: Hashable where Failure: Hashable {}

/// A subscriber known only by its input and failure.
public struct AnySubscriber<Input, Failure: Error>: Subscriber {
    @usableFromInline let base: any Subscriber<Input, Failure>
    // Values go through a closure, since the compiler specialises those and not calls on an existential.
    @usableFromInline let deliver: (Input) -> Demand

    /// Wraps a subscriber.
    @inlinable
    public init(_ subscriber: some Subscriber<Input, Failure>) {
        // Comparing the types first is far cheaper than a cast that fails.
        if type(of: subscriber) == Self.self, let erased = subscriber as? Self {
            self = erased
        } else {
            base = subscriber
            deliver = { subscriber.receive($0) }
        }
    }

    @inlinable
    public func receive(subscription: any Subscription) {
        base.receive(subscription: subscription)
    }

    @inlinable
    public func receive(_ input: Input) -> Subscribers.Demand {
        deliver(input)
    }

    public func receive(completion: Subscribers.Completion<Failure>) {
        base.receive(completion: completion)
    }
}
