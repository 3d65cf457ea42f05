import Documents
import HTTP
import Testing
import Timekeeping

@testable import Notifying

@Suite struct BatchTests {
    @Test func whatComesWithinTheTimeGoesAsOne() throws {
        let rig = try Rig("format = 'text'\nbatch = '2m'")
        rig.change("a", "one")
        rig.advance(by: .seconds(119))
        rig.change("b", "two")
        #expect(rig.calls.isEmpty && rig.courier?.status.waitsUntil == rig.now + .seconds(1))
        rig.advance(by: .seconds(2))
        rig.change("a", "three")
        rig.advance(by: .hours(1))
        #expect(rig.texts == ["a: one\nb: two", "a: three"])
        #expect(rig.times == ["2026-01-01T12:02:00Z", "2026-01-01T12:04:01Z"])
        #expect(rig.courier?.status.lag == 0)
    }

    @Test func aKillLosesNothingAndARepeatIsTheSameMessage() throws {
        let rig = try Rig("batch = '2m'")
        rig.change("a", "one")
        try rig.restart(after: .seconds(30))
        rig.change("b", "two")
        rig.answer = { _ in nil }
        rig.advance(by: .seconds(90))
        rig.change("c", "three")
        rig.answer = { _ in HTTPResponse(status: 200) }
        try rig.restart()
        rig.advance(by: .hours(1))
        #expect(rig.calls.map(\.id) == ["1-2", "1-2", "3"])
        #expect(rig.texts[0] == rig.texts[1])
        #expect(rig.calls[1].json["events"]?.elements?.map { $0["id"] } == [1, 2])
        #expect(rig.calls[2].json["summary"] == "c: three")
    }

    @Test func anUnwantedEventOpensNoBatch() throws {
        let rig = try Rig("format = 'text'\nbatch = '2m'\nops = 'added'")
        rig.change("a", "unwanted")
        rig.advance(by: .minutes(1))
        rig.change("a", changes: [added("1")])
        rig.advance(by: .hours(1))
        #expect(rig.times == ["2026-01-01T12:03:00Z"])
    }

    @Test func tenThousandEventsMakeAShortMessageThatHidesNoAlertOrQuietFeed() throws {
        let rig = try Rig("format = 'ntfy'\nbatch = '2m'")
        rig.change("b", "rare")
        rig.emit([rig.event(.alert, "a", "too hot", name: "heat")])
        rig.emit((1...9998).map { rig.event(.changed, "a", "step \($0)", changes: []) })
        rig.advance(by: .hours(1))
        let call = try #require(rig.calls.first)
        #expect(rig.calls.count == 1 && call.lines.count == 21)
        #expect(call.lines.prefix(2) == ["a: too hot", "b: rare"])
        #expect(call.lines.suffix(2) == ["a: step 9998", "and 9980 more"])
        #expect(call.request.headers["Title"] == "b, a: 10000 updates" && call.request.headers["Priority"] == "4")
    }

    @Test func eventsAsJSONAreSplitAndNeverAbridged() throws {
        let rig = try Rig("batch = '2m'")
        let sizes = Array(repeating: 100_000, count: 50) + [5_000_000, 10]
        for size in sizes {
            rig.emit([rig.event(.changed, "a", "x", changes: [JSON(String(repeating: "x", count: size))])])
        }
        rig.advance(by: .hours(1))
        let ids = rig.calls.map { ($0.json["events"]?.elements ?? [$0.json]).compactMap { $0["id"]?.int } }
        #expect(ids == [Array(1...41), Array(42...50), [51], [52]])
    }

    @Test func anEventFromAClockThatWasAheadWaitsNoLonger() throws {
        let rig = try Rig("format = 'text'\nbatch = '2m'")
        rig.setClockError(.hours(500))
        rig.change("a", "one")
        rig.setClockError(.zero)
        rig.advance(by: .hours(1))
        #expect(rig.times == ["2026-01-01T12:02:00Z"])
    }
}

@Suite struct QuietHoursTests {
    private let keys = "format = 'text'\nquiet_hours = '22:00-07:00'\ntimezone = 'Europe/Paris'"

    @Test func theNightGoesAsOneMessageAndTheDayAtOnce() throws {
        let rig = try Rig(keys, from: "2026-01-01T20:59:59Z")
        rig.change("a", "evening")
        try rig.advance(to: "2026-01-01T21:00:00Z")
        rig.change("a", "late")
        try rig.restart(after: .hours(5))
        rig.change("b", "early")
        try rig.advance(to: "2026-01-02T06:00:30Z")
        rig.change("a", "morning")
        #expect(rig.texts == ["a: evening", "22:00 a: late\n03:00 b: early", "a: morning"])
        #expect(rig.times == ["2026-01-01T20:59:59Z", "2026-01-02T06:00:00Z", "2026-01-02T06:00:30Z"])
    }

