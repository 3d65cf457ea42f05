import Synchronization

/// What an operator makes of one value.
@usableFromInline
enum Step<Output, Failure: Error> {
    case send(Output)
    /// Sends nothing, and asks upstream for another.
    case skip
    case sendLast(Output)
    case end(Subscribers.Completion<Failure>)
}

extension Publisher {
    /// Makes an operator from a ``Step`` for each value. Each subscription starts from its own copy of `state`.
    ///
    /// The result is erased because the compiler gives up specialising types that nest more than two or three deep,
    /// whereas a closure is specialised where it is made.
    @inlinable
    func transform<State, T, E>(
        state: State, mapError: @escaping (Failure) -> E, _ step: @escaping (inout State, Output) -> Step<T, E>
    ) -> AnyPublisher<T, E> {
        AnyPublisher { downstream in
            receive(subscriber: Transform(to: downstream, state: state, mapError: mapError, step: step))
        }
    }

    /// The same, leaving failures as they are.
    @inlinable
    func transform<State, T>(
        state: State, _ step: @escaping (inout State, Output) -> Step<T, Failure>
    ) -> AnyPublisher<T, Failure> {
        transform(state: state, mapError: { $0 }, step)
    }

    /// The same, where an error that `step` throws cancels upstream and fails the stream.
    @inlinable
    func tryTransform<State, T>(
        state: State, _ step: @escaping (inout State, Output) throws -> Step<T, any Error>
    ) -> AnyPublisher<T, any Error> {
        transform(state: state, mapError: { $0 as any Error }) { state, value in
            do { return try step(&state, value) } catch { return .end(.failure(error)) }
        }
    }
}

/// Every operator that turns one value into at most one, at once.
///
/// Demand passes through it untouched and upstream's signals are serial already, so it needs no queue and no lock,
/// nor the run-time checks for overlapping access.
@usableFromInline
final class Transform<Input, Failure: Error, State, Output, OutputFailure: Error>: Subscriber {
    @usableFromInline let downstream: AnySubscriber<Output, OutputFailure>
    @usableFromInline let step: (inout State, Input) -> Step<Output, OutputFailure>
    private let mapError: (Failure) -> OutputFailure
    @usableFromInline @exclusivity(unchecked) var state: State
    /// Nil once the stream has ended.
    @usableFromInline @exclusivity(unchecked) var tap: Tap?

    @usableFromInline
    init(
        to downstream: AnySubscriber<Output, OutputFailure>, state: State,
        mapError: @escaping (Failure) -> OutputFailure,
        step: @escaping (inout State, Input) -> Step<Output, OutputFailure>
    ) {
        self.downstream = downstream
        self.state = state
        self.mapError = mapError
        self.step = step
    }

    @usableFromInline
    func receive(subscription: any Subscription) {
        let tap = Tap(subscription)
        self.tap = tap
        downstream.receive(subscription: tap)
    }

    @inlinable
    func receive(_ input: Input) -> Demand {
        guard tap != nil else { return .none }
        switch step(&state, input) {
        case .send(let output):
            return downstream.deliver(output)
        case .skip:
            return .max(1)
        case .sendLast(let output):
            endEarly(.finished, after: .some(output))
        case .end(let completion):
            endEarly(completion)
        }
        return .none
    }

    @usableFromInline
    func receive(completion: Subscribers.Completion<Failure>) {
        if tap.take()?.close() == true { downstream.receive(completion: completion.mapError(mapError)) }
    }

    @usableFromInline
    func endEarly(_ completion: Subscribers.Completion<OutputFailure>, after last: Output? = nil) {
        // Taken first: a publisher of the caller's own may send again from inside the last delivery.
        guard let tap = tap.take() else { return }
        if let last { _ = downstream.deliver(last) }
        guard tap.close() else { return }
        tap.upstream.cancel()
        downstream.receive(completion: completion)
    }
}

/// Upstream's subscription as an operator hands it on. It notes a cancel, so that no completion follows one.
@usableFromInline
final class Tap: Subscription {
    let upstream: any Subscription
    private let onRequest: ((Demand) -> Void)?
    private let onCancel: (() -> Void)?
    private let isClosed = Atomic(false)

    init(_ upstream: any Subscription, onRequest: ((Demand) -> Void)? = nil, onCancel: (() -> Void)? = nil) {
        self.upstream = upstream
        self.onRequest = onRequest
        self.onCancel = onCancel
    }

    /// True for the first caller only.
    func close() -> Bool {
        !isClosed.exchange(true, ordering: .relaxed)
    }

    @usableFromInline
    func request(_ demand: Demand) {
        guard !isClosed.load(ordering: .relaxed) else { return }
        onRequest?(demand)
        upstream.request(demand)
    }

    @usableFromInline
    func cancel() {
        guard close() else { return }
        onCancel?()
        upstream.cancel()
    }
}
