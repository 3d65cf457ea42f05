// Inside a publisher, methods called `print`, `min` and `max` would hide Swift's functions of those names, and break
// programs that call them. A dynamic member hides nothing, since the compiler looks for one only after a dot.

extension Publisher {
    /// Makes `publisher.print()`, `publisher.min()` and `publisher.max()` work.
    public subscript<Operator>(dynamicMember name: KeyPath<NamesakeOperators<Output, Failure>, Operator>) -> Operator {
        let operators = NamesakeOperators(upstream: AnyPublisher(self), upstreamType: Self.self)
        return operators[keyPath: name]
    }
}

/// The operators that share their names with Swift's functions. Call them on a publisher, like any other.
public struct NamesakeOperators<Output, Failure: Error> {
    let upstream: AnyPublisher<Output, Failure>
    let upstreamType: Any.Type

    /// Writes a line for each signal that passes, in either direction.
    public var print: Print { Print(upstream: upstream, upstreamType: upstreamType) }

    /// Sends the least value, if there was any, when upstream finishes. Of equals it is the first.
    public var min: Extreme { Extreme(upstream: upstream, wantsLeast: true) }

    /// Sends the greatest value, if there was any, when upstream finishes. Of equals it is the first.
    public var max: Extreme { Extreme(upstream: upstream, wantsLeast: false) }

    /// The `print` operator, before it is called.
    public struct Print {
        let upstream: AnyPublisher<Output, Failure>
        let upstreamType: Any.Type

        /// Starts each line with `prefix`, and writes it to `stream` or else to standard output.
        public func callAsFunction(
            _ prefix: String = "", to stream: (any TextOutputStream)? = nil
        ) -> AnyPublisher<Output, Failure> {
            upstream.printSignals(of: upstreamType, prefix: prefix, to: stream)
        }
    }

    /// The `min` or `max` operator, before it is called.
    public struct Extreme {
        let upstream: AnyPublisher<Output, Failure>
        let wantsLeast: Bool

        /// Compares the values with `<`.
        public func callAsFunction() -> AnyPublisher<Output, Failure> where Output: Comparable {
            choose { $0 < $1 }
        }

        /// Compares the values with a closure.
        @preconcurrency
        public func callAsFunction(
            by areInIncreasingOrder: @escaping @Sendable (Output, Output) -> Bool
        ) -> AnyPublisher<Output, Failure> {
            choose(by: areInIncreasingOrder)
        }

        private func choose(by isLess: @escaping (Output, Output) -> Bool) -> AnyPublisher<Output, Failure> {
            let records = upstream.removeRepeats { best, value in
                let isBetter = wantsLeast ? isLess(value, best) : isLess(best, value)
                return !isBetter
            }
            return records.last()
        }
    }
}
