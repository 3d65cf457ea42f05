import Glibc
import Polling

/// The cost of one value through the subjects, and through operators that hold values back.
enum OperatorBenchmark {
    private static let count = 100_000

    private final class Model {
        @Published var number = 0
    }

    static func run() {
        print("Each value from a subject to `sink`, median of 5 runs")
        measure("CurrentValueSubject") {
            let subject = CurrentValueSubject<Int, Never>(0)
            return sum(of: subject) { subject.send($0) }
        }
        measure("@Published") {
            let model = Model()
            return sum(of: model.$number) { model.number = $0 }
        }
        measure("flatMap { Just }") {
            let subject = PassthroughSubject<Int, Never>()
            return sum(of: subject.flatMap { Just($0) }) { subject.send($0) }
        }
        measure("switchToLatest, within one publisher") {
            let subject = PassthroughSubject<Int, Never>()
            return sum(of: Just(subject).switchToLatest()) { subject.send($0) }
        }
        measure("switchToLatest, to a new Just each time") {
            let subject = PassthroughSubject<Int, Never>()
            return sum(of: subject.map { Just($0) }.switchToLatest()) { subject.send($0) }
        }
        measure("zip, for a pair") {
            let left = PassthroughSubject<Int, Never>()
            let right = PassthroughSubject<Int, Never>()
            return sum(of: left.zip(right) { $0 + $1 }) {
                left.send($0)
                right.send(0)
            }
        }
        measure("Each of 10,000 subscribers, added and cancelled", count: 10_000) {
            let subject = PassthroughSubject<Int, Never>()
            var sum = 0
            let subscriptions = (0..<10_000).map { index in subject.sink { sum += $0 * index } }
            subject.send(1)
            for subscription in subscriptions { subscription.cancel() }
            return sum
        }
    }

    @inline(__always)
    private static func sum(of publisher: some Publisher<Int, Never>, send: (Int) -> Void) -> Int {
        var sum = 0
        let subscription = publisher.sink { sum &+= $0 }
        for value in 0..<count { send(value) }
        subscription.cancel()
        return sum
    }

    /// `work` gives the sum of the numbers below `count`.
    private static func measure(_ name: String, count: Int = count, _ work: () -> Int) {
        let times = (0..<5).map { _ in
            ContinuousClock().measure {
                guard work() != (0..<count).reduce(0, +) else { return }
                report(name, "gave the wrong sum")
                exit(1)
            }
        }
        report(name, "\((times.sorted()[2] / .nanoseconds(count)).oneDecimal) ns")
    }
}
