import Documents
import HTTP
import Store
import Testing
import Timekeeping

/// Reload, pause, reset and refresh, at each moment of a feed's life.
@Suite struct CommandTests {
    enum Moment: CaseIterable { case waiting, polling, storing }

    private static let hourly = feed(#"every = "1h""#)

    /// A feed whose data is 1, and whose server counts on with each request. Unless it is waiting, the poll that
    /// brings 2 is under way.
    private func rig(at moment: Moment, config: String = hourly) throws -> Rig {
        let rig = try Rig(config)
        rig.answer = { [unowned rig] _ in .success(.json(["v": JSON(rig.calls.count)])) }
        rig.advance(by: .seconds(1))
        if moment == .waiting { return rig }
        let next = try #require(rig.overview()["next_poll_at"]?.string.flatMap(Timestamp.init(rfc3339:)))
        rig.advance(by: next - rig.trueTime + Rig.latency / 2)
        try #require(rig.calls.count == 2)
        if moment == .storing {
            rig.stallDisk()
            rig.advance(by: Rig.latency)
        }
        return rig
    }

    private func settle(_ rig: Rig) {
        rig.releaseDisk()
        rig.advance(by: .seconds(1))
    }

    /// Each event in short: `=1` for an initial 1, and `1>2` for a change.
    private func story(_ rig: Rig) throws -> [String] {
        try rig.events().map { event in
            guard let change = event.json["changes"]?[0] else { return "=\(event.json["data"]?["v"] ?? .null)" }
            return "\(change["old"] ?? .null)>\(change["new"] ?? .null)"
        }
    }

    // MARK: Refresh

    @Test(arguments: [
        (Moment.waiting, ["=1", "1>2"]), (.polling, ["=1", "1>3"]), (.storing, ["=1", "1>2", "2>3"]),
    ])
    func aRefreshIsAnsweredByAPollThatBeganAfterIt(moment: Moment, expected: [String]) throws {
        let rig = try rig(at: moment)
        let answer = rig.refresh()
        #expect(answer.texts == [])
        settle(rig)
        #expect(answer.texts == ["done"])
        #expect(try story(rig) == expected)
    }

    @Test func refreshesDuringARefreshShareTheNextPoll() throws {
        let rig = try rig(at: .waiting)
        let first = rig.refresh()
        rig.advance(by: Rig.latency / 2)
        let later = [rig.refresh(), rig.refresh()]
        rig.advance(by: Rig.latency)
        #expect(first.texts == ["done"])
        #expect(later.flatMap(\.texts) == [])
        settle(rig)
        #expect(later.flatMap(\.texts) == ["done", "done"])
        #expect(try story(rig) == ["=1", "1>2", "2>3"])
    }

    @Test func aRefreshIsRefusedWhileTheHostIsOnHold() throws {
        let rig = try rig(at: .waiting)
        rig.answer = { _ in .success(HTTPResponse(status: 429, headers: HTTPHeaders([("Retry-After", "600")]))) }
        rig.refresh()
        rig.advance(by: Rig.latency / 2)
        let queued = rig.refresh()
        settle(rig)
        #expect(queued.texts == ["refused"])
        #expect(rig.refresh().texts == ["refused"])
        #expect(rig.calls.count == 2)
    }

    // MARK: Pause

    @Test(arguments: [(Moment.waiting, ["=1"]), (.polling, ["=1"]), (.storing, ["=1", "1>2"])])
    func aPauseKeepsWhatWasBeingStoredAndSurvivesACrash(moment: Moment, expected: [String]) throws {
        let rig = try rig(at: moment)
        let answer = rig.setPaused(true)
        settle(rig)
        #expect(answer.texts == ["done"])
        let calls = rig.calls.count
        rig.advance(by: .hours(5))
        try rig.restart()
        rig.advance(by: .hours(5))
        #expect(rig.calls.count == calls)
        #expect(rig.overview()["state"] == "paused")
        #expect(try story(rig) == expected)

        rig.setPaused(false)
        settle(rig)
        #expect(rig.calls.count == calls + 1)
    }

    @Test func aPauseIsAnsweredOnlyOnceItIsStored() throws {
        let rig = try rig(at: .waiting)
        rig.stallDisk()
        let answer = rig.setPaused(true)
        rig.advance(by: .hours(3))
        #expect(answer.texts == [])
        #expect(rig.calls.count == 1)
        settle(rig)
        #expect(answer.texts == ["done"])
    }

    @Test(arguments: [true, false])
    func aPausedFeedPollsOnceForARefresh(refreshComesFirst: Bool) throws {
        let rig = try rig(at: .waiting)
        if !refreshComesFirst { rig.setPaused(true) }
        let answer = rig.refresh()
        if refreshComesFirst { rig.setPaused(true) }
        rig.advance(by: .hours(5))
        #expect(answer.texts == ["done"])
        #expect(rig.overview()["state"] == "paused")
        #expect(try story(rig) == ["=1", "1>2"])
    }

    @Test func commandsDuringACommitTakeEffectInTheirOrder() throws {
        let rig = try rig(at: .storing)
        let answers = [rig.setPaused(true), rig.setPaused(false), rig.reset(), rig.refresh(), rig.setPaused(true)]
        settle(rig)
        #expect(answers.map(\.texts) == Array(repeating: ["done"], count: 5))
        #expect(rig.overview()["state"] == "paused")
        #expect(try story(rig) == ["=1", "1>2", "=3"])
    }

    // MARK: Reset

    @Test(arguments: [
        (Moment.waiting, ["=1", "=2"]), (.polling, ["=1", "=3"]), (.storing, ["=1", "1>2", "=3"]),
    ])
    func aResetStartsAfreshAtOnce(moment: Moment, expected: [String]) throws {
        let rig = try rig(at: moment)
        let answer = rig.reset()
        settle(rig)
        #expect(answer.texts == ["done"])
        #expect(try story(rig) == expected)
    }

    // MARK: Reload

    @Test(arguments: Moment.allCases)
    func aReloadLeavesAnUnchangedFeedAlone(moment: Moment) throws {
        let rig = try rig(at: moment)
        let calls = rig.calls.count
        try rig.reload(Self.hourly + "[hosts.\"b.test\"]\nconnections = 1\n")
        settle(rig)
        #expect(rig.calls.count == calls)
        #expect(try story(rig) == (moment == .waiting ? ["=1"] : ["=1", "1>2"]))
    }

    @Test(arguments: [
        (Moment.waiting, ["=1", "=2"]), (.polling, ["=1", "=3"]), (.storing, ["=1", "1>2", "=3"]),
    ])
    func anotherAddressStartsAfresh(moment: Moment, expected: [String]) throws {
        let rig = try rig(at: moment)
        try rig.reload(feed(host: "b.test", #"every = "1h""#))
        settle(rig)
        #expect(rig.calls.last?.request.url.host == "b.test")
        #expect(try story(rig) == expected)
    }

    @Test func ofSeveralReloadsDuringACommitOnlyTheLastCounts() throws {
        let rig = try rig(at: .storing)
        for config in ["", Self.hourly, feed(host: "b.test"), Self.hourly] { try rig.reload(config) }
        settle(rig)
        rig.refresh()
        settle(rig)
        #expect(try story(rig) == ["=1", "1>2", "2>3"])
    }

    @Test(arguments: [(Moment.waiting, ["=1", "1>2"]), (.polling, ["=1", "1>3"]), (.storing, ["=1", "1>2", "2>3"])])
    func aRemovedFeedStopsAndComesBackWhereItWas(moment: Moment, expected: [String]) throws {
        let rig = try rig(at: moment)
        let answer = rig.refresh()
        let calls = rig.calls.count
        try rig.reload("")
        #expect(answer.texts == ["removed"])
        settle(rig)
        rig.advance(by: .hours(5))
        #expect(rig.calls.count == calls)

        try rig.reload(Self.hourly)
        settle(rig)
        #expect(try story(rig) == expected)
    }

    @Test func aRefreshOutlivesTheReloadThatCancelsItsPoll() throws {
        let rig = try rig(at: .waiting)
        let answer = rig.refresh()
        rig.advance(by: Rig.latency / 2)
        try rig.reload(feed(#"every = "2h""#))
        settle(rig)
        #expect(answer.texts == ["done"])
        #expect(try story(rig) == ["=1", "1>3"])
    }
}
