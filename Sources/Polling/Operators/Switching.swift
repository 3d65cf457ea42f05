extension Publisher {
    /// Passes on the values of the newest publisher that upstream has sent, and cancels the one before it.
    ///
    /// It finishes when both upstream and the newest publisher have.
    public func switchToLatest() -> some Publisher<Output.Output, Failure>
    where Output: Publisher, Output.Failure == Failure {
        followLatest()
    }

    /// The same, for inner publishers that cannot fail.
    @_disfavoredOverload
    public func switchToLatest() -> some Publisher<Output.Output, Failure>
    where Output: Publisher, Output.Failure == Never {
        map { $0.setFailureType(to: Failure.self) }.followLatest()
    }

    /// The same, for an upstream that cannot fail.
    @_disfavoredOverload
    public func switchToLatest() -> some Publisher<Output.Output, Output.Failure>
    where Output: Publisher, Failure == Never {
        setFailureType(to: Output.Failure.self).followLatest()
    }

    private func followLatest() -> OutletPublisher<Output.Output, Failure>
    where Output: Publisher, Output.Failure == Failure {
        OutletPublisher { outlet in
            let relay = Relay(to: outlet)
            // All are guarded by the outlet's lock.
            var (started, finished, isUpstreamFinished) = (0, 0, false)
            outlet.own(Inlet<Output, Failure>(demand: .unlimited)).connect(to: self) { inner in
                let number = outlet.update { _ in
                    started += 1
                    return started
                }
                relay.follow(inner) { completion in
                    outlet.update { flow in
                        guard number == started else { return }
                        finished = number
                        if completion.isFailure || isUpstreamFinished { flow.finish(completion) }
                    }
                }
            } onCompletion: { completion in
                outlet.update { flow in
                    isUpstreamFinished = true
                    if completion.isFailure || finished == started { flow.finish(completion) }
                }
            }
        }
    }

    /// Goes on with another publisher when this one finishes.
    public func append(_ suffix: some Publisher<Output, Failure>) -> some Publisher<Output, Failure> {
        OutletPublisher<Output, Failure> { outlet in
            let relay = Relay(to: outlet)
            relay.follow(self) { completion in
                guard case .finished = completion else { return outlet.finish(completion) }
                relay.follow(suffix, onCompletion: outlet.finish)
            }
        }
    }

    /// Sends these values after upstream's.
    public func append(_ elements: Output...) -> some Publisher<Output, Failure> {
        append(Publishers.Sequence<[Output], Failure>(sequence: elements))
    }

    /// Sends these values before subscribing to upstream.
    public func prepend(_ elements: Output...) -> some Publisher<Output, Failure> {
        Publishers.Sequence<[Output], Failure>(sequence: elements).append(self)
    }
}
