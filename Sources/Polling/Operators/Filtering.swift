extension Publisher {
    /// Passes on the values that satisfy `isIncluded`.
    @inlinable
    public func filter(_ isIncluded: @escaping (Output) -> Bool) -> some Publisher<Output, Failure> {
        transform(state: ()) { _, value in isIncluded(value) ? .send(value) : .skip }
    }

    /// Leaves out each value that `predicate` finds to match the last one sent.
    @inlinable
    public func removeDuplicates(by predicate: @escaping (Output, Output) -> Bool) -> some Publisher<Output, Failure> {
        transform(state: Output?.none) { last, value -> Step<Output, Failure> in
            if let last, predicate(last, value) { return .skip }
            last = value
            return .send(value)
        }
    }

    /// Leaves out each value that equals the last one sent.
    @inlinable
    public func removeDuplicates() -> some Publisher<Output, Failure> where Output: Equatable {
        removeDuplicates { $0 == $1 }
    }

    /// Leaves out the first `count` values.
    @inlinable
    public func dropFirst(_ count: Int = 1) -> some Publisher<Output, Failure> {
        transform(state: count) { remaining, value -> Step<Output, Failure> in
            guard remaining > 0 else { return .send(value) }
            remaining -= 1
            return .skip
        }
    }

    /// Passes on the first `maxLength` values, then cancels upstream and finishes.
    @inlinable
    public func prefix(_ maxLength: Int) -> some Publisher<Output, Failure> {
        guard maxLength > 0 else { return AnyPublisher(Empty<Output, Failure>()) }
        return transform(state: maxLength) { remaining, value -> Step<Output, Failure> in
            remaining -= 1
            return remaining > 0 ? .send(value) : .sendLast(value)
        }
    }

    /// Passes on values until one fails `predicate`, then cancels upstream and finishes.
    @inlinable
    public func prefix(while predicate: @escaping (Output) -> Bool) -> some Publisher<Output, Failure> {
        transform(state: ()) { _, value in predicate(value) ? .send(value) : .end(.finished) }
    }

    /// Passes on the first value, or the first that satisfies `predicate`, then cancels upstream and finishes.
    @inlinable
    public func first(where predicate: @escaping (Output) -> Bool = { _ in true }) -> some Publisher<Output, Failure> {
        transform(state: ()) { _, value in predicate(value) ? .sendLast(value) : .skip }
    }
}
