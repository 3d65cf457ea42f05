/// Sends one value to each subscriber, and finishes.
public struct Just<Output>: Publisher {
    public typealias Failure = Never

    /// The value.
    public let output: Output

    /// Publishes `output`.
    @inlinable
    public init(_ output: Output) {
        self.output = output
    }

    @inlinable
    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Never {
        Outlet(to: AnySubscriber(subscriber)).update {
            $0.send(output)
            $0.finish(.finished)
        }
    }
}

/// Sends no value.
public struct Empty<Output, Failure: Error>: Publisher, Sendable {
    /// Whether it finishes at once, or never.
    public let completeImmediately: Bool

    /// Finishes at once, or stays silent for ever.
    public init(completeImmediately: Bool = true) {
        self.completeImmediately = completeImmediately
    }

    /// The same, for where the types cannot be inferred.
    public init(completeImmediately: Bool = true, outputType: Output.Type, failureType: Failure.Type) {
        self.completeImmediately = completeImmediately
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        let outlet = Outlet(to: AnySubscriber(subscriber))
        if completeImmediately { outlet.finish(.finished) }
    }
}

/// Fails at once.
public struct Fail<Output, Failure: Error>: Publisher, Sendable {
    /// The error.
    public let error: Failure

    /// Fails with `error`. Name `outputType` where it cannot be inferred.
    public init(outputType: Output.Type = Output.self, failure error: Failure) {
        self.error = error
    }

    /// Fails with `error`.
    public init(error: Failure) {
        self.error = error
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        Outlet(to: AnySubscriber(subscriber)).finish(.failure(error))
    }
}

/// Makes a new publisher for each subscriber, when it subscribes.
public struct Deferred<Made: Publisher>: Publisher, Sendable {
    public typealias Output = Made.Output
    public typealias Failure = Made.Failure

    private let createPublisher: @Sendable () -> Made

    /// Calls `createPublisher` for each subscription.
    @preconcurrency
    public init(createPublisher: @escaping @Sendable () -> Made) {
        self.createPublisher = createPublisher
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        createPublisher().receive(subscriber: subscriber)
    }
}

extension Just: Sendable where Output: Sendable {}

extension Result {
    /// Sends the value and finishes, or fails with the error.
    public var publisher: AnyPublisher<Success, Failure> {
        switch self {
        case .success(let value): Just(value).setFailureType(to: Failure.self)
        case .failure(let error): AnyPublisher(Fail(error: error))
        }
    }
}
