import Documents
import HTTP
import Testing

@testable import Notifying

@Suite struct OutageTests {
    @Test(arguments: [false, true])
    func oneOutageIsOneMessageAndItsEndAnother(withKills: Bool) throws {
        let names = (0..<200).map { "f\($0)" }
        let rig = try Rig("format = 'ntfy'", feeds: names)
        // The recoveries start within the failures' minute, and end after it.
        for step in [rig.fail, rig.recover] {
            for (index, name) in names.prefix(162).enumerated() {
                step(name)
                rig.advance(by: .milliseconds(250))
                if withKills, index % 20 == 0 { try rig.restart() }
            }
        }
        rig.advance(by: .hours(1))
        let list = "f0, f1, f2, f3, f4, f5, f6, f7, f8, f9 and 152 more"
        #expect(
            rig.texts == ["162 feeds are failing: \(list)\nf0: failing: no route", "162 feeds have recovered: \(list)"])
        #expect(rig.calls.map { $0.request.headers["Title"] } == ["162 feeds are failing", "162 feeds have recovered"])
        #expect(rig.courier?.status.lag == 0)
    }

    @Test func otherEventsKeepTheirOrderAndTheirOwnMessages() throws {
        let rig = try Rig("format = 'ntfy'")
        rig.fail("a")
        rig.change("b", "one")
        rig.change("b", "two")
        rig.advance(by: .hours(1))
        #expect(rig.texts == ["a: failing: no route", "b: one", "b: two"])
        #expect(Set(rig.times) == ["2026-01-01T12:01:00Z"])
    }

    @Test func nothingIsWaitedForOnceEveryFeedIsIn() throws {
        let rig = try Rig("format = 'ntfy'\nfeeds = 'a'")
        rig.fail("a")
        rig.advance(by: .seconds(5))
        rig.recover("a")
        #expect(rig.texts == ["a: failing: no route", "a: recovered"])
    }

    @Test(arguments: 1...12)
    func theLastWordOnAFeedThatComesAndGoesIsTrue(turns: Int) throws {
        let rig = try Rig("format = 'ntfy'\nfeeds = 'a'")
        for turn in 1...turns {
            if turn % 2 == 1 { rig.fail("a") } else { rig.recover("a") }
            rig.advance(by: .seconds(11))
        }
        rig.advance(by: .hours(1))
        #expect(rig.texts.last?.includes("failing") == (turns % 2 == 1))
        #expect(rig.calls.count <= 6)
    }

    @Test func outagesThatWaitedForTheReceiverStayApart() throws {
        let rig = try Rig("format = 'ntfy'")
        rig.answer = { _ in HTTPResponse(status: 503) }
        rig.change("c", "first")
        for step in [rig.fail, rig.recover, rig.fail] {
            step("a")
            step("b")
            rig.advance(by: .minutes(10))
        }
        let tries = rig.calls.count
        rig.answer = { _ in HTTPResponse(status: 200) }
        rig.advance(by: .hours(1))
        let failing = "2 feeds are failing: a, b"
        #expect(
            rig.calls.dropFirst(tries).map(\.lines[0]) == [
                "c: first", failing, "2 feeds have recovered: a, b", failing,
            ])
    }

    @Test func aLongerBatchTellsBothEndsInALine() throws {
        let rig = try Rig("format = 'ntfy'\nbatch = '5m'")
        for step in [rig.fail, rig.recover] { ["a", "b"].forEach(step) }
        rig.change("a", "one")
        rig.advance(by: .hours(1))
        #expect(rig.texts == ["2 feeds failed and recovered: a, b\na: one"])
    }
}
