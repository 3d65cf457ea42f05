import Foundation
import Polling
import Testing

/// The faults of the usual hand-written timer and long-poll publishers.
struct UsualFaults {
    let clock = VirtualScheduler()

    @Test func nothingIsSentWithoutDemand() {
        let server = ScriptedServer(clock: clock, .init())
        let ticks = RepeatingTimerPublisher(interval: .seconds(5), scheduler: clock).probe(demand: .max(1))
        let polls = server.publisher(interval: .seconds(5)).probe(demand: .none)
        clock.advance(by: .seconds(60))
        #expect(ticks.count == 1)
        #expect(server.requests == [])

        polls.request(.max(2))
        clock.advance(by: .seconds(60))
        #expect(server.requests == ["@60", "@65"])
        #expect(clock.pendingCount == 0)
    }

    @Test func aRequestDoesNotRestartTheTimer() {
        let timer = RepeatingTimerPublisher(interval: .seconds(5), scheduler: clock)
        let ticks = timer.map { clock.seconds }.probe(demand: .max(1))
        for _ in 0..<16 {
            clock.advance(by: .seconds(1))
            ticks.request(.max(1))
        }
        #expect(ticks.values == [5, 10, 15])
        #expect(clock.pendingCount == 1)
    }

    @Test func requestsToASlowServerDoNotOverlap() {
        let server = ScriptedServer(clock: clock, .init(after: .seconds(12)))
        let polls = server.publisher(interval: .seconds(5)).probe()
        clock.advance(by: .seconds(6))
        polls.request(.max(10))
        clock.advance(toSecond: 40)
        #expect(server.requests == ["@0", "@12", "@24", "@36"])
        #expect(polls.count == 3)
    }

    @Test func anHTTPErrorIsNotDecodedAsData() throws {
        let server = try LoopbackServer()
        let polls = LongPollingPublisher<[String: String]>(url: server.url, interval: .zero).probe()
        let body = #"{"error": "would decode"}"#
        try server.acceptRequest().reply(body, status: 500)
        try polls.wait { $0.completion != nil }
        #expect(polls.values == [])
        guard case .http(500, Data(body.utf8)) = polls.failure else {
            Issue.record("it failed with \(String(describing: polls.failure))")
            return
        }
    }

    @Test func noTimerOutlivesAFailure() {
        let server = ScriptedServer(clock: clock, .init(), .init(status: 503))
        let polls = server.publisher(interval: .seconds(5)).probe()
        let ticks = RepeatingTimerPublisher(interval: .seconds(5), scheduler: clock).tryMap { throw Fault.first }
            .probe()
        clock.advance(by: .seconds(5))
        #expect(polls.failure != nil && ticks.failure != nil)
        #expect(clock.pendingCount == 0)
        clock.advance(by: .seconds(600))
        #expect(server.requests == ["@0", "@5"])
    }

    @Test func noRunLoopIsNeeded() throws {
        let server = try LoopbackServer()
        let (ticks, polls) = (Probe<Void, Never>(demand: .max(3)), Probe<Int, LongPollingError>(demand: .max(1)))
        // The subscribing thread runs no loop, and is gone before anything is delivered.
        let subscribe: @Sendable () -> Void = { [url = server.url] in
            RepeatingTimerPublisher(interval: .milliseconds(1)).subscribe(ticks)
            LongPollingPublisher<Int>(url: url, interval: .zero).subscribe(polls)
        }
        inParallel([subscribe])
        try server.acceptRequest().reply("7")
        try ticks.wait { $0.values.count == 3 }
        try polls.wait { $0.values == [7] }
        ticks.cancel()
        polls.cancel()
    }

    @Test func noSubscriberIsKeptAfterCancel() throws {
        let server = try LoopbackServer()
        var ticks: Probe? = RepeatingTimerPublisher(interval: .seconds(3600)).probe()
        var polls: Probe? = LongPollingPublisher<Int>(url: server.url, interval: .zero).probe()
        let subscriptions = [ticks?.record.subscription, polls?.record.subscription]
        let connection = try server.acceptRequest()
        weak let keptTicks = ticks.take()
        weak let keptPolls = polls.take()
        #expect(keptTicks != nil && keptPolls != nil)

        for subscription in subscriptions { subscription?.cancel() }
        #expect(try connection.readByte() == nil)
        #expect(keptTicks == nil && keptPolls == nil)
    }
}
