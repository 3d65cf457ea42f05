// Each is its namesake without `try`, but an error that its closure throws cancels upstream and fails the stream.

extension Publisher {
    /// `map` with a closure that can throw.
    @preconcurrency @inlinable @_disfavoredOverload
    public func tryMap<T>(_ transform: @escaping @Sendable (Output) throws -> T) -> AnyPublisher<T, any Error> {
        tryTransform(state: ()) { _, value in .send(try transform(value)) }
    }

    /// `compactMap` with a closure that can throw.
    @preconcurrency @inlinable
    public func tryCompactMap<T>(_ transform: @escaping @Sendable (Output) throws -> T?) -> AnyPublisher<T, any Error> {
        tryTransform(state: ()) { _, value in try transform(value).map(Step.send) ?? .skip }
    }

    /// `scan` with a closure that can throw.
    @preconcurrency @inlinable
    public func tryScan<T>(
        _ initialResult: T, _ nextPartialResult: @escaping @Sendable (T, Output) throws -> T
    ) -> AnyPublisher<T, any Error> {
        tryTransform(state: initialResult) { result, value in
            result = try nextPartialResult(result, value)
            return .send(result)
        }
    }

    /// `filter` with a closure that can throw.
    @preconcurrency @inlinable
    public func tryFilter(
        _ isIncluded: @escaping @Sendable (Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryTransform(state: ()) { _, value in try isIncluded(value) ? .send(value) : .skip }
    }

    /// `removeDuplicates(by:)` with a closure that can throw.
    @preconcurrency @inlinable
    public func tryRemoveDuplicates(
        by predicate: @escaping @Sendable (Output, Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryTransform(state: Output?.none) { last, value in
            if let last, try predicate(last, value) { return .skip }
            last = value
            return .send(value)
        }
    }

    /// `drop(while:)` with a closure that can throw.
    @preconcurrency @inlinable
    public func tryDrop(
        while predicate: @escaping @Sendable (Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryTransform(state: true) { isDropping, value in
            if isDropping { isDropping = try predicate(value) }
            return isDropping ? .skip : .send(value)
        }
    }

    /// `prefix(while:)` with a closure that can throw.
    @preconcurrency @inlinable
    public func tryPrefix(
        while predicate: @escaping @Sendable (Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryTransform(state: ()) { _, value in try predicate(value) ? .send(value) : .end(.finished) }
    }

    /// `reduce` with a closure that can throw.
    @preconcurrency
    public func tryReduce<T>(
        _ initialResult: T, _ nextPartialResult: @escaping @Sendable (T, Output) throws -> T
    ) -> AnyPublisher<T, any Error> {
        tryScan(initialResult, nextPartialResult).reduce(initialResult) { _, newest in newest }
    }

    /// `first(where:)` with a closure that can throw.
    @preconcurrency
    public func tryFirst(
        where predicate: @escaping @Sendable (Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryFilter(predicate).first()
    }

    /// `last(where:)` with a closure that can throw.
    @preconcurrency
    public func tryLast(
        where predicate: @escaping @Sendable (Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryFilter(predicate).last()
    }

    /// `min(by:)` with a closure that can throw.
    @preconcurrency
    public func tryMin(
        by areInIncreasingOrder: @escaping @Sendable (Output, Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryRemoveDuplicates { least, value in try !areInIncreasingOrder(value, least) }.last()
    }

    /// `max(by:)` with a closure that can throw.
    @preconcurrency
    public func tryMax(
        by areInIncreasingOrder: @escaping @Sendable (Output, Output) throws -> Bool
    ) -> AnyPublisher<Output, any Error> {
        tryRemoveDuplicates { greatest, value in try !areInIncreasingOrder(greatest, value) }.last()
    }

    /// `contains(where:)` with a closure that can throw.
    @preconcurrency
    public func tryContains(
        where predicate: @escaping @Sendable (Output) throws -> Bool
    ) -> AnyPublisher<Bool, any Error> {
        tryMap(predicate).contains(true)
    }

    /// `allSatisfy` with a closure that can throw.
    @preconcurrency
    public func tryAllSatisfy(
        _ predicate: @escaping @Sendable (Output) throws -> Bool
    ) -> AnyPublisher<Bool, any Error> {
        tryMap(predicate).allSatisfy { $0 }
    }

    /// `catch` with a closure that can throw.
    @preconcurrency
    public func tryCatch<P: Publisher>(
        _ handler: @escaping @Sendable (Failure) throws -> P
    ) -> AnyPublisher<Output, any Error> where P.Output == Output {
        recover { error -> AnyPublisher<Output, any Error> in
            do { return try handler(error).mapError { $0 } } catch { return AnyPublisher(Fail(error: error)) }
        }
    }
}
