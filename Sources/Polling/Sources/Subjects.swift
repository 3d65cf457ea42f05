/// A publisher that other code sends values through, from any thread.
///
/// A value sent while a subscriber is busy with another, on this thread or any other, waits its turn. In that case
/// `send` may return before the value has been delivered.
public protocol Subject<Output, Failure>: AnyObject, Publisher {
    /// Sends a value to the subscribers.
    func send(_ value: Output)

    /// Ends the stream, for present and future subscribers.
    func send(completion: Subscribers.Completion<Failure>)
}

extension Subject where Output == Void {
    /// Sends a value that carries nothing.
    public func send() {
        send(())
    }
}

extension Publisher {
    /// Passes every value, and the completion, to a subject.
    public func subscribe(_ subject: some Subject<Output, Failure>) -> AnyCancellable {
        sink(receiveCompletion: { subject.send(completion: $0) }, receiveValue: { subject.send($0) })
    }
}

/// Passes each value to the subscribers that have demand for it. The others miss it.
public final class PassthroughSubject<Output, Failure: Error>: Subject {
    @usableFromInline let broadcast: Broadcast<Output, Failure>

    /// A subject with no subscribers.
    @inlinable
    public init() {
        broadcast = Broadcast()
    }

    @inlinable
    public func send(_ value: Output) {
        broadcast.offer(value)
    }

    public func send(completion: Subscribers.Completion<Failure>) {
        broadcast.finish(completion)
    }

    @inlinable
    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        broadcast.add(Outlet(to: AnySubscriber(subscriber), keeping: self))
    }
}

/// Holds a value, and publishes it and each later one. A subscriber with no demand gets the newest when it has some.
public final class CurrentValueSubject<Output, Failure: Error>: Subject {
    @usableFromInline let broadcast: Broadcast<Output, Failure>
    /// Guarded by the broadcast's lock, so that every subscriber sees changes in the order that they were stored.
    @usableFromInline @exclusivity(unchecked) var current: Output

    /// A subject that holds `value`.
    @inlinable
    public init(_ value: Output) {
        broadcast = Broadcast()
        current = value
    }

    /// The newest value. Setting it sends it.
    @inlinable public var value: Output {
        get { broadcast.state.withLock { _ in current } }
        set { send(newValue) }
    }

    @inlinable
    public func send(_ value: Output) {
        let (outlets, _) = broadcast.state.withLock { state -> (Broadcast<Output, Failure>.Outlets, Output?) in
            guard state.completion == nil else { return ([], nil) }
            for outlet in state.outlets {
                _ = outlet?.flow.withLock { $0.sendReplacingSurplus(value) }
            }
            return (state.outlets, exchange(&current, with: value))
        }
        for outlet in outlets { outlet?.update { _ in } }
    }

    public func send(completion: Subscribers.Completion<Failure>) {
        broadcast.finish(completion)
    }

    @inlinable
    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        broadcast.add(Outlet(to: AnySubscriber(subscriber), keeping: self)) { $0.send(current) }
    }
}

// Unchecked: all of their state is behind the broadcast's lock.
extension PassthroughSubject: @unchecked Sendable where Output: Sendable {}
extension CurrentValueSubject: @unchecked Sendable where Output: Sendable {}
