import Polling
import Testing

struct Timing {
    let source = ManualSource()
    let clock = VirtualScheduler()

    /// Sends each number at that second.
    private func play(_ seconds: Int..., endingAt end: Double? = nil) {
        for second in seconds {
            clock.advance(toSecond: Double(second))
            source.emit(second)
        }
        if let end {
            clock.advance(toSecond: end)
            source.end()
        }
        clock.advance(toSecond: 100)
    }

    @Test func debounceWaitsForQuiet() {
        let probe = source.debounce(for: .seconds(3), scheduler: clock).stamped(by: clock).probe()
        play(0, 1, 2, 10, 20, endingAt: 21)
        #expect(probe.values == ["2@5", "10@13"] && probe.isFinished)
    }

    @Test func debounceKeepsTheNewestUntilItIsDemanded() {
        let probe = source.debounce(for: .seconds(3), scheduler: clock).probe(demand: .none)
        play(0, 10)
        probe.request(.unlimited)
        clock.advance()
        #expect(probe.values == [10])
    }

    @Test func lateDemandIsMetOnTheScheduler() {
        let held = CurrentValueSubject<Int, Never>(7)
        let chains = [
            held.debounce(for: 1, scheduler: clock), held.throttle(for: 1, scheduler: clock, latest: true),
            held.timeout(1000, scheduler: clock), held.delay(for: 0, scheduler: clock), held.receive(on: clock),
        ]
        for chain in chains {
            let probe = chain.probe(demand: .none)
            clock.advance(by: .seconds(10))
            probe.request(.max(1))
            #expect(probe.values == [])
            clock.advance()
            #expect(probe.values == [7])
            probe.cancel()
        }
    }

    @Test(arguments: [
        (true, ["0@0", "2@5", "7@10", "20@20", "22@25"]), (false, ["0@0", "1@5", "7@10", "20@20", "21@25"]),
    ])
    func throttleSendsOneValueInEachInterval(latest: Bool, expected: [String]) {
        let probe = source.throttle(for: .seconds(5), scheduler: clock, latest: latest).stamped(by: clock).probe()
        play(0, 1, 2, 7, 20, 21, 22, endingAt: 23)
        #expect(probe.values == expected && probe.isFinished)
    }

    @Test(arguments: [(true, "3@0"), (false, "1@0")])
    func throttleMakesOneValueOfABurst(latest: Bool, expected: String) {
        let probe = source.throttle(for: .seconds(5), scheduler: clock, latest: latest).stamped(by: clock).probe()
        source.emit(1, 2, 3)
        clock.advance(by: .seconds(10))
        #expect(probe.values == [expected])
    }

    @Test func timesMayBeNumbersOfSeconds() {
        let chain = source.debounce(for: 0.5, scheduler: clock, options: nil)
            .throttle(for: 1, scheduler: clock, latest: true).delay(for: 1.5, tolerance: 0.1, scheduler: clock)
        let probe = chain.stamped(by: clock).timeout(.infinity, scheduler: clock).probe()
        let ticks = RepeatingTimerPublisher(interval: 0.3, scheduler: clock).map { [clock] in clock.now.nanoseconds }
        let firstTicks = ticks.prefix(2).delay(for: .nan, scheduler: clock).probe()
        play(1)
        #expect(probe.values == ["1@3"] && !probe.hasEnded)
        #expect(firstTicks.values == [300_000_000, 600_000_000])
    }

    @Test func theImmediateSchedulerNeverWaits() {
        let now = ImmediateScheduler.shared
        let chain = [1, 2, 3].publisher.subscribe(on: now).delay(for: 60, scheduler: now)
            .debounce(for: 60, scheduler: now).throttle(for: 60, scheduler: now, latest: true).receive(on: now)
        let probe = chain.probe()
        #expect(probe.values == [1, 2, 3] && probe.isFinished)
        #expect(RepeatingTimerPublisher(interval: 60, scheduler: now).prefix(10_000).probe().count == 10_000)
    }

    @Test func timeoutCountsFromTheLastValue() {
        let failing = source.timeout(.seconds(5), scheduler: clock) { .second }.probe()
        let finishing = source.timeout(.seconds(4), scheduler: clock).probe()
        play(3, 6, 10, 16)
        #expect(failing.values == [3, 6, 10] && failing.failure == .second)
        #expect(finishing.values == [3, 6] && finishing.isFinished)
        #expect(source.links.isEmpty && clock.pendingCount == 0)
    }

    @Test func delayKeepsTheSpacing() {
        let probe = source.delay(for: .seconds(5), scheduler: clock).stamped(by: clock).probe()
        play(0, 1, 9, endingAt: 10)
        #expect(probe.values == ["0@5", "1@6", "9@14"] && probe.isFinished)
    }

    @Test func receiveAndSubscribeWaitForTheScheduler() {
        let (received, subscribed) = (Just(1).receive(on: clock).probe(), source.subscribe(on: clock).probe())
        #expect(received.values == [] && source.subscriptionCount == 0)
        clock.advance()
        source.emit(2)
        #expect(received.values == [1] && subscribed.values == [2])
    }

    @Test func retryWaitsLongerEachTimeAndStartsAfreshAfterAValue() {
        let starts = Shared<[Double]>([])
        let flaky = Deferred { [clock] in
            starts.append(clock.seconds)
            return Fail<Int, Fault>(error: .first).prepend(starts.value.count == 4 ? [1] : [])
        }
        let probe = flaky.retry(3, backoff: Backoff(initial: .seconds(1)), scheduler: clock).probe()
        clock.advance(by: .seconds(100))
        let doublings = zip(starts.value.dropFirst(), starts.value).map { ($0 - $1).exponent }
        #expect(doublings == [0, 1, 2, 0, 1, 2])
        #expect(probe.values == [1] && probe.failure == .first)
    }

    @Test func retryPassesOnWhatIsNotWorthRetrying() {
        let probe = source.retry(5, backoff: Backoff(), scheduler: clock) { $0 == .first }.probe()
        source.end(.failure(.second))
        #expect(probe.failure == .second && clock.pendingCount == 0)
    }
}
