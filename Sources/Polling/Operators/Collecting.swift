extension Publisher {
    /// Folds all values into one, and sends that when upstream finishes.
    @preconcurrency @inlinable
    public func reduce<T>(
        _ initialResult: T, _ nextPartialResult: @escaping @Sendable (T, Output) -> T
    ) -> AnyPublisher<T, Failure> {
        fold(from: initialResult, add: { $0 = nextPartialResult($0, $1) }, result: { .some($0) })
    }

    /// Sends all values as one array when upstream finishes.
    @inlinable
    public func collect() -> AnyPublisher<[Output], Failure> {
        fold(from: [Output](), add: { $0.append($1) }, result: { $0 })
    }

    /// Sends the values in arrays of `count`, and what is left over when upstream finishes.
    public func collect(_ count: Int) -> AnyPublisher<[Output], Failure> {
        let size = Swift.max(count, 1)
        return .withOutlet { outlet in
            var batch: [Output] = []
            let inlet = outlet.own(Inlet())
            outlet.onDemand { inlet.request($0 * size) }
            inlet.connect(to: self) { value in
                batch.append(value)
                if batch.count == size { outlet.send(exchange(&batch, with: [])) }
            } onCompletion: { completion in
                if case .finished = completion, !batch.isEmpty { outlet.send(batch) }
                outlet.finish(completion)
            }
        }
    }

    /// Sends the number of values when upstream finishes.
    public func count() -> AnyPublisher<Int, Failure> {
        reduce(0) { count, _ in count + 1 }
    }

    /// Passes on nothing but the completion.
    public func ignoreOutput() -> AnyPublisher<Never, Failure> {
        fold(from: (), add: { _, _ in }, result: { nil })
    }

    /// Sends the first value, or the first that satisfies `predicate`, then cancels upstream and finishes.
    @preconcurrency @inlinable
    public func first(
        where predicate: @escaping @Sendable (Output) -> Bool = { _ in true }
    ) -> AnyPublisher<Output, Failure> {
        fold(from: Output?.none, add: { if predicate($1) { $0 = $1 } }, until: { $0 != nil }, result: { $0 })
    }

    /// Sends the last value, or the last that satisfies `predicate`, when upstream finishes.
    @preconcurrency @inlinable
    public func last(
        where predicate: @escaping @Sendable (Output) -> Bool = { _ in true }
    ) -> AnyPublisher<Output, Failure> {
        fold(from: Output?.none, add: { if predicate($1) { $0 = $1 } }, result: { $0 })
    }

    /// Sends true as soon as a value satisfies `predicate`, or false when upstream finishes without one.
    @preconcurrency
    public func contains(where predicate: @escaping @Sendable (Output) -> Bool) -> AnyPublisher<Bool, Failure> {
        map(predicate).contains(true)
    }

    /// Sends false as soon as a value fails `predicate`, or true when upstream finishes without one.
    @preconcurrency
    public func allSatisfy(_ predicate: @escaping @Sendable (Output) -> Bool) -> AnyPublisher<Bool, Failure> {
        map(predicate).contains(false).map { !$0 }
    }
}

extension Publisher where Output: Equatable {
    /// Sends true as soon as a value equals `output`, or false when upstream finishes without one.
    public func contains(_ output: Output) -> AnyPublisher<Bool, Failure> {
        fold(from: false, add: { $0 = $1 == output }, until: { $0 }, result: { $0 })
    }
}
