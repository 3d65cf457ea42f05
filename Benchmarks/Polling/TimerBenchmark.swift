import CLinux
import Glibc
import Polling

/// What 100,000 timers on the real event loop cost, and how late they fire.
enum TimerBenchmark {
    private static let count = 100_000
    private static let rounds = 5

    static func run() async {
        print("Memory for each of \(count) subscriptions, waiting")
        let hour = EventLoop.shared.now + .seconds(3600)
        weigh("timer and sink") { RepeatingTimerPublisher(interval: .seconds(3600)).sink {} }
        let loop = LongPollingPublisher<Int>.Results(nextStart: { hour }, poll: { _ in nil })
        weigh("polling loop and sink") { loop.sink { _ in } }
        weigh("polling loop, asyncMap and sink") { loop.asyncMap { _, _ in nil }.sink { (_: Int) in } }
        print("Lateness of \(count) timers, each ticking once a second for \(rounds) s")
        await measureLateness("spread over the second", spacing: .seconds(1) / count)
        await measureLateness("all due at the same instant", spacing: .zero)
    }

    private static func weigh(_ name: String, _ subscribe: () -> AnyCancellable) {
        let before = residentBytes()
        let subscriptions = (0..<count).map { _ in subscribe() }
        report(name, "\((residentBytes() - before) / subscriptions.count) bytes")
        withExtendedLifetime(subscriptions) {}
    }

    private static func measureLateness(_ name: String, spacing: Duration) async {
        let loop = EventLoop.shared
        let start = loop.now + .seconds(1)
        var lateness: [Duration] = []
        lateness.reserveCapacity(count * rounds)
        let (finished, finish) = AsyncStream.makeStream(of: Void.self)
        let subscriptions = (0..<count).map { index in
            var (due, ticksLeft) = (start + spacing * index, rounds)
            return RepeatingTimerPublisher { ticksLeft > 0 ? due : nil }.sink {
                lateness.append(loop.now - due)
                due += .seconds(1)
                ticksLeft -= 1
                if lateness.count == count * rounds { finish.finish() }
            }
        }
        let clocksBefore = clock()
        for await _ in finished {}
        let cpu = Double(clock() - clocksBefore) / Double(lateness.count)
        let sorted = lateness.sorted()
        let figures = [("median", 500), ("p99", 990), ("worst", 1000)].map { label, rank in
            "\(label) \(Int(sorted[(sorted.count - 1) * rank / 1000] / .microseconds(1))) µs"
        }
        report(name, figures.joined(separator: ", ") + "; \(cpu.oneDecimal) µs of CPU a tick")
        withExtendedLifetime(subscriptions) {}
    }

    /// Gives free memory back first, so that reusing it cannot hide a cost.
    private static func residentBytes() -> Int {
        malloc_trim(0)
        guard let file = fopen("/proc/self/statm", "r") else { return 0 }
        defer { fclose(file) }
        var line = [UInt8](repeating: 0, count: 128)
        let length = fread(&line, 1, line.count, file)
        let fields = String(decoding: line[..<length], as: UTF8.self).split(separator: " ")
        return (fields.dropFirst().first.flatMap { Int($0) } ?? 0) * Int(getpagesize())
    }
}
