// See WithoutIsolation.swift.

extension Publisher {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func tryMap<T>(
        on actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Output) throws -> T
    ) -> AnyPublisher<T, any Error> {
        tryMap(withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func mapError<E: Error>(
        on actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Failure) -> E
    ) -> AnyPublisher<Output, E> {
        mapError(withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func asyncMap<T>(
        on actor: MainActor.Type = MainActor.self,
        _ transform: @escaping @MainActor (Output, _ done: @escaping (T) -> Void) -> (any Cancellable)?
    ) -> AnyPublisher<T, Failure> {
        asyncMap(withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func scan<T>(
        on actor: MainActor.Type = MainActor.self, _ initialResult: T,
        _ nextPartialResult: @escaping @MainActor (T, Output) -> T
    ) -> AnyPublisher<T, Failure> {
        scan(initialResult, withoutIsolation(nextPartialResult))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func reduce<T>(
        on actor: MainActor.Type = MainActor.self, _ initialResult: T,
        _ nextPartialResult: @escaping @MainActor (T, Output) -> T
    ) -> AnyPublisher<T, Failure> {
        reduce(initialResult, withoutIsolation(nextPartialResult))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func removeDuplicates(
        on actor: MainActor.Type = MainActor.self, by predicate: @escaping @MainActor (Output, Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        removeDuplicates(by: withoutIsolation(predicate))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func prefix(
        on actor: MainActor.Type = MainActor.self, while predicate: @escaping @MainActor (Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        prefix(while: withoutIsolation(predicate))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func first(
        on actor: MainActor.Type = MainActor.self, where predicate: @escaping @MainActor (Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        first(where: withoutIsolation(predicate))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func flatMap<P: Publisher>(
        on actor: MainActor.Type = MainActor.self, maxPublishers: Subscribers.Demand = .unlimited,
        _ transform: @escaping @MainActor (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Failure {
        flatMap(maxPublishers: maxPublishers, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func flatMap<P: Publisher>(
        on actor: MainActor.Type = MainActor.self, maxPublishers: Subscribers.Demand = .unlimited,
        _ transform: @escaping @MainActor (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Never {
        flatMap(maxPublishers: maxPublishers, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func flatMap<P: Publisher>(
        on actor: MainActor.Type = MainActor.self, maxPublishers: Subscribers.Demand = .unlimited,
        _ transform: @escaping @MainActor (Output) -> P
    ) -> AnyPublisher<P.Output, P.Failure> where Failure == Never {
        flatMap(maxPublishers: maxPublishers, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func zip<P: Publisher, T>(
        on actor: MainActor.Type = MainActor.self, _ other: P, _ transform: @escaping @MainActor (Output, P.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure {
        zip(other, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func combineLatest<P: Publisher, T>(
        on actor: MainActor.Type = MainActor.self, _ other: P, _ transform: @escaping @MainActor (Output, P.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure {
        combineLatest(other, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func `catch`<P: Publisher>(
        on actor: MainActor.Type = MainActor.self, _ handler: @escaping @MainActor (Failure) -> P
    ) -> AnyPublisher<Output, P.Failure> where P.Output == Output {
        self.catch(withoutIsolation(handler))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func retry(
        on actor: MainActor.Type = MainActor.self, _ retries: Int, backoff: Backoff,
        scheduler: any Scheduler = EventLoop.shared,
        when shouldRetry: @escaping @MainActor (Failure) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        retry(retries, backoff: backoff, scheduler: scheduler, when: withoutIsolation(shouldRetry))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func timeout(
        on actor: MainActor.Type = MainActor.self, _ interval: Duration, scheduler: some SchedulerProvider,
        options: SchedulerOptions? = nil,
        customError: (@MainActor () -> Failure)?
    ) -> AnyPublisher<Output, Failure> {
        timeout(interval, scheduler: scheduler, options: options, customError: customError.map(withoutIsolation))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func handleEvents(
        on actor: MainActor.Type = MainActor.self, receiveSubscription: (@MainActor (any Subscription) -> Void)? = nil,
        receiveOutput: (@MainActor (Output) -> Void)? = nil,
        receiveCompletion: (@MainActor (Subscribers.Completion<Failure>) -> Void)? = nil,
        receiveCancel: (@MainActor () -> Void)? = nil,
        receiveRequest: (@MainActor (Subscribers.Demand) -> Void)? = nil
    ) -> AnyPublisher<Output, Failure> {
        // A call of `handleEvents` would choose this twin again, and never return.
        HandleEvents(
            upstream: self, onSubscription: receiveSubscription.map(withoutIsolation),
            onOutput: receiveOutput.map(withoutIsolation), onCompletion: receiveCompletion.map(withoutIsolation),
            onCancel: receiveCancel.map(withoutIsolation), onRequest: receiveRequest.map(withoutIsolation)
        ).eraseToAnyPublisher()
    }
}
