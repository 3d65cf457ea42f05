extension Publisher {
    /// Passes on the values of both as they come, and finishes when both have. A failure cancels the other.
    @inlinable
    public func merge(with other: some Publisher<Output, Failure>) -> AnyPublisher<Output, Failure> {
        Publishers.MergeMany(AnyPublisher(self), AnyPublisher(other)).eraseToAnyPublisher()
    }

    /// Passes on the values of all three as they come.
    @inlinable
    public func merge(
        with second: some Publisher<Output, Failure>, _ third: some Publisher<Output, Failure>
    ) -> AnyPublisher<Output, Failure> {
        Publishers.MergeMany(AnyPublisher(self), AnyPublisher(second), AnyPublisher(third)).eraseToAnyPublisher()
    }

    /// Passes on the values of all four as they come.
    @inlinable
    public func merge(
        with second: some Publisher<Output, Failure>, _ third: some Publisher<Output, Failure>,
        _ fourth: some Publisher<Output, Failure>
    ) -> AnyPublisher<Output, Failure> {
        Publishers.MergeMany(AnyPublisher(self), AnyPublisher(second), AnyPublisher(third), AnyPublisher(fourth))
            .eraseToAnyPublisher()
    }
}

extension Publishers {
    /// Passes on the values of any number of publishers as they come. Each is asked for one value ahead of demand.
    public struct MergeMany<Upstream: Publisher>: Publisher {
        public typealias Output = Upstream.Output
        public typealias Failure = Upstream.Failure

        @usableFromInline let publishers: [Upstream]

        /// Merges these publishers.
        public init(_ upstream: Upstream...) {
            publishers = upstream
        }

        /// Merges a sequence of publishers.
        public init(_ upstream: some Swift.Sequence<Upstream>) {
            publishers = Array(upstream)
        }

        @inlinable
        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            let all = Sequence<[Upstream], Failure>(sequence: publishers)
            all.flatten(.unlimited) { $0 }.receive(subscriber: subscriber)
        }
    }
}

extension Publishers.MergeMany: Sendable where Upstream: Sendable {}
