import Dispatch

// A closure that is marked `@MainActor` runs there: at once if its value was sent there, and otherwise by way of the
// main queue. The first parameter only gives these overloads another name, and callers leave it out.

extension Publisher {
    /// Passes every value and the completion to closures on the main actor.
    @_disfavoredOverload
    public func sink(
        on actor: MainActor.Type = MainActor.self,
        receiveCompletion: @escaping @MainActor (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable {
        onMainActor.sink {
            callOnMainActor(receiveCompletion, with: $0)
        } receiveValue: {
            callOnMainActor(receiveValue, with: $0)
        }
    }

    /// The same, where only the closure for values is marked.
    @preconcurrency @_disfavoredOverload
    public func sink(
        withValuesOn actor: MainActor.Type = MainActor.self,
        receiveCompletion: @escaping @Sendable (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable {
        onMainActor.sink(receiveCompletion: receiveCompletion) { callOnMainActor(receiveValue, with: $0) }
    }

    /// The same, where only the closure for the completion is marked.
    @preconcurrency @_disfavoredOverload
    public func sink(
        withCompletionOn actor: MainActor.Type = MainActor.self,
        receiveCompletion: @escaping @MainActor (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @Sendable (Output) -> Void
    ) -> AnyCancellable {
        onMainActor.sink(
            receiveCompletion: { callOnMainActor(receiveCompletion, with: $0) }, receiveValue: receiveValue)
    }

    /// Passes every value to a closure on the main actor.
    @_disfavoredOverload
    public func sink(
        on actor: MainActor.Type = MainActor.self, receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable where Failure == Never {
        onMainActor.sink { callOnMainActor(receiveValue, with: $0) }
    }

    /// Turns each value into another, on the main actor.
    @_disfavoredOverload
    public func map<T>(
        on actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Output) -> T
    ) -> AnyPublisher<T, Failure> {
        onMainActor.map { callOnMainActor(transform, with: $0) }
    }

    /// Turns each value into another, on the main actor, and leaves out those that give nil.
    @_disfavoredOverload
    public func compactMap<T>(
        on actor: MainActor.Type = MainActor.self, _ transform: @escaping @MainActor (Output) -> T?
    ) -> AnyPublisher<T, Failure> {
        map(on: actor, transform).compactMap { $0 }
    }

    /// Passes on the values that satisfy `isIncluded`, on the main actor.
    @_disfavoredOverload
    public func filter(
        on actor: MainActor.Type = MainActor.self, _ isIncluded: @escaping @MainActor (Output) -> Bool
    ) -> AnyPublisher<Output, Failure> {
        onMainActor.filter { callOnMainActor(isIncluded, with: $0) }
    }

    private var onMainActor: AnyPublisher<Output, Failure> { receive(on: mainActorScheduler) }
}

private let mainActorScheduler: QueueScheduler = {
    let mark = Handover(value: DispatchSpecificKey<Bool>())
    DispatchQueue.main.setSpecific(key: mark.value, value: true)
    return QueueScheduler { action in
        if DispatchQueue.getSpecific(key: mark.value) == true { return action() }
        DispatchQueue.main.async(execute: action)
    }
}()

/// For a caller that is on the main actor already.
private func callOnMainActor<Input, Result>(_ body: @MainActor (Input) -> Result, with input: Input) -> Result {
    let input = Handover(value: input)
    return MainActor.assumeIsolated { Handover(value: body(input.value)) }.value
}
