extension Publisher {
    /// Passes on the values of the newest publisher that upstream has sent, and cancels the one before it.
    ///
    /// It finishes when both upstream and the newest publisher have.
    @inlinable
    public func switchToLatest() -> AnyPublisher<Output.Output, Failure>
    where Output: Publisher, Output.Failure == Failure {
        followLatest()
    }

    /// The same, for inner publishers that cannot fail.
    @inlinable @_disfavoredOverload
    public func switchToLatest() -> AnyPublisher<Output.Output, Failure>
    where Output: Publisher, Output.Failure == Never {
        map { $0.setFailureType(to: Failure.self) }.followLatest()
    }

    /// The same, for an upstream that cannot fail.
    @inlinable @_disfavoredOverload
    public func switchToLatest() -> AnyPublisher<Output.Output, Output.Failure>
    where Output: Publisher, Failure == Never {
        setFailureType(to: Output.Failure.self).followLatest()
    }

    @inlinable
    func followLatest() -> AnyPublisher<Output.Output, Failure>
    where Output: Publisher, Output.Failure == Failure {
        .withOutlet { outlet in
            let relay = Relay(to: outlet)
            // All are guarded by the outlet's lock.
            var (started, finished, isUpstreamFinished) = (0, 0, false)
            outlet.own(Inlet(demand: .unlimited)).connect(to: self) { inner in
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
}