    @Test(arguments: [
        ("2026-03-28T21:30:00Z", "2026-03-29T05:00:00Z"), ("2026-10-24T20:30:00Z", "2026-10-25T06:00:00Z"),
    ])
    func theyEndByTheClockOnTheNightsWhenItChanges(start: String, end: String) throws {
        let rig = try Rig(keys, from: start)
        rig.change("a", "late")
        rig.advance(by: .hours(24))
        #expect(rig.times == [end])
    }

    @Test func aRetryKeepsThemToo() throws {
        let rig = try Rig(keys, from: "2026-01-01T20:59:00Z")
        rig.answer = { _ in HTTPResponse(status: 503) }
        rig.change("a", "one")
        rig.advance(by: .hours(1))
        rig.change("a", "two")
        let tries = rig.calls.count
        rig.answer = { _ in HTTPResponse(status: 200) }
        rig.advance(by: .hours(12))
        #expect(rig.times.prefix(tries).allSatisfy { $0 < "2026-01-01T21:00:00Z" })
        #expect(rig.texts.dropFirst(tries) == ["21:59 a: one\n22:59 a: two"])
    }

    @Test func aClockThatIsSetRightEndsThem() throws {
        let rig = try Rig(keys, from: "2026-01-02T09:00:00Z")
        rig.setClockError(.hours(-9))
        rig.change("a", "one")
        #expect(rig.calls.isEmpty)
        rig.setClockError(.zero)
        #expect(rig.texts == ["a: one"])
    }

    @Test(
        arguments: [
            ("02:10-02:40", "2026-03-28T12:00:00Z", nil),
            ("02:40-02:10", "2026-03-28T12:00:00Z", "2026-03-29T01:00:00Z"),
            ("23:00-02:30", "2026-03-28T23:00:00Z", "2026-03-29T01:00:00Z"),
            ("9:00 - 24:00", "2026-01-01T08:00:00Z", "2026-01-01T23:00:00Z"),
            ("09:00-17:00", "2026-01-01T16:00:00Z", nil),
        ] as [(String, String, String?)])
    func atTheEdges(hours: String, now: String, end: String?) throws {
        let parsed = try DailyHours(parsing: hours, zone: Zone(named: "Europe/Paris"))
        #expect(try parsed.end(ofHoursAt: time(now))?.wholeSeconds == end)
    }
}

@Suite struct DigestTests {
    private let keys = "format = 'ntfy'\nfeeds = ['a', 'b']\ndigest = '0 7 * * *'\ntimezone = 'Europe/Paris'"

    @Test func itHasHeadlinesAndWhatHappenedAndComesEvenIfNothingDid() throws {
        let rig = try Rig(keys, from: "2026-03-27T12:00:00Z")
        rig.change("a", "one")
        rig.change("c", "not wanted")
        rig.fail("b")
        rig.advance(by: .hours(48))
        #expect(rig.times == ["2026-03-28T06:00:00Z", "2026-03-29T05:00:00Z"])
        #expect(rig.calls.map { $0.request.headers["Title"] } == ["Digest of Sat 28 Mar", "Digest of Sun 29 Mar"])
        let headlines = ["a: news of a", "b: news of b (failing)"]
        let events = ["Since the last digest:", "1 feed is failing: b", "b: failing: no route", "13:00 a: one"]
        #expect(
            rig.calls.map(\.lines) == [headlines + events, headlines + ["Nothing has happened since the last digest."]])
    }

    @Test func missedOnesAreOneAndARestartRepeatsNone() throws {
        let rig = try Rig(keys)
        try rig.restart(after: .hours(72))
        try rig.restart(after: .seconds(1))
        rig.advance(by: .hours(20))
        #expect(rig.times == ["2026-01-04T12:00:00Z", "2026-01-05T06:00:00Z"])
    }

    @Test func itWaitsForTheEndOfQuietHours() throws {
        let rig = try Rig(keys + "\nquiet_hours = '22:00-08:30'")
        rig.advance(by: .hours(24))
        #expect(rig.times == ["2026-01-02T07:30:00Z"])
    }

    @Test func whatWaitedIsSentIfTheDigestIsDropped() throws {
        let rig = try Rig(keys)
        rig.change("a", "one")
        try rig.restart(keys: "format = 'ntfy'")
        #expect(rig.texts == ["a: one"])
    }

    @Test func aClockThatWasFarAheadPutsNoneOff() throws {
        let rig = try Rig(keys)
        rig.setClockError(.hours(5000))
        rig.setClockError(.zero)
        rig.advance(by: .hours(48))
        #expect(rig.times.suffix(2) == ["2026-01-02T06:00:00Z", "2026-01-03T06:00:00Z"])
    }

    @Test func asJSONItIsAlwaysAList() throws {
        let rig = try Rig("feeds = 'a'\ndigest = '@hourly'")
        rig.advance(by: .hours(1))
        #expect(rig.texts == [#"{"events":[],"headlines":{"a":"news of a"}}"#])
    }
}
