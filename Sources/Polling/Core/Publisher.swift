/// A source of values that sends them only as its subscriber asks for them.
///
/// A subscriber gets one subscription, then no more values than it demanded, then at most one completion.
/// These signals never overlap, whichever threads they come from.
@dynamicMemberLookup  // See NamesakeOperators.swift.
public protocol Publisher<Output, Failure> {
    /// The values that it sends.
    associatedtype Output
    /// The error that it can end with, or `Never`.
    associatedtype Failure: Error

    /// Attaches a subscriber. Publishers implement this; their users call ``subscribe(_:)``.
    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure
}

extension Publisher {
    /// Attaches a subscriber.
    @inlinable
    public func subscribe<S: Subscriber>(_ subscriber: S) where S.Input == Output, S.Failure == Failure {
        receive(subscriber: subscriber)
    }

    /// Hides this publisher's type, so that it can be stored or returned.
    @inlinable
    public func eraseToAnyPublisher() -> AnyPublisher<Output, Failure> {
        AnyPublisher(self)
    }
}

/// A namespace for publishers and their options.
public enum Publishers {}

/// A publisher known only by its output and failure.
public struct AnyPublisher<Output, Failure: Error>: Publisher {
    @usableFromInline let attach: (AnySubscriber<Output, Failure>) -> Void

    @inlinable
    init(attach: @escaping (AnySubscriber<Output, Failure>) -> Void) {
        self.attach = attach
    }

    /// Wraps a publisher.
    @inlinable
    public init(_ publisher: some Publisher<Output, Failure>) {
        attach = { publisher.receive(subscriber: $0) }
    }

    @inlinable
    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        attach(AnySubscriber(subscriber))
    }
}

// Unchecked: operators take only `@Sendable` closures, and keep their state apart for each subscription. A publisher
// of the caller's own is taken on trust.
extension AnyPublisher: @unchecked Sendable where Output: Sendable {}
