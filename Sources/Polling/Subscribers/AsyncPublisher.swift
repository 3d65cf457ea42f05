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
            let (rendezvous, lifetime, upstream) = (rendezvous, lifetime, unconnected.take())
            let outcome = await withTaskCancellationHandler {
                await withCheckedContinuation { continuation in
                    rendezvous.demandOne(for: continuation)
                    if let upstream { rendezvous.connect(to: upstream) }
                }
            } onCancel: {
                lifetime.cancel()
            }
            return try outcome.value.get()
        }
    }
}

/// Where a waiting task meets the publisher's next signal.
private final class Rendezvous<Element, Failure: Error>: Cancellable {
    typealias Outcome = Result<Element?, Failure>
    typealias Waiter = CheckedContinuation<Handover<Outcome>, Never>

    private struct State {
        var waiters = Queue<Waiter>()
        /// What the next caller is told once the stream has ended. A failure is told once.
        var ending: Outcome?
    }

    private let inlet = Inlet<Element, Failure>()
    private let state = Locked(State())

    func connect(to upstream: some Publisher<Element, Failure>) {
        inlet.connect(to: upstream) { [self] value in
            state.withLock { $0.waiters.popFirst() }?.resume(returning: Handover(value: .success(value)))
        } onCompletion: { [self] completion in
            if case .failure(let error) = completion { end(with: .failure(error)) } else { end(with: .success(nil)) }
        }
    }

    func demandOne(for waiter: Waiter) {
        let ending = state.withLock { state -> Outcome? in
            if state.ending != nil { return exchange(&state.ending, with: .success(nil)) }
            state.waiters.append(waiter)
            return nil
        }
        if let ending { waiter.resume(returning: Handover(value: ending)) } else { inlet.request(.max(1)) }
    }

    func cancel() {
        inlet.cancel()
        end(with: .success(nil))
    }

    private func end(with ending: Outcome) {
        var waiters = state.withLock {
            $0.ending = $0.ending ?? ending
            return exchange(&$0.waiters, with: Queue())
        }
        while let waiter = waiters.popFirst() { demandOne(for: waiter) }
    }
}
