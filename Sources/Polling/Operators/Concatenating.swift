extension Publisher {
    /// Goes on with another publisher when this one finishes.
    public func append(_ suffix: some Publisher<Output, Failure>) -> AnyPublisher<Output, Failure> {
        .withOutlet { outlet in
            let relay = Relay(to: outlet)
            relay.follow(self) { completion in
                guard case .finished = completion else { return outlet.finish(completion) }
                relay.follow(suffix, onCompletion: outlet.finish)
            }
        }
    }

    /// Sends these values after upstream's.
    public func append(_ elements: Output...) -> AnyPublisher<Output, Failure> {
        append(Publishers.Sequence<[Output], Failure>(sequence: elements))
    }

    /// Sends the elements of a sequence after upstream's values.
    @_disfavoredOverload
    public func append<S: Sequence<Output>>(_ elements: S) -> AnyPublisher<Output, Failure> {
        append(Publishers.Sequence<S, Failure>(sequence: elements))
    }

    /// Sends the values of another publisher, and subscribes to upstream when that finishes.
    @_disfavoredOverload
    public func prepend(_ prefix: some Publisher<Output, Failure>) -> AnyPublisher<Output, Failure> {
        prefix.append(self)
    }

    /// Sends the elements of a sequence before subscribing to upstream.
    @_disfavoredOverload
    public func prepend<S: Sequence<Output>>(_ elements: S) -> AnyPublisher<Output, Failure> {
        Publishers.Sequence<S, Failure>(sequence: elements).append(self)
    }

    /// Sends these values before subscribing to upstream.
    public func prepend(_ elements: Output...) -> AnyPublisher<Output, Failure> {
        Publishers.Sequence<[Output], Failure>(sequence: elements).append(self)
    }
}
