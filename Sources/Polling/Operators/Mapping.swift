extension Publisher {
    /// Turns each value into another.
    @preconcurrency @inlinable @_disfavoredOverload
    public func map<T>(_ transform: @escaping @Sendable (Output) -> T) -> AnyPublisher<T, Failure> {
        map(confined: (), transform)
    }

    /// Turns each value into a pair of its properties.
    @preconcurrency @inlinable
    public func map<A, B>(
        _ first: any KeyPath<Output, A> & Sendable, _ second: any KeyPath<Output, B> & Sendable
    ) -> AnyPublisher<(A, B), Failure> {
        map(confined: ()) { ($0[keyPath: first], $0[keyPath: second]) }
    }

    /// Turns each value into three of its properties.
    @preconcurrency @inlinable
    public func map<A, B, C>(
        _ first: any KeyPath<Output, A> & Sendable, _ second: any KeyPath<Output, B> & Sendable,
        _ third: any KeyPath<Output, C> & Sendable
    ) -> AnyPublisher<(A, B, C), Failure> {
        map(confined: ()) { ($0[keyPath: first], $0[keyPath: second], $0[keyPath: third]) }
    }

    /// Turns each value into another, and leaves out those that give nil.
    @preconcurrency @inlinable @_disfavoredOverload
    public func compactMap<T>(_ transform: @escaping @Sendable (Output) -> T?) -> AnyPublisher<T, Failure> {
        self.transform(state: ()) { _, value -> Step<T, Failure> in
            if let result = transform(value) { .send(result) } else { .skip }
        }
    }

    /// Folds each value into a running result, and sends that each time.
    @preconcurrency @inlinable
    public func scan<T>(
        _ initialResult: T, _ nextPartialResult: @escaping @Sendable (T, Output) -> T
    ) -> AnyPublisher<T, Failure> {
        transform(state: initialResult) { result, value -> Step<T, Failure> in
            result = nextPartialResult(result, value)
            return .send(result)
        }
    }

    /// Sends `output` in place of each nil.
    @inlinable
    public func replaceNil<T>(with output: T) -> AnyPublisher<T, Failure> where Output == T? {
        map { $0 ?? output }
    }

    /// Sends `output` if upstream finishes without having sent anything.
    public func replaceEmpty(with output: Output) -> AnyPublisher<Output, Failure> {
        .withOutlet { outlet in
            var isEmpty = true
            outlet.forwardingInlet().connect(to: self) { value in
                isEmpty = false
                outlet.send(value)
            } onCompletion: { completion in
                if isEmpty, !completion.isFailure { outlet.send(output) }
                outlet.finish(completion)
            }
        }
    }

    /// Turns a failure into another.
    @preconcurrency @inlinable @_disfavoredOverload
    public func mapError<E: Error>(_ transform: @escaping @Sendable (Failure) -> E) -> AnyPublisher<Output, E> {
        self.transform(state: (), mapError: transform) { _, value in .send(value) }
    }
}

extension Publisher where Failure == Never {
    /// Gives a publisher that cannot fail the failure type of those it is to be combined with.
    @inlinable
    public func setFailureType<E: Error>(to failureType: E.Type) -> AnyPublisher<Output, E> {
        mapError(absurd)
    }
}

@usableFromInline
func absurd<T>(_ never: Never) -> T {}
