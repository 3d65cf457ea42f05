import Documents
import HTTP
import Testing
import Timekeeping

@testable import Engine

@Suite struct SimulatedYearTests {
    private static let config =
        """
        [budgets.free]
        calls = 100
        per = "month"
        [hosts."busy.test"]
        spacing = "90s"

        """
        + ["a", "b"].map { feed(named: "metered-\($0)", host: "metered.test", #"every = "1h""#, #"budget = "free""#) }
        .joined()
        + ["a", "b", "c"].map { feed(named: "busy-\($0)", host: "busy.test", #"every = "2h""#) }.joined()

    @Test func aYearOfTroubleBreaksNoBudgetHoldOrSpacing() throws {
        let rig = try Rig(Self.config)
        var holds: [(host: String, span: Range<Timestamp>)] = []
        var outageEnd = Rig.epoch
        rig.answer = { [unowned rig] request in
            if rig.trueTime < outageEnd {
                return rig.random() % 2 == 0
                    ? .failure(HTTPFailure(.network, "down")) : .success(HTTPResponse(status: 502))
            }
            guard rig.random() % 40 == 0 else { return .success(.json(["v": JSON(Int(rig.random() % 3))])) }
            let (seconds, start) = (Int(rig.random() % 30_000), rig.trueTime + Rig.latency)
            holds.append((request.url.host, start..<start + .seconds(seconds)))
            return .success(HTTPResponse(status: 429, headers: HTTPHeaders([("Retry-After", String(seconds))])))
        }
        while rig.trueTime < Rig.epoch + .days(365) {
            rig.advance(by: .seconds(Int(rig.random() % 200_000)))
            switch rig.random() % 6 {
            case 0: outageEnd = rig.trueTime + .seconds(Int(rig.random() % 100_000))
            case 1: rig.setClockError(.seconds(Int(rig.random() % 7200) - 3600))
            case 2: rig.suspend(for: .hours(Int(rig.random() % 12)))
            case 3: try rig.restart(after: .minutes(Int(rig.random() % 600)))
            case 4:
                for feed in rig.engine?.feeds ?? [] where feed.config.budget == nil { feed.refresh { _ in } }
            default:
                for _ in 0..<20 {
                    try rig.restart(after: .seconds(5))
                    rig.advance(by: .seconds(1))
                }
            }
        }

        let months = Dictionary(grouping: rig.times(to: "metered.test")) { $0.window(.month) }
            .filter { $0.key.upperBound <= Rig.epoch + .days(365) }
        #expect(months.count == 12)
        for (month, calls) in months {
            #expect((80...100).contains(calls.count), "calls in \(month)")
            #expect(try #require(calls.last) > month.upperBound - .days(3), "the budget lasts \(month)")
        }
        #expect(try #require(rig.times(to: "busy.test").gaps.min()) >= .seconds(90))
        #expect(holds.count > 100)
        let times = Dictionary(grouping: rig.calls, by: \.request.url.host).mapValues { $0.map(\.time) }
        for hold in holds { #expect(times[hold.host]?.first(where: hold.span.contains) == nil) }
        #expect(rig.times(to: "busy.test").count > 9000)
    }

    @Test func aClockThatStepsToAnotherMonthAndBackRefillsNothing() throws {
        let rig = try Rig("[budgets.free]\ncalls = 3\nper = \"month\"\n" + feed(#"budget = "free""#))
        rig.advance(by: .days(25))
        #expect(rig.calls.count == 3)
        rig.setClockError(.days(3000))
        rig.advance(by: .seconds(5))
        let spent = rig.calls.count
        rig.setClockError(.zero)
        rig.advance(by: .days(5))
        #expect(rig.calls.count == spent)
    }
}
