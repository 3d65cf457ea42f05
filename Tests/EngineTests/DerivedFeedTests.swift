import Documents
import HTTP
import Store
import Testing
import Timekeeping

@testable import Engine

private func derived(_ name: String = "it", from: String..., keys: String = "") -> String {
    "[feeds.\(name)]\nprovider = \"feeds\"\nfrom = \(from)\n\(keys)\n"
}

private func input(_ name: String, _ lines: String = "") -> String { feed(named: name, #"every = "1h""#, lines) }

/// Serves `{"v": N}` for each feed that has a value, and an error for any other.
private final class World {
    let rig: Rig
    var values: [String: Int]
    /// Data of more than 64 KiB is read from the store, and not from memory.
    var padding = 0

    init(_ config: String, _ values: [String: Int]) throws {
        self.values = values
        rig = try Rig(config)
        rig.answer = { [unowned self] request in
            guard let value = self.values[String(request.url.path.dropFirst())] else {
                return .success(HTTPResponse(status: 404, headers: HTTPHeaders([]), body: []))
            }
            let pad = padding > 0 ? JSON(String(repeating: "x", count: padding)) : nil
            return .success(.json(JSON(object: ["v": JSON(value), "pad": pad])))
        }
    }

    func settle() { rig.advance(by: .seconds(1)) }

    func set(_ name: String, to value: Int) {
        values[name] = value
        rig.refresh(name)
        settle()
    }

    func runner(_ name: String) throws -> FeedRunner { try #require(rig.engine?.feed(named: name)) }

    func data(_ name: String = "it") throws -> JSON? { try rig.versions(of: name).last?.data }

    func types(_ name: String = "it") throws -> [EventType] { try rig.events().filter { $0.feed == name }.map(\.type) }
}

@Suite struct DerivedFeedTests {
    private static let pair = input("a") + input("b") + derived(from: "a", "b")
    private static let chain = pair + derived("top", from: "it")

    private func settled(_ config: String = pair, _ values: [String: Int] = ["a": 1, "b": 2]) throws -> World {
        let world = try World(config, values)
        world.settle()
        return world
    }

    @Test func itFollowsItsInputsAndHasNoTimer() throws {
        let world = try settled()
        #expect(try world.data() == ["a": ["v": 1], "b": ["v": 2]])
        world.set("a", to: 5)
        #expect(try world.types() == [.initial, .changed])
        #expect(try world.rig.events().last?.json["changes"]?.elements?.first?["path"] == "/a/v")

        let before = world.rig.overview()
        world.rig.advance(by: .days(3))
        #expect(world.rig.overview()["checked_at"] == before["checked_at"])
        #expect(world.rig.overview()["next_poll_at"] == .null)
        #expect(world.rig.overview()["stale"] == false)
    }

    @Test func fieldsAndRulesApply() throws {
        let keys = "fields = { x = \"a.v\" }\nrules = [{ path = \"x\", min_change = 10 }]"
        let world = try settled(input("a") + input("b") + derived(from: "a", "b", keys: keys))
        world.set("b", to: 99)
        world.set("a", to: 5)
        #expect(try world.data() == ["x": 5] && world.types() == [.initial])
        world.set("a", to: 11)
        #expect(try world.types() == [.initial, .changed])
    }

    @Test func itWaitsForFirstDataButNotForAFailingInput() throws {
        let world = try World(Self.chain, ["a": 1])
        let early = world.rig.refresh("top")
        world.rig.advance(by: .milliseconds(10))
        #expect(early.texts == ["refused"])
        #expect(world.rig.overview("top")["next_poll_reason"] == "waiting for a")
        world.settle()
        #expect(try world.data() == ["a": ["v": 1]])

        world.set("b", to: 2)
        #expect(try world.types() == [.initial, .changed] && world.types("top") == [.initial, .changed])
    }

    @Test func anInputThatFailsKeepsItsDataAndMakesItStale() throws {
        let world = try settled(Self.chain)
        world.values["b"] = nil
        world.rig.advance(by: .hours(2))
        #expect(world.rig.overview("top")["stale"] == false)
        world.rig.advance(by: .hours(2))
        #expect(world.rig.overview("top")["stale"] == true)
        #expect(try world.types() == [.initial])
        world.set("b", to: 2)
        #expect(world.rig.overview("top")["stale"] == false)
    }

    @Test func itsOwnFailureIsToldAtOnceAndEndsWithNewData() throws {
        let world = try settled(input("a") + input("b") + derived(from: "a", "b", keys: "select = \"b.v\""), ["a": 1])
        #expect(try world.types() == [.failed])
        world.set("b", to: 2)
        #expect(try world.types() == [.failed, .recovered, .initial])
    }

    @Test func inputsOverMaxBodyFailIt() throws {
        let world = try settled(input("a") + derived(from: "a", keys: "max_body = \"5B\""))
        #expect(world.rig.overview()["error"]?["kind"] == "limit")
    }

    @Test(arguments: 0..<4)
    func aKillAtAnyStepLeavesNothingBehind(steps: Int) throws {
        let world = try settled(Self.chain)
        world.values["a"] = 5
        world.rig.refresh("a")
        world.rig.stallDisk()
        world.settle()
        for _ in 0..<steps { world.rig.releaseOneWrite() }
        try world.rig.restart()
        world.settle()
        #expect(try world.data("top")?["it"]?["a"] == world.data("a"))
        #expect(try world.types("top") == world.types("a"))
    }

    @Test func itCatchesUpAfterAPauseAndIsStaleUntilThen() throws {
        let world = try settled()
        world.rig.setPaused(true)
        world.settle()
        #expect(world.rig.overview()["stale"] == false)
        world.set("a", to: 5)
        try world.rig.restart()
        world.settle()
        #expect(try world.types() == [.initial])
        #expect(world.rig.overview()["stale"] == true)
        world.rig.setPaused(false)
        world.settle()
        #expect(try world.types() == [.initial, .changed])
    }

    @Test func aRefreshReadsEvenWhilePausedAndAsksNoServer() throws {
        let world = try settled()
        world.rig.setPaused(true)
        world.set("a", to: 5)
        let calls = world.rig.calls.count
        let answer = world.rig.refresh()
        world.settle()
        #expect(answer.texts == ["done"] && world.rig.calls.count == calls)
        #expect(try world.data()?["a"] == ["v": 5])
    }

    @Test func aResetOfItselfOrOfAnInputIsNoNewsDownstream() throws {
        let world = try settled(Self.chain)
        world.rig.reset()
        world.settle()
        try world.runner("a").reset {}
        world.settle()
        #expect(try world.types() == [.initial, .initial] && world.types("top") == [.initial])

        world.values["a"] = nil
        try world.runner("a").reset {}
        world.settle()
        #expect(try world.data("top") == ["it": ["b": ["v": 2]]])
        #expect(try world.types("top") == [.initial, .initial])
    }

    @Test(arguments: [false, true])
    func anEditOfAnInputStartsItAfresh(byRestart: Bool) throws {
        let world = try settled(Self.chain)
        let edited = input("a", #"select = "v""#) + input("b") + derived(from: "a", "b") + derived("top", from: "it")
        if byRestart { try world.rig.restart(config: edited) } else { try world.rig.reload(edited) }
        world.settle()
        #expect(try world.data("top") == ["it": ["a": 1, "b": ["v": 2]]])
        world.set("a", to: 5)
        #expect(try world.types() == [.initial, .initial, .changed] && world.types("top") == world.types())
    }

    @Test func aFreshStartWithTheInputsOfAnEarlierOneIsStillPassedOn() throws {
        let world = try World(Self.pair + derived("last", from: "it"), ["a": 1])
        world.settle()
        world.set("b", to: 2)
        try world.runner("b").setPaused(true) {}
        try world.runner("b").reset {}
        world.settle()
        #expect(try world.types() == [.initial, .changed, .initial])
        #expect(try world.types("last") == [.initial, .changed, .initial])
    }

    @Test func aGlobFollowsTheConfigAndLeavesTheFeedItselfOut() throws {
        let all = derived("n-all", from: "n-*")
        let world = try settled(input("n-1") + all, ["n-1": 1, "n-2": 2])
        try world.rig.reload(input("n-1") + input("n-2") + all)
        world.settle()
        #expect(try world.data("n-all") == ["n-1": ["v": 1], "n-2": ["v": 2]])
        try world.rig.reload(input("n-2") + input("other") + all)
        world.settle()
        try world.rig.reload(input("n-2") + all)
        world.settle()
        #expect(try world.data("n-all") == ["n-2": ["v": 2]])
        #expect(try world.types("n-all") == [.initial, .initial, .initial])
    }

    @Test func aReloadDuringARoundAnswersEachRefreshOnce() throws {
        let world = try settled(Self.chain)
        world.rig.setPaused(true)
        world.set("a", to: 5)
        world.rig.stallDisk()
        let answers = [world.rig.refresh(), world.rig.refresh("top")]
        world.settle()
        try world.rig.reload(
            input("a") + input("b") + derived(from: "a", "b", keys: "fail_after = 2") + derived("top", from: "it"))
        world.rig.releaseDisk()
        world.settle()
        #expect(answers.map(\.texts) == [["done"], ["done"]])
        #expect(try world.data("top")?["it"]?["a"] == ["v": 5])
    }

    /// The disk is slower than the input, so that the input has always moved on before a round ends.
    @Test(arguments: [(0, true), (70_000, true), (70_000, false)])
    func aDiamondNeverSeesTwoMoments(padding: Int, keepsHistory: Bool) throws {
        let config =
            feed(named: "a", #"every = "100ms""#, "history = \(keepsHistory)")
            + derived("left", from: "a", keys: #"select = "a.v""#) + derived("far", from: "left")
            + derived(from: "a", "left", "far", keys: #"fields = { x = "a.v", y = "left", z = "far.left" }"#)
        let world = try World(config, ["a": 0])
        world.padding = padding
        for step in 1...150 {
            world.values["a"] = step
            world.rig.stallDisk()
            world.rig.advance(by: .milliseconds(200))
            world.rig.releaseOneWrite()
            if step % 40 == 0 { try world.rig.reload(config) }
            if step % 65 == 0 {
                try world.rig.restart()
            }
        }
        let whileBusy = try world.rig.versions().count
        world.rig.releaseDisk()
        world.rig.advance(by: .seconds(5))
        let versions = try world.rig.versions().map(\.data)
        #expect(versions.allSatisfy { $0["x"] == $0["y"] && $0["y"] == $0["z"] })
        #expect(versions.last?["x"] == 150)
        #expect(try !world.types().contains(.failed))
        #expect(whileBusy > 10 || !keepsHistory)
    }

    @Test func manyBusyInputsAreReadFarLessOftenThanTheyChange() throws {
        let inputs = (0..<1000).map { feed(named: "n-\($0)", host: "h\($0).test", #"every = "5s""#) }.joined()
        let rig = try Rig(inputs + derived(from: "n-*"))
        rig.answer = { [unowned rig] _ in .success(.json(["v": JSON(rig.calls.count)])) }
        rig.advance(by: .seconds(10))
        let versions = try rig.versions()
        #expect(rig.calls.count > 2000 && (5...10).contains(versions.count))
        #expect(versions.allSatisfy { $0.data.members?.count == 1000 })
    }
}
