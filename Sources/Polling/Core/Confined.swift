// Public closures are `@Sendable`, because a chain may call them on any thread. The daemon's chains never leave its
// event loop, so within this package these overloads take plain closures, and win over the public ones. The `confined`
// parameter only gives them another name, and callers leave it out.

extension Publisher {
    @inlinable
    package func sink(
        confined: Void = (), receiveCompletion: @escaping (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping (Output) -> Void
    ) -> AnyCancellable {
        let inlet = Inlet(demand: .unlimited)
        inlet.connect(to: self, onValue: receiveValue, onCompletion: receiveCompletion)
        return AnyCancellable(inlet)
    }

    @inlinable
    package func sink(confined: Void = (), receiveValue: @escaping (Output) -> Void) -> AnyCancellable
    where Failure == Never {
        sink(confined: (), receiveCompletion: { _ in }, receiveValue: receiveValue)
    }

    @inlinable
    package func map<T>(confined: Void = (), _ transform: @escaping (Output) -> T) -> AnyPublisher<T, Failure> {
        self.transform(state: ()) { _, value in .send(transform(value)) }
    }

    @inlinable
    package func filter(
        confined: Void = (), _ isIncluded: @escaping (Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        transform(state: ()) { _, value in isIncluded(value) ? .send(value) : .skip }
    }

    @inlinable
    package func asyncMap<T>(
        confined: Void = (), _ transform: @escaping (Output, _ done: @escaping (T) -> Void) -> (any Cancellable)?
    ) -> AnyPublisher<T, Failure> {
        .withOutlet { AsyncMapper(outlet: $0, transform: transform).connect(to: self) }
    }
}

extension Scheduler {
    @inlinable
    package func schedule(confined: Void = (), _ action: @escaping () -> Void) {
        schedule(_:)(assumingSendable(action))
    }

    @inlinable @discardableResult
    package func schedule(confined: Void = (), at instant: Instant, _ action: @escaping () -> Void) -> any Cancellable {
        schedule(at:_:)(instant, assumingSendable(action))
    }
}

/// Casts by way of structs. Wrapping the closure, or casting it bare, would cost allocations for each timer.
@usableFromInline
func assumingSendable(_ action: @escaping () -> Void) -> @Sendable () -> Void {
    struct Plain { let action: () -> Void }
    struct Assumed { let action: @Sendable () -> Void }
    return unsafeBitCast(Plain(action: action), to: Assumed.self).action
}
