import Documents
import HTTP
import Store
import Testing
import Timekeeping

/// A stream loses no message, tells none twice, and is polite when it has to be opened again.
@Suite struct StreamTests {
    private static let deltas = feed("stream = true", "delta = true")

    private func opened(_ config: String = deltas, sending text: String = "") throws -> Rig {
        let rig = try Rig(config)
        rig.answer = { _ in .success(.stream(text)) }
        rig.advance(by: .seconds(1))
        rig.answer = { _ in .success(.stream()) }
        return rig
    }

    private func send(_ text: String, in rig: Rig) {
        rig.streams.last?.send(text)
        rig.advance(by: .milliseconds(500))
    }

    private func messages(_ ids: some Sequence<Int>) -> String { ids.map { "id: \($0)\ndata: \($0)\n\n" }.joined() }

    private func added(in rig: Rig) throws -> [Int] {
        try rig.events().flatMap { $0.json["changes"]?.elements ?? [] }.compactMap { $0["new"]?.int }
    }

    private func types(in rig: Rig) throws -> [EventType] { try rig.events().map(\.type) }

    private func ids(askedBy rig: Rig) -> [String?] { rig.calls.map { $0.request.headers["Last-Event-ID"] } }

    @Test func withDeltaEveryMessageIsAddedEvenTheFirstAndARepeat() throws {
        let rig = try opened(sending: "data: 1\n\ndata: 1\n\ndata: [2, 3]\n\n")
        #expect(try added(in: rig) == [1, 1, 2, 3])
        #expect(try rig.events().first?.json["data"] == [])
        #expect(rig.calls.count == 1)
    }

    @Test func withoutDeltaEachMessageIsTheNextVersion() throws {
        let rig = try opened(feed("stream = true"))
        #expect(rig.overview()["state"] == "pending")
        send([1, 1, 2, 1].map { "data: {\"v\": \($0)}\n\n" }.joined(), in: rig)
        #expect(try types(in: rig) == [.initial, .changed, .changed])
        #expect(try added(in: rig) == [2, 1])
    }

    @Test func aCrashAtAnyCommitResumesAfterTheLastStoredMessage() throws {
        let rig = try Rig(Self.deltas)
        rig.answer = { request in
            let last = request.headers["Last-Event-ID"].flatMap { Int($0) } ?? 0
            return .success(.stream(messages((1...12).dropFirst(last))))
        }
        for writes in 0...6 {
            rig.stallDisk()
            rig.advance(by: .seconds(1))
            for _ in 0..<writes { rig.releaseOneWrite() }
            try rig.restart()
        }
        rig.advance(by: .seconds(5))
        #expect(try added(in: rig) == Array(1...12))
        #expect(Set(ids(askedBy: rig)).count > 3)
    }

    @Test func aStalledDiskHoldsTheServerBack() throws {
        let rig = try opened()
        let padding = String(repeating: " ", count: 5000)
        rig.stallDisk()
        send((1...100).map { "data: \($0)\(padding)\n\n" }.joined(), in: rig)
        #expect(try #require(rig.streams.last).unsent.count > 400_000)
        rig.advance(by: .minutes(20))
        rig.releaseDisk()
        rig.advance(by: .seconds(10))
        #expect(try added(in: rig) == Array(1...100))
        #expect(rig.calls.count == 1)
    }

