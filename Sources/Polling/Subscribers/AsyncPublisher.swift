extension Publisher {
    /// The values, for a `for await` loop, or `for try await` if the publisher can fail.
    ///
    /// Each `next()` is one unit of demand. Cancelling the task, or leaving the loop, cancels upstream.
    public var values: AsyncPublisher<Self> { AsyncPublisher(self) }
}

/// Combine's name for the values of a publisher that can fail. With typed throws, one type serves for both.
public typealias AsyncThrowingPublisher = AsyncPublisher

/// A publisher as an asynchronous sequence. Each iterator is one subscription, made by its first `next()`.
public struct AsyncPublisher<Upstream: Publisher>: AsyncSequence {
    public typealias Element = Upstream.Output
    public typealias Failure = Upstream.Failure

    private let upstream: Upstream

    /// The values of `publisher`.
    public init(_ publisher: Upstream) {
        upstream = publisher
    }

    public func makeAsyncIterator() -> Iterator {
        Iterator(upstream)
    }

    /// One subscription, which lasts as long as the iterator does.
    public struct Iterator: AsyncIteratorProtocol {
        private var unconnected: Upstream?
        private let rendezvous = Rendezvous<Element, Failure>()
        private let lifetime: AnyCancellable

        fileprivate init(_ upstream: Upstream) {
            unconnected = upstream
            lifetime = AnyCancellable(rendezvous)
        }

        /// Demands one value and waits for it. Nil means that the stream finished or the task was cancelled.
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

/// Where a task meets the publisher's next signal, whichever of them comes first.
private final class Rendezvous<Element, Failure: Error>: Cancellable {
    typealias Outcome = Result<Element?, Failure>
    typealias Waiter = CheckedContinuation<Handover<Outcome>, Never>

    private struct State {
        var waiters = Queue<Waiter>()
        var outcomes = Queue<Outcome>()
        var hasEnded = false

        mutating func takeOutcome() -> Outcome? {
            outcomes.popFirst() ?? (hasEnded ? .success(nil) : nil)
        }

        mutating func takeMatch() -> (Waiter, Outcome)? {
            guard !waiters.isEmpty, let outcome = takeOutcome(), let waiter = waiters.popFirst() else { return nil }
            return (waiter, outcome)
        }
    }

    let inlet = Inlet<Element, Failure>()
    private let state = Locked(State())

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

    func takeOutcome() -> Outcome? {
        state.withLock { $0.takeOutcome() }
    }

    func add(_ waiter: Waiter) {
        update { $0.waiters.append(waiter) }
    }

    func cancel() {
        inlet.cancel()
        update { $0.hasEnded = true }
    }

    private func update(_ change: (inout State) -> Void) {
        state.withLock(change)
        while let (waiter, outcome) = state.withLock({ $0.takeMatch() }) {
            waiter.resume(returning: Handover(value: outcome))
        }
    }
}
