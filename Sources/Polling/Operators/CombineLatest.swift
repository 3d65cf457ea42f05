extension Publisher {
    /// Sends the newest values of both whenever either sends one, once both have.
    @inlinable
    public func combineLatest<P: Publisher>(_ other: P) -> AnyPublisher<(Output, P.Output), Failure>
    where P.Failure == Failure {
        Publishers.CombineLatest(self, other).eraseToAnyPublisher()
    }

    /// Sends what `transform` makes of the newest values of both whenever either sends one, once both have.
    @preconcurrency @inlinable
    public func combineLatest<P: Publisher, T>(
        _ other: P, _ transform: @escaping @Sendable (Output, P.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure {
        combineLatest(other).map(transform)
    }

    /// Sends the newest values of all three whenever any sends one, once all have.
    public func combineLatest<P: Publisher, Q: Publisher>(
        _ second: P, _ third: Q
    ) -> AnyPublisher<(Output, P.Output, Q.Output), Failure> where P.Failure == Failure, Q.Failure == Failure {
        combineLatest(second).combineLatest(third).map { ($0.0, $0.1, $1) }
    }

    /// Sends what `transform` makes of the newest values of all three.
    @preconcurrency
    public func combineLatest<P: Publisher, Q: Publisher, T>(
        _ second: P, _ third: Q, _ transform: @escaping @Sendable (Output, P.Output, Q.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure, Q.Failure == Failure {
        combineLatest(second, third).map(transform)
    }

    /// Sends the newest values of all four whenever any sends one, once all have.
    public func combineLatest<P: Publisher, Q: Publisher, R: Publisher>(
        _ second: P, _ third: Q, _ fourth: R
    ) -> AnyPublisher<(Output, P.Output, Q.Output, R.Output), Failure>
    where P.Failure == Failure, Q.Failure == Failure, R.Failure == Failure {
        combineLatest(second, third).combineLatest(fourth).map { ($0.0, $0.1, $0.2, $1) }
    }

    /// Sends what `transform` makes of the newest values of all four.
    @preconcurrency
    public func combineLatest<P: Publisher, Q: Publisher, R: Publisher, T>(
        _ second: P, _ third: Q, _ fourth: R,
        _ transform: @escaping @Sendable (Output, P.Output, Q.Output, R.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure, Q.Failure == Failure, R.Failure == Failure {
        combineLatest(second, third, fourth).map(transform)
    }
}

extension Publishers {
    /// The newest values of two publishers. Of the pairs that come with no demand, it keeps the newest.
    ///
    /// It finishes when both have, or when one finishes without ever having sent a value.
    public struct CombineLatest<A: Publisher, B: Publisher>: Publisher where A.Failure == B.Failure {
        public typealias Output = (A.Output, B.Output)
        public typealias Failure = A.Failure

        @usableFromInline let a: A
        @usableFromInline let b: B

        /// Combines the newest values of `a` and `b`.
        @inlinable
        public init(_ a: A, _ b: B) {
            self.a = a
            self.b = b
        }

        @inlinable
        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            let outlet = Outlet(to: AnySubscriber(subscriber))
            let (first, second) = (outlet.own(Inlet()), outlet.own(Inlet()))
            // All are guarded by the outlet's lock.
            var (left, right) = (CombineLatestSide<A.Output>(), CombineLatestSide<B.Output>())
            var unpairedCount = 0

            func request(_ demand: Demand) {
                first.request(demand)
                second.request(demand)
            }

            func combine<Value>(after change: () -> Value?) {
                let (refund, _, _) = outlet.update { flow -> (Int, Value?, Output?) in
                    let replaced = change()
                    guard let x = left.latest, let y = right.latest else {
                        unpairedCount += 1
                        return (0, replaced, nil)
                    }
                    return (exchange(&unpairedCount, with: 0), replaced, flow.sendReplacingSurplus((x, y)))
                }
                // Values that came before there was a pair used up demand, and met none.
                request(.max(refund))
            }

            func end(_ completion: Subscribers.Completion<Failure>, after change: () -> Void) {
                outlet.update { flow in
                    change()
                    let isOver = (left.isFinished && right.isFinished) || left.isBarren || right.isBarren
                    if completion.isFailure || isOver { flow.finish(completion) }
                }
            }

            outlet.onDemand(request)
            first.connect(to: a) { value in
                combine { exchange(&left.latest, with: value) }
            } onCompletion: { completion in
                end(completion) { left.isFinished = true }
            }
            second.connect(to: b) { value in
                combine { exchange(&right.latest, with: value) }
            } onCompletion: { completion in
                end(completion) { right.isFinished = true }
            }
        }
    }
}

extension Publishers.CombineLatest: Sendable where A: Sendable, B: Sendable {}

@usableFromInline
struct CombineLatestSide<Value> {
    @usableFromInline var latest: Value?
    @usableFromInline var isFinished = false

    @inlinable
    init() {}

    @inlinable var isBarren: Bool { isFinished && latest == nil }
}
