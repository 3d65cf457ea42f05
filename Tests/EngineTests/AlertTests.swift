import Documents
import HTTP
import Testing
import Timekeeping

@testable import Engine
@testable import Store

extension Rig {
    /// From now on the origin has this data, and answers a request that names it with 304.
    func serve(_ data: JSON) {
        let tag = "\"\(Digest(of: data.bytes))\""
        answer = { request in
            if request.headers["If-None-Match"] == tag {
                return .success(HTTPResponse(status: 304, headers: HTTPHeaders([]), body: []))
            }
            return .success(.json(data, headers: ["ETag": tag]))
        }
    }

    func breakOrigin() { answer = { _ in .success(HTTPResponse(status: 500, headers: HTTPHeaders([]), body: [])) } }

    /// Each `alert` as `+name`, and each `resolved` as `-name`.
    func alertNews(of feed: String = "it") throws -> [String] {
        try events().filter { $0.feed == feed }.compactMap { event in
            event.alertName.map { (event.type == .alert ? "+" : "-") + $0 }
        }
    }

    func poll(_ data: JSON) {
        serve(data)
        refresh()
        advance(by: .seconds(1))
    }
}

private func alerting(_ alert: String, _ more: String = "") -> String {
    feed(#"every = "1m""#, #"rules = [{ path = "$", quiet = true }]"#, "alerts = [\(alert)]", more)
}

@Suite struct AlertTests {
    private let cold = #"{ name = "cold", when = "t <= 0", until = "t > 2", say = "It is {t}" }"#

    @Test func itStartsOnTheFirstPollAfterTheOtherEventsAndEndsByUntil() throws {
        let rig = try Rig(feed("alerts = [\(cold)]"))
        for data: JSON in [["t": -3], ["t": 1], [:], ["t": 3]] { rig.poll(data) }
        let events = try rig.events()
        #expect(events.map(\.type) == [.initial, .alert, .changed, .changed, .changed, .resolved])
        #expect(events[1].summary == "it: It is -3")
        #expect(events[5].summary == "it: cold alert ended")
    }

    @Test func itOutlastsAKillAndAReloadAndIsForgottenWithItsTable() throws {
        let rig = try Rig(alerting(cold))
        rig.poll(["t": -3])
        try rig.restart()
        #expect(rig.overview()["alerts"] == ["cold"])
        rig.poll(["t": -4])
        try rig.reload(alerting(#"{ name = "cold", when = "t < 1" }, { name = "new", when = "t < 0" }"#))
        rig.advance(by: .minutes(3))
        #expect(try rig.alertNews() == ["+cold", "+new"])
        try rig.reload(alerting(#"{ name = "new", when = "t < 0" }"#))
        rig.advance(by: .minutes(3))
        #expect(rig.overview()["alerts"] == ["new"])
        #expect(try rig.alertNews() == ["+cold", "+new"])
    }

    @Test func aKillBeforeTheCommitLosesNone() throws {
        let rig = try Rig(alerting(cold))
        rig.poll(["t": 5])
        rig.stallDisk()
        rig.poll(["t": -1])
        #expect(rig.overview()["alerts"] == [])
        try rig.restart()
        rig.advance(by: .minutes(3))
        #expect(try rig.alertNews() == ["+cold"])
    }

    @Test func itDoesNotStartWhileItsEndHolds() throws {
        let rig = try Rig(alerting(#"{ name = "a", when = "t > 0", until = "muted" }"#))
        rig.poll(["t": 1, "muted": false])
        for t in 2...4 { rig.poll(["t": JSON(t), "muted": true]) }
        #expect(try rig.alertNews() == ["+a", "-a"])
    }

    @Test func forAndRepeatMoveWithTheClockOnA304() throws {
        let rig = try Rig(alerting(#"{ name = "hot", when = "t > 30", for = "10m", repeat = "1h" }"#))
        rig.poll(["t": 31])
        rig.advance(by: .minutes(8))
        rig.poll([:])
        rig.poll(["t": 32])
        let start = rig.trueTime
        rig.advance(by: .minutes(5))
        try rig.restart()
        rig.advance(by: .hours(3))
        let times = try rig.events().filter { $0.type == .alert }.map(\.time)
        #expect(times.count == 3)
        #expect((.seconds(599) ... .minutes(11)).contains(try #require(times.first) - start))
        #expect(times.gaps.allSatisfy { (.hours(1) ... .minutes(61)).contains($0) })
    }

    @Test(arguments: [false, true])
    func aValueBecomesAHighWhenAnOlderOneLeavesThePast(restarts: Bool) throws {
        let rig = try Rig(alerting(#"{ name = "high", when = "v > max(past(v, '1h'))" }"#))
        rig.poll(["v": 9])
        rig.poll(["v": 1])
        rig.advance(by: .minutes(30))
        rig.poll(["v": 5])
        if restarts { try rig.restart() }
        rig.advance(by: .minutes(29))
        #expect(try rig.alertNews() == [])
        rig.advance(by: .minutes(3))
        #expect(try rig.alertNews() == ["+high"])
    }

    @Test func thePastOfOtherDataDoesNotCount() throws {
        let low = #"{ name = "low", when = "v < min(past(v, '1d'))" }"#
        let rig = try Rig(alerting(low))
        rig.poll(["v": 9])
        try rig.reload(alerting(low, #"query = { other = "1" }"#))
        rig.poll(["v": 5])
        try rig.restart()
        rig.poll(["v": 5])
        #expect(try rig.alertNews() == [])
        rig.poll(["v": 4])
        #expect(try rig.alertNews() == ["+low"])
    }

    @Test func aMistypedPathIsAWarningUntilItIsMended() throws {
        let rig = try Rig(alerting(#"{ name = "a", when = "tmp > 1" }"#))
        rig.poll(["temp": 5])
        #expect(rig.overview()["warnings"] == [#"alert a: the path tmp matches nothing; did you mean "temp"?"#])
        try rig.reload(alerting(#"{ name = "a", when = "temp > 1" }"#))
        rig.advance(by: .minutes(2))
        #expect(rig.overview()["warnings"] == [])
        #expect(try rig.events().last?.summary == "it: a (temp > 1)")
    }

    @Test func whatItSaysIsOneShortLine() throws {
        let rig = try Rig(alerting(#"{ name = "a", when = "text", say = "{text}" }"#))
        rig.poll(["text": JSON("one\n\u{1B}[31mtwo" + String(repeating: "x", count: 1000))])
        let summary = try #require(rig.events().last?.json["summary"]?.string)
        #expect(summary.hasPrefix("it: one [31mtwo") && summary.count <= 240)
    }

    @Test func aClockThatWasAheadLeavesNoFalseHighAndNoLongWait() throws {
        let rig = try Rig(
            alerting(#"{ name = "high", when = "v > max(past(v, '1d'))" }, { name = "on", when = "v", repeat = "1h" }"#)
        )
        rig.poll(["v": 9])
        rig.advance(by: .minutes(5))
        rig.poll(["v": 1])
        rig.setClockError(.days(365))
        rig.poll(["v": 1])
        rig.setClockError(.zero)
        rig.poll(["v": 2])
        rig.poll(["v": 3])
        let before = try rig.alertNews()
        #expect(!before.contains("+high"))
        rig.advance(by: .minutes(62))
        #expect(try rig.alertNews() == before + ["+on"])
    }
}

@Suite struct StaleAlertTests {
    @Test func theClockStartsItBetweenPollsAndAGoodPollEndsIt() throws {
        let rig = try Rig(feed(#"every = "1h""#, #"stale_after = "10m""#, #"alerts = ["stale"]"#))
        rig.advance(by: .minutes(11))
        let events = try rig.events()
        #expect(events.map(\.type) == [.initial, .alert])
        #expect((.minutes(10) ... .seconds(601)).contains(events[1].time - events[0].time))
        try rig.restart()
        rig.advance(by: .minutes(5))
        rig.poll(["v": 1])
        #expect(try rig.alertNews() == ["+stale", "-stale"])
    }

    @Test func itIsToldOnceThroughAnOutageWithKillsAndRepeatsByTheClock() throws {
        let rig = try Rig(alerting(#""stale", { name = "nag", when = "stale()", for = "10m", repeat = "5h" }"#))
        rig.poll(["v": 1])
        rig.breakOrigin()
        for _ in 0..<4 {
            rig.advance(by: .hours(2))
            try rig.restart()
        }
        rig.poll(["v": 1])
        #expect(try rig.alertNews() == ["+stale", "+nag", "+nag", "-stale", "-nag"])
    }

    @Test func beforeTheFirstPollSinceAStartItIsJudgedByTheStoredData() throws {
        let alerts = """
            alerts = [{ name = "down", when = "stale() || !ok" }, { name = "err", when = "stale() || err" },
              { name = "stuck", when = "stale() && v > 1", say = "stuck at {v}" }]
            """
        let rig = try Rig(feed(#"every = "1d""#, #"max_unchanged = "1h""#, alerts))
        rig.poll(["ok": true, "err": true, "v": 5])
        try rig.restart()
        rig.advance(by: .minutes(30))
        #expect(try rig.alertNews() == ["+err"])
        try rig.restart()
        rig.advance(by: .minutes(31))
        #expect(try rig.alertNews() == ["+err", "+down", "+stuck"])
        #expect(try rig.events().last?.summary == "it: stuck at 5")
    }

    @Test func anEditOfValuesDoesNotMakeUnchangedDataFresh() throws {
        let config = alerting(#""stale""#, #"max_unchanged = "10m""#)
        let rig = try Rig(config)
        rig.advance(by: .minutes(15))
        try rig.reload(config + #"values = { x = "v * 2" }"#)
        rig.advance(by: .minutes(15))
        #expect(try rig.versions().count == 2 && rig.alertNews() == ["+stale"])
        rig.poll(["v": 2])
        #expect(try rig.alertNews() == ["+stale", "-stale"])
    }

    @Test func aFeedThatNeverSucceedsGoesStale() throws {
        let rig = try Rig(alerting(#""stale""#))
        rig.breakOrigin()
        rig.advance(by: .minutes(10))
        #expect(try rig.alertNews() == ["+stale"])
    }

    @Test func downtimeASuspendAndAPauseAreNoAlert() throws {
        let derived = "[feeds.both]\nprovider = \"feeds\"\nfrom = [\"it\"]\nalerts = [\"stale\"]\n"
        let rig = try Rig(alerting(#""stale""#) + derived)
        rig.advance(by: .minutes(5))
        try rig.restart(after: .days(2))
        rig.advance(by: .minutes(5))
        rig.suspend(for: .hours(9))
        rig.advance(by: .minutes(5))
        #expect(try rig.alertNews(of: "both") == [])
        rig.setPaused(true)
        rig.advance(by: .hours(1))
        rig.setPaused(false)
        rig.advance(by: .minutes(5))
        #expect(try rig.alertNews() == [])
        // Its input was paused, and it was not.
        #expect(try rig.alertNews(of: "both") == ["+stale", "-stale"])
    }

    @Test func aDerivedFeedWaitsOutItsForWithNoNewInput() throws {
        let derived = """
            [feeds.gap]
            provider = "feeds"
            from = ["a", "b"]
            values = { gap = "a.t - b.t * 2" }
            alerts = [{ name = "colder", when = "gap <= -10", for = "30m", say = "{gap} degrees" }]
            """
        let rig = try Rig(feed(named: "a") + feed(named: "b") + derived)
        rig.serve(["t": 10])
        rig.advance(by: .minutes(29))
        #expect(try rig.versions(of: "gap").map(\.data) == [["gap": -10]])
        #expect(try rig.alertNews(of: "gap") == [])
        rig.advance(by: .minutes(2))
        #expect(try rig.events().last?.summary == "gap: -10 degrees")
    }
}
