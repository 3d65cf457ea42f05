extension Publisher {
    /// Goes on with another publisher if this one fails.
    @preconcurrency @inlinable @_disfavoredOverload
    public func `catch`<P: Publisher>(
        _ handler: @escaping @Sendable (Failure) -> P
    ) -> AnyPublisher<Output, P.Failure> where P.Output == Output {
        recover(by: handler)
    }

    @inlinable
    func recover<P: Publisher>(by handler: @escaping (Failure) -> P) -> AnyPublisher<Output, P.Failure>
    where P.Output == Output {
        .withOutlet { outlet in
            let relay = Relay(to: outlet)
            relay.follow(self) { completion in
                guard case .failure(let error) = completion else { return outlet.finish(.finished) }
                relay.follow(handler(error), onCompletion: outlet.finish)
            }
        }
    }

    /// Sends `output` in place of a failure, and finishes.
    public func replaceError(with output: Output) -> AnyPublisher<Output, Never> {
        recover { _ in Just(output) }
    }

    /// Subscribes again at once after a failure, up to `retries` times in all, and then passes the failure on.
    public func retry(_ retries: Int) -> AnyPublisher<Output, Failure> {
        .withOutlet { outlet in
            let relay = Relay(to: outlet)
            func attempt(retriesLeft: Int) {
                relay.follow(self) { completion in
                    guard case .failure = completion, retriesLeft > 0 else { return outlet.finish(completion) }
                    attempt(retriesLeft: retriesLeft - 1)
                }
            }
            attempt(retriesLeft: retries)
        }
    }

    /// Subscribes again after a failure and a wait, up to `retries` times in a row. A value starts the count afresh.
    ///
    /// A failure for which `shouldRetry` is false is passed on at once.
    @preconcurrency
    public func retry(
        _ retries: Int, backoff: Backoff, scheduler: any Scheduler = EventLoop.shared,
        when shouldRetry: @escaping @Sendable (Failure) -> Bool = { _ in true }
    ) -> AnyPublisher<Output, Failure> {
        .withOutlet { outlet in
            let relay = Relay(to: outlet)
            let timer = outlet.own(Slot())
            func attempt(afterFailures earlier: Int) {
                var failures = earlier
                let watched = map { value in
                    failures = 0
                    return value
                }
                relay.follow(watched) { completion in
                    guard case .failure(let error) = completion, failures < retries, shouldRetry(error) else {
                        return outlet.finish(completion)
                    }
                    let due = scheduler.now + backoff.delay(afterFailures: failures + 1)
                    timer.schedule(on: scheduler, at: due) { attempt(afterFailures: failures + 1) }
                }
            }
            attempt(afterFailures: 0)
        }
    }
}
