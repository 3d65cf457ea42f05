import Foundation
import PollingFoundation
import Testing

struct Scheduling {
    @Test func virtualWorkRunsByTimeAndThenByOrderOfScheduling() {
        let clock = VirtualScheduler()
        var log: [String] = []
        func note(_ name: String) -> () -> Void { { log.append("\(name)@\(Int(clock.seconds))") } }
        clock.schedule(at: clock.now + .seconds(2), note("c"))
        clock.schedule(at: clock.now + .seconds(1)) { clock.schedule(note("b")) }
        clock.schedule(at: clock.now + .seconds(1), note("a"))
        clock.schedule(at: clock.now + .seconds(1), note("cancelled")).cancel()
        clock.schedule(at: clock.now + .seconds(9), note("later"))
        clock.advance(by: .seconds(3))
        clock.advance(by: .seconds(-3))
        #expect(log == ["a@1", "b@1", "c@2"])
        #expect(clock.seconds == 3)
        #expect(clock.pendingCount == 1)
    }

    @Test(arguments: [EventLoop.shared, DispatchQueue(label: "test"), serialOperations()] as [any Scheduler])
    func realWorkIsNeverEarlyAndCanBeCalledOff(scheduler: any Scheduler) throws {
        let subject = PassthroughSubject<Instant, Never>()
        let probe = subject.probe()
        let due = scheduler.now + .milliseconds(20)
        scheduler.schedule {
            scheduler.schedule(at: due - .milliseconds(10)) { subject.send(scheduler.now) }.cancel()
            scheduler.schedule(at: due) {
                subject.send(scheduler.now)
                subject.send(completion: .finished)
            }
        }
        try probe.wait { $0.completion != nil }
        #expect(probe.values.map { $0 >= due } == [true])
    }

    @Test(arguments: [nil, SchedulerOptions(qos: .utility)])
    func aValueIsOnItsQueueWhenSendReturns(options: SchedulerOptions?) {
        let queue = DispatchQueue(label: "test")
        let subject = PassthroughSubject<Int, Never>()
        let probe = subject.receive(on: queue, options: options).probe()
        for count in 1...200 {
            subject.send(1)
            subject.send(2)
            #expect(queue.sync { probe.count } == count * 2)
        }
    }

    @Test func aQueueIsGivenItsOptions() {
        let (queue, group) = (DispatchQueue(label: "test"), DispatchGroup())
        queue.suspend()
        let probe = Just(1).receive(on: queue, options: .init(group: group)).probe()
        #expect(group.wait(timeout: .now()) == .timedOut)
        queue.resume()
        group.wait()
        #expect(probe.values == [1] && probe.isFinished)
    }

    @Test func instantsSaturate() {
        let (first, last) = (Instant(nanoseconds: .min), Instant(nanoseconds: .max))
        #expect(last + .seconds(Int64.max) == last)
        #expect(first - .seconds(Int64.max) == first)
        #expect(first + (last - first) == last)
    }

    @Test func demandSaturates() {
        #expect(Demand.max(.max - 1) + .max(5) == .unlimited)
        #expect(Demand.max(.max / 2) * 3 == .unlimited)
        #expect(Demand.unlimited - .unlimited == .unlimited)
        #expect(Demand.max(2) - 5 == Demand.none)
        #expect(Demand.max(2) >= 2 && Demand.max(2) <= 2 && Demand.max(2) < 3 && Demand.unlimited != 3)
        #expect(Demand.max(-1) == Demand.none)
        #expect("\(Demand.max(2) + 1) \(Demand.unlimited)" == "max(3) unlimited")
    }

    @Test(arguments: [(-1, 1, 2), (1, 1, 2), (2, 2, 4), (5, 16, 32), (6, 30, 60), (Int.max, 30, 60)])
    func backoffDoublesWithJitter(failures: Int, least: Int, most: Int) throws {
        var random = SeededGenerator(seed: 1)
        let backoff = Backoff(initial: .seconds(1), maximum: .seconds(60))
        let delays = (0..<200).map { _ in backoff.delay(afterFailures: failures, using: &random) / .seconds(1) }
        let (shortest, longest) = (try #require(delays.min()), try #require(delays.max()))
        #expect(shortest >= Double(least) && longest <= Double(most))
        #expect(longest - shortest > Double(most - least) * 0.9)
    }

    @Test func backoffTakesOddLimits() {
        #expect(Backoff(initial: .seconds(5), maximum: .seconds(1)).delay(afterFailures: 3) == .seconds(5))
        #expect(Backoff(initial: .seconds(-5), maximum: .seconds(1)).delay(afterFailures: 3) == .zero)
        #expect(Backoff(maximum: .seconds(Int64.max)).delay(afterFailures: 999) >= .seconds(Int64.max / 2))
    }
}

private func serialOperations() -> OperationQueue {
    let queue = OperationQueue()
    queue.maxConcurrentOperationCount = 1
    return queue
}
