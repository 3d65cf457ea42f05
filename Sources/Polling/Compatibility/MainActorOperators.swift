// See WithoutIsolation.swift.

extension Publisher {
    @available(*, deprecated, message: "this does not run the function on the main actor; add `on: MainActor.self`")
    @_disfavoredOverload
    public func sink(
        notOn actor: MainActor.Type = MainActor.self,
        receiveCompletion: @escaping @MainActor (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable {
        sink(
            confined: (), receiveCompletion: withoutIsolation(receiveCompletion),
            receiveValue: withoutIsolation(receiveValue))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor; add `on: MainActor.self`")
    @preconcurrency @_disfavoredOverload
    public func sink(
        valuesNotOn actor: MainActor.Type = MainActor.self,
        receiveCompletion: @escaping @Sendable (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable {
        sink(confined: (), receiveCompletion: receiveCompletion, receiveValue: withoutIsolation(receiveValue))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor; add `on: MainActor.self`")
    @preconcurrency @_disfavoredOverload
    public func sink(
        completionNotOn actor: MainActor.Type = MainActor.self,
        receiveCompletion: @escaping @MainActor (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @Sendable (Output) -> Void
    ) -> AnyCancellable {
        sink(confined: (), receiveCompletion: withoutIsolation(receiveCompletion), receiveValue: receiveValue)
    }

    @available(*, deprecated, message: "this does not run the function on the main actor; add `on: MainActor.self`")
    @_disfavoredOverload
    public func sink(
        notOn actor: MainActor.Type = MainActor.self, receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable where Failure == Never {
        sink(confined: (), receiveValue: withoutIsolation(receiveValue))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor; add `on: MainActor.self`")
    @_disfavoredOverload
    public func map<T>(
        notOn actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Output) -> T
    ) -> AnyPublisher<T, Failure> {
        map(confined: (), withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor; add `on: MainActor.self`")
    @_disfavoredOverload
    public func compactMap<T>(
        notOn actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Output) -> T?
    ) -> AnyPublisher<T, Failure> {
        map(confined: (), withoutIsolation(transform)).compactMap { $0 }
    }

    @available(*, deprecated, message: "this does not run the function on the main actor; add `on: MainActor.self`")
    @_disfavoredOverload
    public func filter(
        notOn actor: MainActor.Type = MainActor.self, _ isIncluded: @escaping @MainActor (Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        filter(confined: (), withoutIsolation(isIncluded))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func tryMap<T>(
        notOn actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Output) throws -> T
    ) -> AnyPublisher<T, any Error> {
        tryMap(withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func mapError<E: Error>(
        notOn actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Failure) -> E
    ) -> AnyPublisher<Output, E> {
        mapError(withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func asyncMap<T>(
        notOn actor: MainActor.Type = MainActor.self,
        _ transform: @escaping @MainActor (Output, _ done: @escaping (T) -> Void) -> (any Cancellable)?
    ) -> AnyPublisher<T, Failure> {
        asyncMap(withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func scan<T>(
        notOn actor: MainActor.Type = MainActor.self, _ initialResult: T,
        _ nextPartialResult: @escaping @MainActor (T, Output) -> T
    ) -> AnyPublisher<T, Failure> {
        scan(initialResult, withoutIsolation(nextPartialResult))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func reduce<T>(
        notOn actor: MainActor.Type = MainActor.self, _ initialResult: T,
        _ nextPartialResult: @escaping @MainActor (T, Output) -> T
    ) -> AnyPublisher<T, Failure> {
        reduce(initialResult, withoutIsolation(nextPartialResult))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func removeDuplicates(
        notOn actor: MainActor.Type = MainActor.self, by predicate: @escaping @MainActor (Output, Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        removeDuplicates(by: withoutIsolation(predicate))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func prefix(
        notOn actor: MainActor.Type = MainActor.self, while predicate: @escaping @MainActor (Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        prefix(while: withoutIsolation(predicate))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func first(
        notOn actor: MainActor.Type = MainActor.self, where predicate: @escaping @MainActor (Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        first(where: withoutIsolation(predicate))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func flatMap<P: Publisher>(
        notOn actor: MainActor.Type = MainActor.self, maxPublishers: Subscribers.Demand = .unlimited,
        _ transform: @escaping @MainActor (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Failure {
        flatMap(maxPublishers: maxPublishers, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func flatMap<P: Publisher>(
        notOn actor: MainActor.Type = MainActor.self, maxPublishers: Subscribers.Demand = .unlimited,
        _ transform: @escaping @MainActor (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Never {
        flatMap(maxPublishers: maxPublishers, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func flatMap<P: Publisher>(
        notOn actor: MainActor.Type = MainActor.self, maxPublishers: Subscribers.Demand = .unlimited,
        _ transform: @escaping @MainActor (Output) -> P
    ) -> AnyPublisher<P.Output, P.Failure> where Failure == Never {
        flatMap(maxPublishers: maxPublishers, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func zip<P: Publisher, T>(
        notOn actor: MainActor.Type = MainActor.self, _ other: P,
        _ transform: @escaping @MainActor (Output, P.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure {
        zip(other, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func combineLatest<P: Publisher, T>(
        notOn actor: MainActor.Type = MainActor.self, _ other: P,
        _ transform: @escaping @MainActor (Output, P.Output) -> T
    ) -> AnyPublisher<T, Failure> where P.Failure == Failure {
        combineLatest(other, withoutIsolation(transform))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func `catch`<P: Publisher>(
        notOn actor: MainActor.Type = MainActor.self, _ handler: @escaping @MainActor (Failure) -> P
    ) -> AnyPublisher<Output, P.Failure> where P.Output == Output {
        self.catch(withoutIsolation(handler))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func retry(
        notOn actor: MainActor.Type = MainActor.self, _ retries: Int, backoff: Backoff,
        scheduler: any Scheduler = EventLoop.shared,
        when shouldRetry: @escaping @MainActor (Failure) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        retry(retries, backoff: backoff, scheduler: scheduler, when: withoutIsolation(shouldRetry))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func timeout(
        notOn actor: MainActor.Type = MainActor.self, _ interval: Duration, scheduler: some SchedulerProvider,
        options: SchedulerOptions? = nil,
        customError: (@MainActor () -> Failure)?
    ) -> AnyPublisher<Output, Failure> {
        timeout(interval, scheduler: scheduler, options: options, customError: customError.map(withoutIsolation))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    public func handleEvents(
        notOn actor: MainActor.Type = MainActor.self,
        receiveSubscription: (@MainActor (any Subscription) -> Void)? = nil,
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

extension Publishers.BufferingStrategy {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    public static func customError(
        notOn actor: MainActor.Type = MainActor.self, _ makeError: @escaping @MainActor () -> Failure
    ) -> Self {
        .customError(withoutIsolation(makeError))
    }
}
