import Polling
import Testing

struct Timers {
    let clock = VirtualScheduler()

    private func ticks(every interval: Duration, demand: Demand = .unlimited) -> Probe<Double, Never> {
        RepeatingTimerPublisher(interval: interval, scheduler: clock).map { clock.seconds }.probe(demand: demand)
    }

    @Test func latenessDoesNotBecomeDrift() {
        clock.advance(by: .seconds(1))
        let ticks = ticks(every: .seconds(10))
        clock.jump(by: .seconds(13))
        clock.advance(toSecond: 31)
        #expect(ticks.values == [14, 21, 31])
    }

    @Test func aSuspendGivesOneTick() {
        let ticks = ticks(every: .seconds(10))
        clock.jump(by: .seconds(1005))
        clock.advance(toSecond: 1020)
        #expect(ticks.values == [1005, 1010, 1020])
    }

    @Test func ticksWithNoDemandBecomeOne() {
        let ticks = ticks(every: .seconds(10), demand: .max(1))
        clock.advance(toSecond: 55)
        ticks.request(.unlimited)
        clock.advance(toSecond: 70)
        #expect(ticks.values == [10, 55, 60, 70])
    }

    @Test(arguments: [Duration.zero, .seconds(-1)]) func anImpossibleIntervalIsAMillisecond(interval: Duration) {
        let ticks = ticks(every: interval)
        clock.advance(by: .milliseconds(5))
        #expect(ticks.count == 5)
    }

    @Test func aHugeIntervalDoesNotOverflow() {
        let ticks = ticks(every: .seconds(Int64.max))
        clock.advance(by: .seconds(100 * 365 * 86400))
        #expect(ticks.count == 0)
    }

    @Test func aCustomScheduleIsAskedOnlyOnDemandAndNeverFiresSynchronously() {
        var moments = [-5, 3, 4].map { clock.now + .seconds($0) }
        let timer = RepeatingTimerPublisher(scheduler: clock) { moments.isEmpty ? nil : moments.removeFirst() }
        let ticks = timer.map { clock.seconds }.probe(demand: .none)
        #expect(moments.count == 3)
        ticks.request(.max(1))
        #expect(ticks.count == 0)
        clock.advance(by: .seconds(1))
        #expect(moments.count == 2)
        ticks.request(.unlimited)
        clock.advance(by: .seconds(9))
        #expect(ticks.values == [0, 3, 4])
        #expect(ticks.isFinished)
    }
}
