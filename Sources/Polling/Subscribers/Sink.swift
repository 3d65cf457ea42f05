extension Publisher {
    /// Demands every value, and passes each to a closure, until the result is cancelled or released.
    @inlinable
    public func sink(
        receiveCompletion: @escaping (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping (Output) -> Void
    ) -> AnyCancellable {
        let inlet = Inlet<Output, Failure>(demand: .unlimited)
        inlet.connect(to: self, onValue: receiveValue, onCompletion: receiveCompletion)
        return AnyCancellable(inlet)
    }
}

extension Publisher where Failure == Never {
    /// Demands every value, and passes each to a closure, until the result is cancelled or released.
    @inlinable
    public func sink(receiveValue: @escaping (Output) -> Void) -> AnyCancellable {
        sink(receiveCompletion: { _ in }, receiveValue: receiveValue)
    }

    /// Assigns each value to a property of `object`, which it keeps alive until it ends.
    public func assign<Root>(to keyPath: ReferenceWritableKeyPath<Root, Output>, on object: Root) -> AnyCancellable {
        sink { object[keyPath: keyPath] = $0 }
    }
}
