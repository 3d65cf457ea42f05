import Documents
import HTTP
import Testing
import Timekeeping

@Suite struct BudgetTests {
    private static func budget(calls: Int) -> String { "[budgets.b]\ncalls = \(calls)\nper = \"month\"\n" }

    @Test func requestsThatAHoldStopsCostNothing() throws {
        let feeds = (0..<10).map { feed(named: "f\($0)", #"budget = "b""#) }.joined()
        let rig = try Rig(
            Self.budget(calls: 10) + "[hosts.\"a.test\"]\nconnections = 1\n" + feeds, from: Rig.epoch + .days(1))
        rig.answer = { _ in .success(HTTPResponse(status: 429, headers: HTTPHeaders([("Retry-After", "60")]))) }
        rig.advance(by: .seconds(30))
        rig.answer = { _ in .success(.json(1)) }
        try rig.restart()
        rig.advance(by: .minutes(5))
        #expect(rig.calls.count == 10)
    }

    @Test func aRequestThatNeverLeftCostsNothing() throws {
        let rig = try Rig(Self.budget(calls: 2) + feed(#"budget = "b""#), from: Rig.epoch + .days(1))
        rig.answer = { _ in .failure(HTTPFailure(.network, "no route", wasSent: false)) }
        rig.advance(by: .minutes(5))
        rig.answer = { _ in .success(.json(1)) }
        rig.advance(by: .hours(1))
        #expect(rig.overview()["state"] == "ok")
    }

    @Test func anEditDoesNotForgetWhatAPollCosts() throws {
        let paged = Self.budget(calls: 3) + feed(#"budget = "b""#, #"pages = { next = "link" }"#)
        let rig = try Rig(paged, from: Rig.epoch + .days(1))
        rig.answer = { .success(.json([1], headers: ["Link": $0.url.path == "/it" ? "</2>; rel=next" : ""])) }
        rig.advance(by: .seconds(5))
        try rig.reload(paged + #"every = "1m""#)
        rig.advance(by: .days(28))
        #expect(rig.calls.count == 2)
    }

    @Test func aServicesOwnErrorWithA5xxIsTriedAgainSoon() throws {
        let rig = try Rig(
            "[feeds.it]\nprovider = \"open-meteo\"\nurl = \"http://a.test/\"\nlatitude = 1\nlongitude = 1\n")
        rig.answer = { _ in .success(HTTPResponse(status: 500, body: Array(#"{"error":true,"reason":"x"}"#.utf8))) }
        rig.advance(by: .seconds(11))
        #expect(rig.overview()["error"]?["kind"] == "provider")
        #expect(rig.calls.count == 2)
    }
}
