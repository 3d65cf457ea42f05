/// The subscribers of a subject, and how it ended.
@usableFromInline
final class Broadcast<Output, Failure: Error> {
    @usableFromInline
    struct State {
        @usableFromInline var outlets: [Outlet<Output, Failure>] = []
        var completion: Subscribers.Completion<Failure>?
    }

    @usableFromInline let state = Locked(State())

    /// Adds a subscriber, or tells it how the stream ended. `greet` runs before any later change reaches it.
    func add(_ outlet: Outlet<Output, Failure>, greet: (inout Flow<Output, Failure>) -> Void = { _ in }) {
        let completion = state.withLock {
            if $0.completion == nil {
                $0.outlets.append(outlet)
                outlet.flow.withLock(greet)
            }
            return $0.completion
        }
        if let completion { return outlet.finish(completion) }
        outlet.own(AnyCancellable { [weak self] in self?.state.withLock { $0.outlets.removeAll { $0 === outlet } } })
        outlet.update { _ in }
    }

    /// Sends a value to the subscribers that have demand for it.
    @inlinable
    func offer(_ value: Output) {
        for outlet in state.withLock({ $0.outlets }) {
            outlet.update { if $0.hasRoom { $0.send(value) } }
        }
    }

    /// Ends every subscription now, without the values that nobody has demanded.
    func finish(_ completion: Subscribers.Completion<Failure>) {
        let outlets = state.withLock {
            $0.completion = $0.completion ?? completion
            return exchange(&$0.outlets, with: [])
        }
        for outlet in outlets {
            outlet.update { flow -> Output? in
                flow.finish(completion)
                return flow.surplus > 0 ? flow.queue.remove(at: flow.queue.count - 1) : nil
            }
        }
    }
}
