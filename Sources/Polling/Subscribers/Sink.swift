extension Publisher {
    /// Demands every value, and passes each to a closure, until the result is cancelled or released.
    @preconcurrency @inlinable @_disfavoredOverload
    public func sink(
        receiveCompletion: @escaping @Sendable (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @Sendable (Output) -> Void
    ) -> AnyCancellable {
        sink(confined: (), receiveCompletion: receiveCompletion, receiveValue: receiveValue)
    }
}

extension Publisher where Failure == Never {
    /// Demands every value, and passes each to a closure, until the result is cancelled or released.
    @preconcurrency @inlinable @_disfavoredOverload
    public func sink(receiveValue: @escaping @Sendable (Output) -> Void) -> AnyCancellable {
        sink(confined: (), receiveValue: receiveValue)
    }

    /// Assigns each value to a property of `object`, which it keeps alive until it ends.
    @preconcurrency
    public func assign<Root>(
        to keyPath: any ReferenceWritableKeyPath<Root, Output> & Sendable, on object: Root
    ) -> AnyCancellable {
        sink { object[keyPath: keyPath] = $0 }
    }
}
