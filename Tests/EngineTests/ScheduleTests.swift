import Documents
import HTTP
import Testing
import Timekeeping

@testable import Engine

@Suite struct ScheduleTests {
    private let offline = HTTPFailure(.network, "no route")

    @Test func pollsAtOnceAndThenWithoutDriftEvenAcrossARestart() throws {
        let rig = try Rig(feed(#"every = "10m""#))
        rig.advance(by: .hours(5))
        try rig.restart()
        rig.advance(by: .hours(5))
        let times = rig.times(to: "a.test")
        #expect(times.first == Rig.epoch)
        #expect(Set(times.gaps.dropFirst()) == [.minutes(10)])
    }

    @Test func feedsAreSpreadOverTheirInterval() throws {
        let rig = try Rig((0..<300).map { feed(named: "f\($0)", host: "h\($0).test", #"every = "10m""#) }.joined())
        rig.advance(by: .minutes(30))
        let minutes = rig.calls.suffix(300).map { $0.time.milliseconds / 60_000 % 10 }
        let busiest = Dictionary(grouping: minutes) { $0 }.values.map(\.count).max()
        #expect(try #require(busiest) < 70)
    }

    @Test func installationsGetDifferentOffsets() throws {
        let offsets = try (0..<3).map { id in
            let rig = try Rig(feed(#"every = "1d""#), storeID: id)
            rig.advance(by: .days(2))
            return rig.calls[1].time
        }
        #expect(Set(offsets).count > 1)
    }

    @Test func failuresBackOffFromFiveSecondsToAnHourAndAreToldOnce() throws {
        let rig = try Rig(feed(#"every = "1m""#))
        rig.advance(by: .seconds(1))
        rig.answer = { _ in .success(HTTPResponse(status: 500)) }
        rig.advance(by: .days(1))
        let waits = rig.times(to: "a.test").gaps.dropFirst().map { $0 - Rig.latency }
        #expect(waits.allSatisfy { (.seconds(5) ... .hours(1)).contains($0) })
        #expect(waits.suffix(10).allSatisfy { $0 > .minutes(20) })
        #expect(Set(waits.suffix(10)).count > 1, "there is jitter")
        #expect(try rig.events().map(\.type) == [.initial, .failed])
    }

    @Test func aRefusalWaitsAtLeastTheInterval() throws {
        let rig = try Rig(feed(#"every = "10m""#))
        rig.answer = { _ in .success(HTTPResponse(status: 403)) }
        rig.advance(by: .hours(6))
        #expect(try #require(rig.times(to: "a.test").gaps.min()) >= .minutes(10))
    }

    @Test func aSuspendGivesOnePromptPoll() throws {
        let rig = try Rig(feed(#"every = "10m""#))
        rig.advance(by: .seconds(1))
        rig.suspend(for: .hours(9))
        rig.advance(by: .seconds(2))
        #expect(rig.calls.count == 2)
        rig.advance(by: .minutes(4))
        #expect(rig.calls.count == 2)
    }

    @Test(arguments: [Duration.days(400), .days(-400), .minutes(-7)])
    func aClockStepNeitherHastensNorStallsAnInterval(step: Duration) throws {
        let rig = try Rig(feed(#"every = "10m""#))
        rig.advance(by: .hours(1))
        rig.setClockError(step)
        rig.advance(by: .hours(1))
        #expect(rig.calls.count > 10)
        #expect(rig.times(to: "a.test").gaps.allSatisfy { (.minutes(5) ... .minutes(15)).contains($0) })
    }

    @Test(arguments: [(Duration.days(3), 1), (.minutes(-30), 0)])
    func cronPollsOnceAfterAStepForwardAndNotAgainAfterOneBack(step: Duration, polls: Int) throws {
        let rig = try Rig(feed(#"cron = "0 9 * * *""#, #"timezone = "UTC""#))
        rig.advance(by: .hours(9) + .minutes(10))
        #expect(rig.calls.count == 2)
        rig.setClockError(step)
        rig.advance(by: .hours(2))
        #expect(rig.calls.count == 2 + polls)
    }

    @Test(arguments: ["2026-03-28T12:00:00Z", "2026-10-24T12:00:00Z"])
    func cronPollsOnceOnTheNightThatTheClocksChange(start: String) throws {
        let rig = try Rig(
            feed(#"cron = "30 2 * * *""#, #"timezone = "Europe/Paris""#), from: try #require(Timestamp(rfc3339: start)))
        rig.advance(by: .days(1))
        #expect(rig.calls.count == 2)
    }

    @Test func aReturningNetworkGivesOnePromptPoll() throws {
        let rig = try Rig(feed(#"every = "1h""#) + feed(named: "sound", host: "b.test", #"every = "7d""#))
        rig.answer = { [offline] in $0.url.host == "a.test" ? .failure(offline) : .success(.json(1)) }
        rig.advance(by: .hours(12))
        rig.answer = { _ in .success(.json(1)) }
        rig.engine?.networkDidAppear()
        let before = rig.calls.count
        rig.advance(by: .seconds(3))
        #expect(rig.overview()["state"] == "ok")
        rig.advance(by: .minutes(20))
        #expect(rig.calls.count == before + 1)
    }

    @Test func expiresIsReadByTheServersClockAndIsNoCauseForStaleness() throws {
        let rig = try Rig(feed(#"every = "1m""#))
        rig.answer = { _ in
            .success(
                .json(
                    1, headers: ["Date": "Mon, 01 Jan 2001 10:00:00 GMT", "Expires": "Mon, 01 Jan 2001 10:30:00 GMT"]))
        }
        rig.advance(by: .minutes(29))
        #expect(rig.calls.count == 1)
        #expect(rig.overview()["stale"] == false)
        rig.advance(by: .minutes(2))
        #expect(rig.calls.count == 2)
    }

    @Test func dataGoesStaleWithoutSuccessOrWithoutChange() throws {
        let rig = try Rig(
            feed(#"every = "1m""#) + feed(named: "stuck", host: "b.test", #"every = "1m""#, #"max_unchanged = "10m""#))
        rig.advance(by: .seconds(1))
        rig.answer = { [offline] in $0.url.host == "a.test" ? .failure(offline) : .success(.json(["v": 1])) }
        for (minutes, expected) in [(2, [false, false]), (2, [true, false]), (7, [true, true])] {
            rig.advance(by: .minutes(minutes))
            #expect(["it", "stuck"].map { rig.overview($0)["stale"]?.bool } == expected)
        }
    }

    @Test func aTokenIsRenewedBeforeItExpires() throws {
        let rig = try Rig(
            feed(#"every = "1m""#, #"auth = { token_url = "http://id.test/", client_id = "a", client_secret = "b" }"#))
        rig.answer = { .success(.json($0.url.host == "id.test" ? ["access_token": "t", "expires_in": 600] : 1)) }
        rig.advance(by: .hours(1))
        let gaps = rig.times(to: "id.test").gaps
        #expect(!gaps.isEmpty && gaps.allSatisfy { (.minutes(8) ..< .minutes(10)).contains($0) })
    }

    @Test func aForecastMovesOnAfterA304() throws {
        func step(_ hour: Int) -> JSON {
            [
                "time": JSON("2026-01-01T0\(hour):00:00Z"),
                "data": ["instant": ["details": ["air_temperature": JSON(hour)]]],
            ]
        }
        let rig = try Rig(
            """
            [feeds.it]
            provider = "met-norway"
            url = "http://a.test/"
            latitude = 60
            longitude = 10
            every = "10m"
            """)
        let forecast = HTTPResponse.json(
            ["properties": ["timeseries": JSON(array: (0..<5).map(step))]], headers: ["ETag": "\"1\""])
        rig.answer = { .success($0.headers["If-None-Match"] == nil ? forecast : HTTPResponse(status: 304)) }
        rig.advance(by: .hours(2))
        #expect(try rig.events().map { $0.json["changes"]?[0]?["new"] } == [nil, 1, 2])
    }

    @Test func eventsExpireEvenIfNothingMoreIsWritten() throws {
        let rig = try Rig("[daemon]\nretention = \"1h\"\n" + feed(#"every = "30d""#))
        rig.advance(by: .minutes(59))
        #expect(try rig.events().count == 1)
        rig.advance(by: .minutes(20))
        #expect(try rig.events().isEmpty)
    }

    @Test func anEventTooLargeToKeepInMemoryExpiresToo() throws {
        let rig = try Rig("[daemon]\nretention = \"1h\"\n" + feed(#"every = "30d""#))
        rig.advance(by: .hours(2))
        rig.answer = { _ in .success(.json(["text": JSON(String(repeating: "x", count: 600_000))])) }
        rig.refresh()
        rig.advance(by: .minutes(59))
        #expect(try rig.events().count == 1)
        rig.advance(by: .minutes(20))
        #expect(try rig.events().isEmpty)
    }

    @Test func stoppingLeavesNoTimerBehind() throws {
        let rig = try Rig(feed(#"every = "1m""#))
        rig.advance(by: .minutes(5))
        rig.engine?.stop { rig.engine?.store.close {} }
        rig.advance(by: .zero)
        #expect(rig.scheduler.pendingCount == 0)
    }
}
