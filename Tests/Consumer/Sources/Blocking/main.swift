// Subscribes at top level, which is on the main actor, and then never lets that actor run again.
import Dispatch
import Polling

func isShort(_ word: String) -> Bool { word.count < 5 }
let shout = { (word: String) in word.uppercased() }

let finished = DispatchSemaphore(value: 0)
let ticks = RepeatingTimerPublisher(interval: 0.01).prefix(3)
    .map { "tick" }
    .map(shout)  // warns
    .map(\.description)
    .compactMap(Optional.some)
    .filter(isShort)
    .map { $0.lowercased() }
    .sink(receiveCompletion: { _ in finished.signal() }, receiveValue: { print($0) })
finished.wait()

// Functions of the main actor run all the same, on the timer's thread.
@MainActor func name() -> String { "tock" }
@MainActor func copy(_ word: String) -> String? { word }
@MainActor func isWord(_ word: String) -> Bool { !word.isEmpty }
@MainActor func show(_ word: String) { print(word) }
@MainActor func end(_ completion: Subscribers.Completion<Never>) { finished.signal() }

let tock = RepeatingTimerPublisher(interval: 0.01).prefix(1)
    .map(name)  // warns
    .compactMap(copy)  // warns
    .filter(isWord)  // warns
let both = tock.sink(receiveCompletion: end, receiveValue: show)  // warns
finished.wait()
let values = tock.sink(receiveCompletion: { _ in finished.signal() }, receiveValue: show)  // warns
finished.wait()
let completion = tock.sink(receiveCompletion: end, receiveValue: { print($0) })  // warns
finished.wait()
let marked = tock.sink { @MainActor _ in end(.finished) }  // warns
finished.wait()
