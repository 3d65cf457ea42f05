/// One result, worked out once and given to every subscriber.
///
/// The work starts when the future is made. Wrap it in ``Deferred`` to start it for each subscription instead.
public final class Future<Output, Failure: Error>: Publisher {
    /// Takes the result, from any thread. Only its first call counts.
    public typealias Promise = @Sendable (Result<Output, Failure>) -> Void

    private let outcome = CurrentValueSubject<Output?, Failure>(nil)
    private let isFulfilled = Locked(false)

    /// Calls `attemptToFulfill` at once.
    public init(_ attemptToFulfill: (@escaping Promise) -> Void) {
        let future = Handover(value: self)
        attemptToFulfill { future.value.fulfill(with: $0) }
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        outcome.compactMap { $0 }.first().receive(subscriber: subscriber)
    }

    /// The result, once there is one. Throws `CancellationError` if the task is cancelled first.
    public var value: Output {
        get async throws {
            for try await value in values { return value }
            throw CancellationError()
        }
    }

    private func fulfill(with result: Result<Output, Failure>) {
        guard !isFulfilled.withLock({ exchange(&$0, with: true) }) else { return }
        switch result {
        case .success(let value): outcome.send(.some(value))
        case .failure(let error): outcome.send(completion: .failure(error))
        }
    }
}

// Unchecked: its state is behind locks.
extension Future: @unchecked Sendable where Output: Sendable {}
