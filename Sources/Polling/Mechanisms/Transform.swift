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

/// Every operator that turns one value into at most one, at once.
///
/// Demand passes through it untouched and upstream's signals are serial already, so it needs no queue and no lock.
@usableFromInline
struct Transform<Upstream: Publisher, State, Output, Failure: Error>: Publisher {
    @usableFromInline let upstream: Upstream
    /// Each subscription starts from a copy of this.
    @usableFromInline let initial: State
    @usableFromInline let mapError: (Upstream.Failure) -> Failure
    @usableFromInline let step: (inout State, Upstream.Output) -> Step<Output, Failure>

    @inlinable
    init(
        _ upstream: Upstream, state: State, mapError: @escaping (Upstream.Failure) -> Failure,
        step: @escaping (inout State, Upstream.Output) -> Step<Output, Failure>
    ) {
        self.upstream = upstream
        self.initial = state
        self.mapError = mapError
        self.step = step
    }

    @inlinable
    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        upstream.receive(subscriber: Stage(self, to: subscriber))
    }

    @usableFromInline
    final class Stage<Downstream: Subscriber<Output, Failure>>: Subscriber {
        @usableFromInline let downstream: Downstream
        @usableFromInline let step: (inout State, Upstream.Output) -> Step<Output, Failure>
        let mapError: (Upstream.Failure) -> Failure
        @usableFromInline var state: State
        /// Nil once the stream has ended.
        @usableFromInline var tap: Tap?

        @usableFromInline
        init(_ transform: Transform, to downstream: Downstream) {
            self.downstream = downstream
            step = transform.step
            mapError = transform.mapError
            state = transform.initial
        }

        @usableFromInline
        func receive(subscription: any Subscription) {
            let tap = Tap(subscription)
            self.tap = tap
            downstream.receive(subscription: tap)
        }

        @inlinable
        func receive(_ input: Upstream.Output) -> Demand {
            guard tap != nil else { return .none }
            switch step(&state, input) {
            case .send(let output):
                return downstream.receive(output)
            case .skip:
                return .max(1)
            case .sendLast(let output):
                _ = downstream.receive(output)
                endEarly(.finished)
            case .end(let completion):
                endEarly(completion)
            }
            return .none
        }

        @usableFromInline
        func receive(completion: Subscribers.Completion<Upstream.Failure>) {
            if tap.take()?.close() == true { downstream.receive(completion: completion.mapError(mapError)) }
        }

        @usableFromInline
        func endEarly(_ completion: Subscribers.Completion<Failure>) {
            guard let tap = tap.take(), tap.close() else { return }
            tap.upstream.cancel()
            downstream.receive(completion: completion)
        }
    }
}

extension Publisher {
    /// A ``Transform`` that leaves failures as they are.
    @inlinable
    func transform<State, Result>(
        state: State, _ step: @escaping (inout State, Output) -> Step<Result, Failure>
    ) -> Transform<Self, State, Result, Failure> {
        Transform(self, state: state, mapError: { $0 }, step: step)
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
