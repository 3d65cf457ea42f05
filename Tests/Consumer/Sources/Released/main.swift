// Written against 0.1.0.
import Dispatch
import FoundationEssentials
import Polling

struct Fault: Error {}

func show(_ name: String, _ publisher: some Publisher) {
    _ = publisher.collect().sink(receiveCompletion: { _ in }, receiveValue: { print(name, $0) })
}

@MainActor final class Model {
    let numbers = [1, 2, 2].publisher
    let failing = Fail<Int, Fault>(error: Fault())
    let clock = VirtualScheduler()
    let address = URL(filePath: "/")

    func double(_ number: Int) throws -> Int { 2 * number }
    func add(_ first: Int, _ second: Int) -> Int { first + second }
    func areEqual(_ first: Int, _ second: Int) -> Bool { first == second }
    func isOdd(_ number: Int) -> Bool { number % 2 == 1 }
    func just(_ number: Int) -> Just<Int> { Just(number) }
    func mayFail(_ number: Int) -> AnyPublisher<Int, Fault> {
        Just(number).setFailureType(to: Fault.self).eraseToAnyPublisher()
    }
    func zero() -> Just<Int> { Just(0) }
    func recover(_ fault: Fault) -> Just<Int> { Just(0) }
    func wrap(_ fault: Fault) -> any Error { fault }
    func isPassing(_ fault: Fault) -> Bool { false }
    func fault() -> Fault { Fault() }
    func note(_ number: Int) { print("noted", number) }
    func echo(_ number: Int, done: @escaping (Int) -> Void) -> (any Cancellable)? {
        done(number)
        return nil
    }
    func poll(done: @escaping (Int) -> Void) -> (any Cancellable)? { nil }
    func never() -> Instant? { nil }
    func size(_ body: Data) throws -> Int { body.count }
    func position(_ number: Int) -> String? { nil }
    func end(_ completion: Subscribers.Completion<Fault>) { print("ended") }
    func tick() { print("scheduled") }

    func passMethods() {
        show("tryMap", numbers.tryMap(double))  // warns
        show("asyncMap", numbers.asyncMap(echo))  // warns
        show("scan", numbers.scan(0, add))  // warns
        show("reduce", numbers.reduce(0, add))  // warns
        show("removeDuplicates", numbers.removeDuplicates(by: areEqual))  // warns
        show("prefix", numbers.prefix(while: isOdd))  // warns
        show("first", numbers.first(where: isOdd))  // warns
        show("flatMap", numbers.flatMap(just))  // warns
        show("zip", numbers.zip(numbers, add))  // warns
        show("combineLatest", Just(1).combineLatest(Just(2), add))  // warns
        show("catch", failing.catch(recover))  // warns
        show("handleEvents", Just(1).handleEvents(receiveOutput: note))  // warns
        show("Deferred", Deferred(createPublisher: zero))  // warns
        _ = numbers.flatMap(mayFail)  // warns
        _ = failing.flatMap(just)  // warns
        _ = failing.mapError(wrap)  // warns
        _ = failing.retry(1, backoff: Backoff(), when: isPassing)  // warns
        _ = failing.timeout(.seconds(1), scheduler: clock, customError: fault)  // warns
        _ = RepeatingTimerPublisher(scheduler: clock, nextTick: never)  // warns
        _ = LongPollingPublisher(url: address, interval: .seconds(1), decode: size)  // warns
        _ = LongPollingPublisher<Int>.Cursor.body(parameter: "since", position)  // warns
        _ = LongPollingPublisher<Int>.Results(nextStart: never, poll: poll)  // warns
        clock.schedule(tick)  // warns
        clock.schedule(at: clock.now, tick)  // warns
        clock.advance(by: .seconds(1))
        _ = failing.sink(receiveCompletion: end, receiveValue: { _ in })  // warns
        _ = failing.sink(receiveCompletion: end, receiveValue: note)  // warns
        _ = failing.handleEvents(receiveSubscription: { _ in }, receiveOutput: note, receiveCancel: {})  // warns
        _ = Just(1).sink(receiveCompletion: { _ in }, receiveValue: note)  // warns
        _ = failing.buffer(size: 1, prefetch: .byRequest, whenFull: .customError(fault))  // warns
    }

    /// What belongs to no actor draws no warning, however it has to be converted.
    func passOtherFunctions() {
        _ = numbers.reduce(0, +).scan(0, max)
        _ = numbers.removeDuplicates(by: ==).tryMap(String.init)
        _ = numbers.map(String.init).first(where: \.isEmpty).prefix(while: \.isEmpty).tryMap(\.count)
        _ = numbers.zip(numbers).tryMap { first, second in first + second }.flatMap(Just.init)
        _ = numbers.zip(numbers).map(+).compactMap(abs).combineLatest(numbers, -).first()
        _ = numbers.handleEvents().handleEvents(receiveOutput: nil).handleEvents(receiveCancel: {})
        _ = failing.timeout(.seconds(1), scheduler: clock, customError: Fault.init).mapError { $0 as any Error }
        _ = failing.timeout(.seconds(1), scheduler: clock, customError: nil)
        _ = failing.buffer(size: 1, prefetch: .byRequest, whenFull: .customError(Fault.init))
        _ = failing.buffer(size: 1, prefetch: .byRequest, whenFull: .customError { Fault() })
    }
}

/// Calls the functions that share their names with operators.
struct Clamped: Publisher {
    typealias Output = Int
    typealias Failure = Never

    struct Limits {
        let upper = max(1, 5, 3)

        func report() { print("up to", upper) }
    }

    let lower: Int

    init() {
        print("made")
        lower = min(1, 2)
    }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Int, S.Failure == Never {
        print("subscribed")
        var text = ""
        print("from", lower, separator: ": ", terminator: "", to: &text)
        print(text)
        Limits().report()
        Just(max(lower, min(9, Limits().upper))).receive(subscriber: subscriber)
    }
}

/// Calls them in closures, which in a class may not use `self` without saying so. It has dynamic members of its own.
@dynamicMemberLookup
final class Logged: Publisher {
    typealias Output = Int
    typealias Failure = Never

    subscript<T>(dynamicMember name: KeyPath<[Int], T>) -> T { [20][keyPath: name] }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Int, S.Failure == Never {
        Just(self.endIndex).handleEvents(receiveOutput: { print("sent", $0) }).map { max($0, 10) }.subscribe(subscriber)
    }
}

extension Publisher where Output == Int {
    func capped() -> some Publisher<Int, Failure> { map { min($0, 9) } }
}

func passPlainClosure(_ makeFault: @escaping () -> Fault) -> Publishers.BufferingStrategy<Fault> {
    .customError(makeFault)  // warns
}

// A `publisher` on `Optional` would take the place of the array's.
let unwrapped: [Int]! = [1, 2]

Model().passMethods()
show("unwrapped", unwrapped.publisher)
show("logged", Logged().capped())
show("clamped", Clamped())
