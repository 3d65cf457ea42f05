// Code that is isolated to an actor either runs on it or draws a warning.
import Polling

let timer = RepeatingTimerPublisher(interval: 0.001).map { 1 }

struct Full: Error {
    let at: Int
}

@MainActor final class Log {
    var entries: [Int] = []
    var latest = 0
    var subscriptions: Set<AnyCancellable> = []

    func add(_ entry: Int) {
        MainActor.preconditionIsolated()
        entries.append(entry)
    }

    func startSafely() {
        Just("at once").sink(on: MainActor.self) { print($0) }.store(in: &subscriptions)
        timer.prefix(100).sink(on: MainActor.self) { self.add($0) }.store(in: &subscriptions)
        timer.prefix(100).map(on: MainActor.self, add).sink {}.store(in: &subscriptions)
    }

    func race() {
        _ = timer.sink { self.entries.append($0) }  // warns
        _ = timer.sink { [weak self] in self?.add($0) }  // warns
        _ = timer.assign(to: \.latest, on: self)  // warns
        _ = timer.map { $0 + self.latest }  // warns
        _ = timer.filter { $0 > self.latest }  // warns
        _ = timer.flatMap { Just($0 + self.latest) }  // warns
        _ = timer.handleEvents(receiveOutput: { self.latest = $0 })  // warns
        _ = Deferred { Just(self.latest) }  // warns
        _ = timer.sink { @MainActor in self.add($0) }  // warns
        _ = timer.min { $0 + self.latest < $1 }  // warns
        _ = AnySubscriber<Int, Never>(receiveCompletion: { _ in self.latest = 0 })  // warns
        _ = Publishers.BufferingStrategy.customError { Full(at: self.latest) }  // warns
        EventLoop.shared.schedule { self.latest = 1 }  // warns
    }
}

actor Counter {
    var count = 0

    func race(timer: AnyPublisher<Int, Never>) {
        _ = timer.sink { self.count += $0 }  // warns
    }
}

let log = Log()
log.startSafely()
while log.entries.count < 200 { try await Task.sleep(for: .milliseconds(1)) }
print("\(log.entries.count) ticks on the main actor")
