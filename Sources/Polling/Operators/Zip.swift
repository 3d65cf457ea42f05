extension Publisher {
    /// Pairs the values of two publishers in order, and finishes when no more pairs can be made.
    public func zip<P: Publisher>(_ other: P) -> some Publisher<(Output, P.Output), Failure>
    where P.Failure == Failure {
        Publishers.Zip(self, other)
    }

    /// Pairs the values of two publishers in order, and turns each pair into a value.
    public func zip<P: Publisher, T>(
        _ other: P, _ transform: @escaping (Output, P.Output) -> T
    ) -> some Publisher<T, Failure> where P.Failure == Failure {
        zip(other).map(transform)
    }

    /// Makes triples of the values of three publishers in order.
    public func zip<P: Publisher, Q: Publisher>(
        _ second: P, _ third: Q
    ) -> some Publisher<(Output, P.Output, Q.Output), Failure> where P.Failure == Failure, Q.Failure == Failure {
        zip(second).zip(third).map { ($0.0, $0.1, $1) }
    }
}

extension Publishers {
    /// Pairs the values of two publishers in order. Each is asked for as many values as pairs are demanded.
    public struct Zip<A: Publisher, B: Publisher>: Publisher where A.Failure == B.Failure {
        public typealias Output = (A.Output, B.Output)
        public typealias Failure = A.Failure

        private let a: A
        private let b: B

        /// Pairs the values of `a` with those of `b`.
        public init(_ a: A, _ b: B) {
            self.a = a
            self.b = b
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            let outlet = Outlet(to: AnySubscriber(subscriber))
            // Both are guarded by the outlet's lock.
            var (left, right) = (Side<A.Output>(), Side<B.Output>())

            func pair(after change: () -> Void) {
                outlet.update { flow in
                    change()
                    if !right.values.isEmpty, let x = left.values.popFirst(), let y = right.values.popFirst() {
                        flow.send((x, y))
                    }
                    if left.isSpent || right.isSpent { flow.finish(.finished) }
                }
            }

            let (first, second) = (outlet.own(Inlet<A.Output, Failure>()), outlet.own(Inlet<B.Output, Failure>()))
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

private struct Side<Value> {
    var values = Queue<Value>()
    var isFinished = false

    var isSpent: Bool { isFinished && values.isEmpty }
}
