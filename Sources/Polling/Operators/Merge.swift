extension Publisher {
    /// Passes on the values of both as they come, and finishes when both have. A failure cancels the other.
    public func merge(with other: some Publisher<Output, Failure>) -> some Publisher<Output, Failure> {
        Publishers.MergeMany(eraseToAnyPublisher(), other.eraseToAnyPublisher())
    }

    /// Passes on the values of all three as they come.
    public func merge(
        with second: some Publisher<Output, Failure>, _ third: some Publisher<Output, Failure>
    ) -> some Publisher<Output, Failure> {
        Publishers.MergeMany(eraseToAnyPublisher(), second.eraseToAnyPublisher(), third.eraseToAnyPublisher())
    }
}

extension Publishers {
    /// Passes on the values of any number of publishers as they come. Each is asked for one value ahead of demand.
    public struct MergeMany<Upstream: Publisher>: Publisher {
        public typealias Output = Upstream.Output
        public typealias Failure = Upstream.Failure

        private let publishers: [Upstream]

        /// Merges these publishers.
        public init(_ upstream: Upstream...) {
            publishers = upstream
        }

        /// Merges a sequence of publishers.
        public init(_ upstream: some Swift.Sequence<Upstream>) {
            publishers = Array(upstream)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            Sequence<[Upstream], Failure>(sequence: publishers).flatMap { $0 }.receive(subscriber: subscriber)
        }
    }
}
