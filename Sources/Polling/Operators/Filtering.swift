extension Publisher {
    /// Passes on the values that satisfy `isIncluded`.
    @preconcurrency @inlinable @_disfavoredOverload
    public func filter(_ isIncluded: @escaping @Sendable (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        filter(confined: (), isIncluded)
    }

    /// Leaves out each value that `predicate` finds to match the last one sent.
    @preconcurrency @inlinable
    public func removeDuplicates(
        by predicate: @escaping @Sendable (Output, Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        removeRepeats(by: predicate)
    }

    /// Leaves out each value that equals the last one sent.
    @inlinable
    public func removeDuplicates() -> AnyPublisher<Output, Failure> where Output: Equatable {
        removeRepeats { $0 == $1 }
    }

    @inlinable
    func removeRepeats(by predicate: @escaping (Output, Output) -> Bool) -> AnyPublisher<Output, Failure> {
        transform(state: Output?.none) { last, value -> Step<Output, Failure> in
            if let last, predicate(last, value) { return .skip }
            last = value
            return .send(value)
        }
    }

    /// Leaves out the first `count` values.
    @inlinable
    public func dropFirst(_ count: Int = 1) -> AnyPublisher<Output, Failure> {
        transform(state: count) { remaining, value -> Step<Output, Failure> in
            guard remaining > 0 else { return .send(value) }
            remaining -= 1
            return .skip
        }
    }

    /// Leaves out values until one fails `predicate`, and passes on that one and all after it.
    @preconcurrency @inlinable
    public func drop(while predicate: @escaping @Sendable (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        transform(state: true) { isDropping, value -> Step<Output, Failure> in
            isDropping = isDropping && predicate(value)
            return isDropping ? .skip : .send(value)
        }
    }

    /// Leaves out values until `other` sends one. If `other` ends without, so does the stream.
    public func drop<P: Publisher>(untilOutputFrom other: P) -> AnyPublisher<Output, Failure>
    where P.Failure == Failure {
        .withOutlet { outlet in
            // Guarded by the outlet's lock.
            var isPassing = false
            let gate = outlet.own(Inlet(demand: .max(1)))
            gate.connect(to: other) { _ in
                gate.cancel()
                outlet.update { _ in isPassing = true }
            } onCompletion: { completion in
                outlet.finish(completion)
            }
            let passed = filter { _ in outlet.update { _ in isPassing } }
            outlet.forwardingInlet().connect(to: passed, onValue: outlet.send, onCompletion: outlet.finish)
        }
    }

    /// Passes on the first `maxLength` values, then cancels upstream and finishes.
    @inlinable
    public func prefix(_ maxLength: Int) -> AnyPublisher<Output, Failure> {
        guard maxLength > 0 else { return AnyPublisher(Empty<Output, Failure>()) }
        return transform(state: maxLength) { remaining, value -> Step<Output, Failure> in
            remaining -= 1
            return remaining > 0 ? .send(value) : .sendLast(value)
        }
    }

    /// Passes on values until one fails `predicate`, then cancels upstream and finishes.
    @preconcurrency @inlinable
    public func prefix(while predicate: @escaping @Sendable (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        transform(state: ()) { _, value in predicate(value) ? .send(value) : .end(.finished) }
    }

    /// Passes on values until `other` sends one, then cancels both and finishes. How `other` ends does not matter.
    public func prefix(untilOutputFrom other: some Publisher) -> AnyPublisher<Output, Failure> {
        .withOutlet { outlet in
            let gate = outlet.own(Inlet(demand: .max(1)))
            gate.connect(to: other, onValue: { _ in outlet.finish(.finished) }, onCompletion: { _ in })
            outlet.forwardingInlet().connect(to: self, onValue: outlet.send, onCompletion: outlet.finish)
        }
    }

    /// Passes on the value at an index, counting from zero, then cancels upstream and finishes.
    public func output(at index: Int) -> AnyPublisher<Output, Failure> {
        output(in: index...index)
    }

    /// Passes on the values at these indices, counting from zero, then cancels upstream and finishes.
    public func output(in range: some RangeExpression<Int>) -> AnyPublisher<Output, Failure> {
        transform(state: 0) { index, value -> Step<Output, Failure> in
            defer { index += 1 }
            guard range.contains(index) else { return .skip }
            return range.contains(index + 1) ? .send(value) : .sendLast(value)
        }
    }
}
