extension Publisher {
    /// Makes an operator that sends at most one value, made from many.
    ///
    /// It asks upstream for everything at once, so that it misses nothing, and keeps its result until that is demanded.
    ///
    /// - Parameters:
    ///   - initial: The state that each subscription starts from.
    ///   - add: Takes a value into the state.
    ///   - isSettled: Whether no later value could matter, so that upstream is cancelled.
    ///   - result: What to send at the end, if anything.
    @inlinable
    func fold<State, T>(
        from initial: State, add: @escaping (inout State, Output) -> Void,
        until isSettled: @escaping (State) -> Bool = { _ in false }, result: @escaping (State) -> T?
    ) -> AnyPublisher<T, Failure> {
        .withOutlet { outlet in
            var state = initial
            func end(_ completion: Subscribers.Completion<Failure>) {
                if case .finished = completion, let value = result(state) { outlet.send(value) }
                outlet.finish(completion)
            }
            let inlet = outlet.own(Inlet(demand: .unlimited))
            inlet.connect(to: self) { value in
                add(&state, value)
                guard isSettled(state) else { return }
                inlet.cancel()
                end(.finished)
            } onCompletion: { completion in
                end(completion)
            }
        }
    }
}
