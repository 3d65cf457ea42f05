extension Publisher {
    /// Turns each value into another by asynchronous work, one at a time and in order.
    ///
    /// Upstream is asked for a value only when no work is running and downstream wants the result, so a slow
    /// subscriber slows the source. The completion waits for the work in hand.
    ///
    /// - Parameter transform: Starts the work, and calls `done` once with its result: at once, or later from any
    ///   thread. What it returns is cancelled if the subscription is cancelled first.
    @preconcurrency @inlinable @_disfavoredOverload
    public func asyncMap<T>(
        _ transform: @escaping @Sendable (Output, _ done: @escaping (T) -> Void) -> (any Cancellable)?
    ) -> AnyPublisher<T, Failure> {
        asyncMap(confined: (), transform)
    }
}

@usableFromInline
final class AsyncMapper<Input, Output, Failure: Error> {
    @usableFromInline typealias Work = (Input, @escaping (Output) -> Void) -> (any Cancellable)?

    @usableFromInline let outlet: Outlet<Output, Failure>
    @usableFromInline let transform: Work
    @usableFromInline let slot: Slot
    // Both are guarded by the outlet's lock.
    @usableFromInline var isWorking = false
    @usableFromInline var heldCompletion: Subscribers.Completion<Failure>?

    @usableFromInline
    init(outlet: Outlet<Output, Failure>, transform: @escaping Work) {
        self.outlet = outlet
        self.transform = transform
        slot = outlet.own(Slot())
    }

    @inlinable
    func connect(to upstream: some Publisher<Input, Failure>) {
        let inlet = outlet.own(Inlet())
        outlet.pull(inlet.request)
        inlet.connect(to: upstream, onValue: start, onCompletion: finish)
    }

    @inlinable
    func start(_ input: Input) {
        outlet.update { _ in isWorking = true }
        slot.run { ticket in
            transform(input) { [self] output in
                guard ticket.redeem() else { return }
                outlet.update { flow in
                    isWorking = false
                    flow.send(output)
                    if let heldCompletion { flow.finish(heldCompletion) }
                }
            }
        }
    }

    @usableFromInline
    func finish(_ completion: Subscribers.Completion<Failure>) {
        outlet.update { flow in
            if isWorking { heldCompletion = completion } else { flow.finish(completion) }
        }
    }
}
