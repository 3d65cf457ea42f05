import Glibc
import Polling

/// The cost of one value through five operators that `AsyncSequence` has too. Nearly every value passes all five.
enum ChainBenchmark {
    private static let count = 400_000

    static func run() async {
        print("Each value through map, filter, compactMap, dropFirst and prefix(while:), median of 5 runs")
        await measure("Polling, from a sequence") {
            var sum = 0
            chain((0..<count).publisher).sink { sum &+= $0 }.cancel()
            return sum
        }
        await measure("Polling, from a subject") {
            var sum = 0
            let subject = PassthroughSubject<Int, Never>()
            let subscription = chain(subject).sink { sum &+= $0 }
            for value in 0..<count { subject.send(value) }
            subscription.cancel()
            return sum
        }
        await measure("Polling, from a sequence to `values`") {
            await chain((0..<count).publisher).values.reduce(0, &+)
        }
        await measure("AsyncSequence, from a counter") { await sum(Counter(end: count)) }
        await measure("AsyncSequence, from an AsyncStream") {
            let (stream, continuation) = AsyncStream.makeStream(of: Int.self)
            for value in 0..<count { continuation.yield(value) }
            continuation.finish()
            return await sum(stream)
        }
    }

    private static func chain(_ source: some Publisher<Int, Never>) -> some Publisher<Int, Never> {
        source.map(triple).filter(isKept).compactMap(fitting).dropFirst(1).prefix(while: isPositive)
    }

    private static func sum(_ source: some AsyncSequence<Int, Never>) async -> Int {
        await source.map(triple).filter(isKept).compactMap(fitting).dropFirst(1).prefix(while: isPositive).reduce(0, &+)
    }

    private static func measure(_ name: String, _ work: () async -> Int) async {
        let expected = (0..<count).lazy.map(triple).filter(isKept).dropFirst().reduce(0, +)
        var times: [Duration] = []
        for _ in 0..<5 {
            let start = ContinuousClock.now
            guard await work() == expected else {
                report(name, "gave the wrong sum")
                exit(1)
            }
            times.append(start.duration(to: .now))
        }
        report(name, "\((times.sorted()[2] / .nanoseconds(count)).oneDecimal) ns")
    }
}

private func triple(_ value: Int) -> Int { value * 3 }
private func isKept(_ value: Int) -> Bool { !value.isMultiple(of: 1024) }
private func fitting(_ value: Int) -> Int? { value <= Int32.max ? value : nil }
private func isPositive(_ value: Int) -> Bool { value > 0 }

private struct Counter: AsyncSequence, AsyncIteratorProtocol {
    let end: Int
    var value = 0

    func makeAsyncIterator() -> Counter { self }

    mutating func next(isolation: isolated (any Actor)?) async -> Int? {
        defer { value += 1 }
        return value < end ? value : nil
    }
}
