import Dispatch

// These run a closure on the main actor: at once if its value was sent there and no earlier one is waiting, and otherwise
// by way of the main queue. Callers must ask for that with `on:`, since a program that blocks would get no values.

extension Publisher {
    /// Passes every value and the completion to closures on the main actor.
    public func sink(
        on actor: MainActor.Type,
        receiveCompletion: @escaping @MainActor (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable {
        onMainActor.sink {
            callOnMainActor(receiveCompletion, with: $0)
        } receiveValue: {
            callOnMainActor(receiveValue, with: $0)
        }
    }

    /// Passes every value to a closure on the main actor.
    public func sink(
        on actor: MainActor.Type, receiveValue: @escaping @MainActor (Output) -> Void
    ) -> AnyCancellable where Failure == Never {
        onMainActor.sink { callOnMainActor(receiveValue, with: $0) }
    }

    /// Turns each value into another, on the main actor.
    public func map<T>(
        on actor: MainActor.Type, _ transform: @escaping @MainActor (Output) -> T
    ) -> AnyPublisher<T, Failure> {
        onMainActor.map { callOnMainActor(transform, with: $0) }
    }

    /// Turns each value into another, on the main actor, and leaves out those that give nil.
    public func compactMap<T>(
        on actor: MainActor.Type, _ transform: @escaping @MainActor (Output) -> T?
    ) -> AnyPublisher<T, Failure> {
        map(on: actor, transform).compactMap { $0 }
    }

    /// Passes on the values that satisfy `isIncluded`, on the main actor.
    public func filter(
        on actor: MainActor.Type, _ isIncluded: @escaping @MainActor (Output) -> Bool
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
