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