    @Test func aRefreshDuringAComparisonLosesNoMessageThatHasNoID() throws {
        let rig = try opened(feed("stream = true", "delta = true", #"select = "n""#))
        rig.stallCostlyWork()
        send(
            "data: {\"n\": 1, \"pad\": [\(String(repeating: "0,", count: 1_500_000))0]}\n\ndata: {\"n\": 2}\n\n",
            in: rig)
        #expect(rig.stalledCostlyWork?.isEmpty == false)
        let answer = rig.refresh()
        rig.releaseCostlyWork()
        rig.advance(by: .seconds(1))
        #expect(try added(in: rig) == [1, 2])
        #expect(answer.texts == ["done"])
        #expect(rig.calls.count == 1)
    }

    @Test func aRefreshOfAQuietStreamAnswersAtOnce() throws {
        let rig = try opened()
        let answer = rig.refresh()
        rig.advance(by: .milliseconds(100))
        #expect(answer.texts == ["done"])
        #expect(rig.calls.count == 1)
    }

    @Test func aPauseAnEditASuspendAndARemovalEachCloseIt() throws {
        let rig = try opened(sending: messages([1]))
        rig.setPaused(true)
        rig.advance(by: .minutes(1))
        #expect(rig.streams.map(\.isOpen) == [false])
        rig.setPaused(false)
        rig.advance(by: .seconds(1))
        try rig.reload(Self.deltas + "fail_after = 9")
        rig.advance(by: .seconds(1))
        rig.suspend(for: .seconds(30))
        rig.advance(by: .seconds(1))
        #expect(rig.streams.map(\.isOpen) == [false, false, false, true])
        #expect(ids(askedBy: rig) == [nil, "1", "1", "1"])
        try rig.reload("")
        rig.advance(by: .seconds(1))
        #expect(rig.streams.last?.isOpen == false)
    }

    @Test func connectionsThatBringNothingAreMadeEverMoreRarely() throws {
        let rig = try opened()
        for _ in 0..<3000 {
            rig.streams.last?.end()
            rig.advance(by: .milliseconds(100))
        }
        let waits = rig.times(to: "a.test").gaps.dropFirst().map(\.components.seconds)
        #expect(waits.prefix(7) == [2, 4, 8, 16, 32, 60, 60])
        #expect(try types(in: rig) == [.initial])
    }

    @Test(arguments: [(0, 1), (20_000, 20), (4_000_000_000, 3600)])
    func theServersRetryHoldsWithinLimits(retry: Int, seconds: Int) throws {
        let rig = try opened(sending: "retry: \(retry)\n" + messages([1]) + "id: 2\ndata: 2\n")
        for count in [1, 2] {
            rig.streams.last?.end()
            rig.advance(by: .seconds(seconds) - .milliseconds(100))
            #expect(rig.calls.count == count)
            rig.advance(by: .milliseconds(200))
            #expect(rig.calls.count == count + 1)
            send("data: 3\n\n", in: rig)
        }
        #expect(ids(askedBy: rig) == [nil, "1", "1"])
        #expect(try added(in: rig) == [1, 3, 3])
    }

    @Test func commentsKeepItFreshAndSilenceOpensItAgain() throws {
        let rig = try opened(Self.deltas + #"stale_after = "45s""#)
        for _ in 0..<120 {
            send(":\n", in: rig)
            rig.advance(by: .seconds(15))
            #expect(rig.overview()["stale"] == false)
        }
        #expect(rig.calls.count == 1)
        rig.advance(by: .minutes(5))
        #expect(rig.streams.map(\.isOpen) == [false, true])
        #expect(try types(in: rig) == [.initial])
    }

    @Test func onlyTheChosenTypesAreReadButEveryIDCounts() throws {
        let text = "event: ping\ndata: ping\n\nevent: news\ndata: 1\n\nevent: news\ndata:\n\nid: 9\ndata: 2\n\n"
        let rig = try opened(Self.deltas + #"stream_events = ["news"]"#, sending: text)
        rig.streams.last?.end()
        rig.advance(by: .seconds(2))
        #expect(try added(in: rig) == [1])
        #expect(ids(askedBy: rig) == [nil, "9"])
        #expect(rig.reports.isEmpty)
    }

    @Test func messagesThatCannotBeReadHoldUpNoOtherAndOnlyAGoodOneRecovers() throws {
        let rig = try opened(sending: "data: a\n\n" + messages([1]) + "data: b\n\ndata: c\n\nid: 5\ndata: d\n\n")
        #expect(try added(in: rig) == [1])
        #expect(rig.reports.count == 1 && rig.reports[0].contains("passed over"))
        rig.advance(by: .minutes(6))
        #expect(ids(askedBy: rig) == [nil, "5"])
        #expect(rig.overview()["state"] == "failing")
        send(messages([6]), in: rig)
        #expect(try types(in: rig) == [.initial, .changed, .failed, .recovered, .changed])
    }

    @Test func aMessageOverTheLimitIsNotPassedOver() throws {
        let rig = try opened(Self.deltas + #"max_body = "1KiB""#, sending: messages([1]))
        let large = "id: 2\ndata: 2\(String(repeating: " ", count: 2000))\n\n"
        rig.answer = { _ in .success(.stream(large)) }
        send(large, in: rig)
        rig.advance(by: .minutes(30))
        #expect(rig.overview()["error"]?["kind"] == "limit")
        #expect(rig.calls.count < 15)
        try rig.reload(Self.deltas)
        rig.advance(by: .seconds(5))
        #expect(try added(in: rig) == [1, 2])
    }

    @Test func anOutageIsToldOnceAndEndsWhenTheStreamStaysOpen() throws {
        let rig = try opened()
        rig.answer = { _ in .success(HTTPResponse(status: 503)) }
        rig.streams.last?.end()
        rig.advance(by: .minutes(2))
        #expect(rig.calls.count < 9)
        rig.answer = { _ in .success(.stream()) }
        rig.advance(by: .minutes(5))
        #expect(try types(in: rig) == [.initial, .failed, .recovered])
    }

    @Test(arguments: [(400, true), (410, true), (401, false), (500, false)])
    func onlyARefusedIDIsDropped(status: Int, isDropped: Bool) throws {
        let rig = try opened(sending: messages([1]))
        rig.answer = {
            $0.headers["Last-Event-ID"] == nil ? .success(.stream()) : .success(HTTPResponse(status: status))
        }
        rig.streams.last?.end()
        rig.advance(by: .minutes(2))
        #expect(ids(askedBy: rig).last == .some(isDropped ? nil : "1"))
        #expect(rig.reports.contains { $0.contains("may be missed") } == isDropped)
    }

    @Test(arguments: [1, 5])
    func a400ThatPassesKeepsTheID(count: Int) throws {
        let rig = try opened(sending: messages([1]))
        rig.answer = { [unowned rig] _ in .success(rig.calls.count <= 1 + count ? HTTPResponse(status: 400) : .stream())
        }
        rig.streams.last?.end()
        rig.advance(by: .minutes(4))
        #expect(rig.streams.count == 2)
        #expect(ids(askedBy: rig).last == "1")
    }

    @Test func aServerThatEndsEachStreamAtOnceIsWell() throws {
        let rig = try opened(Self.deltas + #"stale_after = "2m""#)
        rig.answer = { _ in .success(HTTPResponse(status: 500)) }
        rig.streams.last?.end()
        rig.advance(by: .minutes(1))
        rig.answer = { [unowned rig] _ in
            rig.scheduler.schedule { rig.streams.last?.end() }
            return .success(.stream())
        }
        rig.advance(by: .minutes(30))
        #expect(try types(in: rig) == [.initial, .failed, .recovered])
        #expect(rig.overview()["stale"] == false)
    }

    @Test func aRefreshThatOpensTheStreamEndsAFailure() throws {
        let rig = try opened()
        rig.answer = { _ in .success(HTTPResponse(status: 500)) }
        rig.streams.last?.end()
        rig.advance(by: .minutes(1))
        rig.answer = { _ in .success(.stream()) }
        rig.refresh()
        rig.advance(by: .milliseconds(200))
        #expect(rig.overview()["state"] == "ok")
    }

    @Test func anAlertComesOnTimeOnASilentStream() throws {
        let alert = #"alerts = [{ name = "hot", when = "t > 10", for = "20s" }]"#
        let rig = try opened(feed("stream = true", alert), sending: "data: {\"t\": 50}\n\n")
        rig.advance(by: .seconds(18))
        #expect(try types(in: rig) == [.initial])
        rig.advance(by: .seconds(2))
        #expect(try types(in: rig) == [.initial, .alert])
    }

    @Test func heartbeatsThatAreSentAsDataMakeNoOutage() throws {
        let rig = try opened()
        for count in 1...30 {
            send(String(repeating: "data: ping\n\n", count: 4) + (count % 10 == 0 ? messages([count]) : ""), in: rig)
            rig.advance(by: .minutes(2))
            #expect(rig.overview()["state"] == "ok")
        }
        #expect(try types(in: rig) == [.initial, .changed, .changed, .changed])
        #expect(rig.reports.count == 1)
    }

    @Test func a204IsAskedAgainOnlyAfterAnHour() throws {
        let rig = try Rig(Self.deltas)
        rig.answer = { _ in .success(HTTPResponse(status: 204)) }
        rig.advance(by: .minutes(30))
        try rig.restart()
        rig.advance(by: .minutes(29))
        #expect(rig.calls.count == 1)
        rig.advance(by: .minutes(31))
        #expect(rig.calls.count == 2)
        #expect(rig.overview()["error"]?["status"] == 204)
    }

    @Test func aBudgetPaysForTheRequestAndHoldsUpNoMessage() throws {
        let budget = "budget = \"b\"\n[budgets.b]\ncalls = 1\nper = \"day\""
        let rig = try opened(Self.deltas + budget, sending: messages(1...5))
        #expect(try added(in: rig) == Array(1...5))
        rig.streams.last?.end()
        rig.advance(by: .hours(12))
        #expect(rig.calls.count == 1)
    }
}
