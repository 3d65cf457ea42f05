extension Publisher {
    /// The values, for a `for await` loop, or `for try await` if the publisher can fail.
    ///
    /// Each `next()` is one unit of demand. Cancelling the task, or leaving the loop, cancels upstream.
    @inlinable public var values: AsyncPublisher<Self> { AsyncPublisher(self) }
}

/// Combine's name for the values of a publisher that can fail. With typed throws, one type serves for both.
public typealias AsyncThrowingPublisher = AsyncPublisher

/// A publisher as an asynchronous sequence. Each iterator is one subscription, made by its first `next()`.
public struct AsyncPublisher<Upstream: Publisher>: AsyncSequence {
    public typealias Element = Upstream.Output
    public typealias Failure = Upstream.Failure

    @usableFromInline let upstream: Upstream

    /// The values of `publisher`.
    @inlinable
    public init(_ publisher: Upstream) {
        upstream = publisher
    }

    @inlinable
    public func makeAsyncIterator() -> Iterator {
        Iterator(upstream)
    }

    /// One subscription, which lasts as long as the iterator does.
    public struct Iterator: AsyncIteratorProtocol {
        @usableFromInline var unconnected: Upstream?
        @usableFromInline let rendezvous: Rendezvous<Element, Failure>
        @usableFromInline let lifetime: AnyCancellable

        @inlinable
        init(_ upstream: Upstream) {
            rendezvous = Rendezvous()
            unconnected = upstream
            lifetime = AnyCancellable(rendezvous)
        }

        /// Demands one value and waits for it. Nil means that the stream finished or the task was cancelled.
        @inlinable
        public mutating func next(
            isolation actor: isolated (any Actor)? = #isolation
        ) async throws(Upstream.Failure) -> Upstream.Output? {
            if Task.isCancelled { lifetime.cancel() }
            rendezvous.inlet.request(.max(1))
            if let upstream = unconnected.take() { rendezvous.connect(to: upstream) }
            if let outcome = rendezvous.takeOutcome() { return try outcome.get() }
            let outcome = await withTaskCancellationHandler { [rendezvous] in
                await withCheckedContinuation { rendezvous.add($0) }
            } onCancel: { [lifetime] in
                lifetime.cancel()
            }
            return try outcome.value.get()
        }
    }
}

extension AsyncPublisher: Sendable where Upstream: Sendable {}

/// Where a task meets the publisher's next signal, whichever of them comes first.
@usableFromInline
final class Rendezvous<Element, Failure: Error>: Cancellable {
    @usableFromInline typealias Outcome = Result<Element?, Failure>
    @usableFromInline typealias Waiter = CheckedContinuation<Handover<Outcome>, Never>

    @usableFromInline
    struct State {
        @usableFromInline var waiters = Queue<Waiter>()
        @usableFromInline var outcomes = Queue<Outcome>()
        @usableFromInline var hasEnded = false

        @inlinable
        init() {}

        @inlinable
        mutating func takeOutcome() -> Outcome? {
            outcomes.popFirst() ?? (hasEnded ? .success(nil) : nil)
        }

        @inlinable
        mutating func takeMatch() -> (Waiter, Outcome)? {
            guard !waiters.isEmpty, let outcome = takeOutcome(), let waiter = waiters.popFirst() else { return nil }
            return (waiter, outcome)
        }
    }

    @usableFromInline let inlet = Inlet()
    @usableFromInline let state: Locked<State>

    @inlinable
    init() {
        state = Locked(State())
    }

    @inlinable
    func connect(to upstream: some Publisher<Element, Failure>) {
        inlet.connect(to: upstream) { [self] value in
            update { $0.outcomes.append(.success(value)) }
        } onCompletion: { [self] completion in
            update {
                if case .failure(let error) = completion { $0.outcomes.append(.failure(error)) }
                $0.hasEnded = true
            }
        }
    }

    @inlinable
    func takeOutcome() -> Outcome? {
        state.withLock { $0.takeOutcome() }
    }

    @inlinable
    func add(_ waiter: Waiter) {
        update { $0.waiters.append(waiter) }
    }

    @inlinable
    func cancel() {
        inlet.cancel()
        update { $0.hasEnded = true }
    }

    @inlinable
    func update(_ change: (inout State) -> Void) {
        state.withLock(change)
        while let (waiter, outcome) = state.withLock({ $0.takeMatch() }) {
            waiter.resume(returning: Handover(value: outcome))
        }
    }
}
