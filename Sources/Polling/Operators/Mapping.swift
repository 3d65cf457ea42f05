extension Publisher {
    /// Turns each value into another.
    @inlinable
    public func map<T>(_ transform: @escaping (Output) -> T) -> some Publisher<T, Failure> {
        self.transform(state: ()) { _, value in .send(transform(value)) }
    }

    /// Turns each value into another. An error that `transform` throws cancels upstream and fails the stream.
    @inlinable
    public func tryMap<T>(_ transform: @escaping (Output) throws -> T) -> some Publisher<T, any Error> {
        self.transform(state: (), mapError: { $0 as any Error }) { _, value -> Step<T, any Error> in
            do { return .send(try transform(value)) } catch { return .end(.failure(error)) }
        }
    }

    /// Turns each value into another, and leaves out those that give nil.
    @inlinable
    public func compactMap<T>(_ transform: @escaping (Output) -> T?) -> some Publisher<T, Failure> {
        self.transform(state: ()) { _, value -> Step<T, Failure> in
            if let result = transform(value) { .send(result) } else { .skip }
        }
    }

    /// Folds each value into a running result, and sends that each time.
    @inlinable
    public func scan<T>(
        _ initialResult: T, _ nextPartialResult: @escaping (T, Output) -> T
    ) -> some Publisher<T, Failure> {
        transform(state: initialResult) { result, value -> Step<T, Failure> in
            result = nextPartialResult(result, value)
            return .send(result)
        }
    }

    /// Turns a failure into another.
    @inlinable
    public func mapError<E: Error>(_ transform: @escaping (Failure) -> E) -> some Publisher<Output, E> {
        self.transform(state: (), mapError: transform) { _, value in .send(value) }
    }
}

extension Publisher where Failure == Never {
    /// Gives a publisher that cannot fail the failure type of those it is to be combined with.
    public func setFailureType<E: Error>(to failureType: E.Type) -> some Publisher<Output, E> {
        mapError(absurd)
    }
}

private func absurd<T>(_ never: Never) -> T {}
