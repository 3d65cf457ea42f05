extension Publisher {
    /// Pairs the values of two publishers in order, and finishes when no more pairs can be made.
    @inlinable
    public func zip<P: Publisher>(_ other: P) -> AnyPublisher<(Output, P.Output), Failure>
    where P.Failure == Failure {
        Publishers.Zip(self, other).eraseToAnyPublisher()
    }

    /// Pairs the values of two publishers in order, and turns each pair into a value.
    @preconcurrency @inlinable
    public func zip<P: Publisher, T>(
        _ other: P, _ transform: @escaping @Sendable (Output, P.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure {
        zip(other).map(transform)
    }

    /// Makes triples of the values of three publishers in order.
    public func zip<P: Publisher, Q: Publisher>(
        _ second: P, _ third: Q
    ) -> AnyPublisher<(Output, P.Output, Q.Output), Failure> where P.Failure == Failure, Q.Failure == Failure {
        zip(second).zip(third).map { ($0.0, $0.1, $1) }
    }

    /// Turns each triple of the values of three publishers into a value.
    @preconcurrency
    public func zip<P: Publisher, Q: Publisher, T>(
        _ second: P, _ third: Q, _ transform: @escaping @Sendable (Output, P.Output, Q.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure, Q.Failure == Failure {
        zip(second, third).map(transform)
    }

    /// Takes the values of four publishers together, in order.
    public func zip<P: Publisher, Q: Publisher, R: Publisher>(
        _ second: P, _ third: Q, _ fourth: R
    ) -> AnyPublisher<(Output, P.Output, Q.Output, R.Output), Failure>
    where P.Failure == Failure, Q.Failure == Failure, R.Failure == Failure {
        zip(second, third).zip(fourth).map { ($0.0, $0.1, $0.2, $1) }
    }

    /// Takes the values of four publishers together, in order, and turns them into a value.
    @preconcurrency
    public func zip<P: Publisher, Q: Publisher, R: Publisher, T>(
        _ second: P, _ third: Q, _ fourth: R,
        _ transform: @escaping @Sendable (Output, P.Output, Q.Output, R.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure, Q.Failure == Failure, R.Failure == Failure {
        zip(second, third, fourth).map(transform)
    }
}

extension Publishers {
    /// Pairs the values of two publishers in order. Each is asked for as many values as pairs are demanded.
    public struct Zip<A: Publisher, B: Publisher>: Publisher where A.Failure == B.Failure {
        public typealias Output = (A.Output, B.Output)
        public typealias Failure = A.Failure

        @usableFromInline let a: A
        @usableFromInline let b: B

        /// Pairs the values of `a` with those of `b`.
        @inlinable
        public init(_ a: A, _ b: B) {
            self.a = a
            self.b = b
        }

        @inlinable
        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            let outlet = Outlet(to: AnySubscriber(subscriber))
            // Both are guarded by the outlet's lock.
            var (left, right) = (ZipSide<A.Output>(), ZipSide<B.Output>())

            func pair(after change: () -> Void) {
                outlet.update { flow in
                    change()
                    if !right.values.isEmpty, let x = left.values.popFirst(), let y = right.values.popFirst() {
                        flow.send((x, y))
                    }
                    if left.isSpent || right.isSpent { flow.finish(.finished) }
                }
            }

            let (first, second) = (outlet.own(Inlet()), outlet.own(Inlet()))
            outlet.onDemand { demand in
                first.request(demand)
                second.request(demand)
            }
            first.connect(to: a) { value in
                pair { left.values.append(value) }
            } onCompletion: { completion in
                if completion.isFailure { outlet.finish(completion) } else { pair { left.isFinished = true } }
            }
            second.connect(to: b) { value in
                pair { right.values.append(value) }
            } onCompletion: { completion in
                if completion.isFailure { outlet.finish(completion) } else { pair { right.isFinished = true } }
            }
        }
    }
}

extension Publishers.Zip: Sendable where A: Sendable, B: Sendable {}

@usableFromInline
struct ZipSide<Value> {
    @usableFromInline var values = Queue<Value>()
    @usableFromInline var isFinished = false

    @inlinable
    init() {}

    @inlinable var isSpent: Bool { isFinished && values.isEmpty }
}
