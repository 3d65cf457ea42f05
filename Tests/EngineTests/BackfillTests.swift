import Documents
import HTTP
import Store
import Testing
import Timekeeping

@testable import Engine

@Suite struct BackfillTests {
    private static let apart = #"backfill_url = "http://past.test/""#

    private static func config(_ lines: String...) -> String {
        (["[feeds.it]", #"provider = "frankfurter""#, #"url = "http://now.test/""#] + lines).joined(separator: "\n")
    }

    /// The dollar's rate is the number of days since 1 December 2025, plus 100. Today's has not come yet.
    private static func table(daysAgo: Int, at now: Timestamp) -> (name: String, value: JSON) {
        let time = now - .days(daysAgo)
        let day = Int((time - Rig.epoch + .days(131)).milliseconds / 86_400_000)
        return (time.utcDate, ["USD": JSON(day), "GBP": 2])
    }

    private static func series(at now: Timestamp) -> HTTPResponse {
        .json(["base": "EUR", "rates": JSON(members: (1...60).map { table(daysAgo: $0, at: now) })])
    }

    private func rig(_ config: String) throws -> Rig {
        let rig = try Rig(config)
        serve(rig)
        return rig
    }

    private func serve(_ rig: Rig, past: HTTPResponse? = nil) {
        rig.answer = { [unowned rig] request in
            if request.url.host == "past.test" { return .success(past ?? Self.series(at: rig.trueTime)) }
            let (date, rates) = Self.table(daysAgo: 1, at: rig.trueTime)
            return .success(.json(["base": "EUR", "date": JSON(date), "rates": rates]))
        }
    }

    /// The dollar's history, with a 0 at each break.
    private func dollars(_ rig: Rig) -> [Int] {
        var points: [HistoryPage.Point] = []
        _ = rig.engine?.feed(named: "it")?.readHistory(
            of: { $0["rates"]?["USD"] }, since: nil, until: nil, \.points
        ) { points = (try? $0.get()) ?? [] }
        rig.advance(by: .zero)
        return points.flatMap { ($0.isBreak ? [0] : []) + [$0.value?.int ?? -1] }
    }

    @Test func theFirstPollBringsThePastAndThePresentOnce() throws {
        let rig = try rig(Self.config(#"backfill = "5d""#, Self.apart))
        rig.advance(by: .minutes(1))
        #expect(dollars(rig) == [126, 127, 128, 129, 130])
        #expect(try rig.versions().first?.time.wholeSeconds == "2025-12-27T12:00:00Z")
        #expect(try rig.events().map(\.type) == [.initial])
        try rig.restart()
        rig.advance(by: .hours(26))
        #expect(dollars(rig) == Array(126...131))
        #expect(rig.times(to: "past.test").count == 1)
    }

    @Test func aFailureKeepsThePresentAndIsTriedAgainEverMoreSeldom() throws {
        let rig = try rig(Self.config(#"backfill = "5d""#, Self.apart, #"every = "5m""#))
        serve(rig, past: HTTPResponse(status: 500, headers: HTTPHeaders(), body: []))
        for _ in 1...20 {
            rig.advance(by: .hours(1))
            try rig.restart()
        }
        #expect(dollars(rig) == [130])
        #expect(rig.overview()["state"] == "ok")
        #expect(rig.overview()["warnings"]?[0]?.string?.hasSuffix("HTTP 500") == true)
        #expect(rig.times(to: "past.test").count == 6)
        serve(rig)
        rig.advance(by: .hours(16))
        #expect(dollars(rig) == Array(127...131))
        #expect(rig.overview()["warnings"] == [])
    }

    @Test func theKeyFillsTheTimeBeforeAHistoryAndALongerOneTheTimeBeforeThat() throws {
        let rig = try rig(Self.config())
        rig.advance(by: .hours(60))
        let events = try rig.events().count
        try rig.reload(Self.config(#"backfill = "5d""#, Self.apart))
        rig.advance(by: .hours(2))
        #expect(dollars(rig) == Array(128...132))
        try rig.reload(Self.config(#"backfill = "9d""#, Self.apart))
        rig.advance(by: .hours(2))
        #expect(dollars(rig) == Array(124...132))
        #expect(try rig.events().count == events)
    }

    @Test func aFeedThatStartsAfreshIsFilledAgainAndKeepsWhatIsOlder() throws {
        let rig = try rig(Self.config(#"backfill = "3d""#, Self.apart))
        rig.advance(by: .hours(60))
        try rig.reload(Self.config(#"backfill = "3d""#, Self.apart, #"symbols = ["USD"]"#))
        rig.advance(by: .hours(2))
        #expect(dollars(rig) == [128, 129, 0, 130, 131, 132])
        #expect(try rig.versions().map { $0.data["rates"]?["GBP"] != nil } == [true, true, false, false, false, false])
    }

    @Test func retentionBoundsItAndPruningLeavesTheRestWhole() throws {
        let rig = try rig(Self.config(#"backfill = "50d""#, Self.apart, "[daemon]", #"retention = "10d""#))
        rig.advance(by: .hours(2))
        #expect(dollars(rig) == Array(121...130))
        #expect(rig.overview()["warnings"] == ["backfill goes back only 10d, the daemon's retention"])
        rig.advance(by: .days(5))
        #expect(dollars(rig) == Array(125...135))
    }

    @Test func withAURLAloneItsOwnReplyIsRead() throws {
        let rig = try Rig(Self.config(#"backfill = "3d""#))
        rig.answer = { _ in .success(Self.series(at: Rig.epoch)) }
        rig.advance(by: .minutes(1))
        #expect(dollars(rig) == [128, 129, 130])
        #expect(rig.calls.count == 1)
    }
}
