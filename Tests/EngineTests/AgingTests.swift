import Documents
import HTTP
import Store
import Testing
import Timekeeping

/// What becomes of stored data as feeds are removed and clocks go wrong.
@Suite struct AgingTests {
    private static let daemon = "[daemon]\nretention = \"10d\"\n"
    private static let kept = feed(named: "kept", #"every = "1h""#)
    private static let both = daemon + kept + feed(#"every = "1h""#)

    private func counting(_ config: String) throws -> Rig {
        let rig = try Rig(config)
        rig.answer = { [unowned rig] _ in .success(.json(["v": JSON(rig.calls.count)])) }
        rig.advance(by: .hours(3))
        return rig
    }

    @Test(arguments: [false, true])
    func aRemovedFeedIsErasedAfterRetention(byRestart: Bool) throws {
        let rig = try counting(Self.both)
        if byRestart {
            try rig.restart(config: Self.daemon + Self.kept)
        } else {
            try rig.reload(Self.daemon + Self.kept)
        }
        rig.advance(by: .days(9))
        #expect(try !rig.versions().isEmpty)
        rig.advance(by: .days(2))
        #expect(try rig.versions().isEmpty)
        #expect(try rig.count("SELECT count(*) FROM notes WHERE name = 'it'") == 0)
        #expect(try !rig.versions(of: "kept").isEmpty)
    }

    @Test func aFeedThatIsBackInTimeGoesOnAndIsNotErasedLater() throws {
        let rig = try counting(Self.both)
        try rig.reload(Self.daemon + Self.kept)
        rig.advance(by: .days(9))
        let before = try rig.events().last?.id ?? 0
        try rig.reload(Self.both)
        rig.advance(by: .days(3))
        let types = try rig.events().filter { $0.id > before && $0.feed == "it" }.map(\.type)
        #expect(Set(types) == [.changed])
    }

    @Test func aFeedThatIsBackTooLateStartsAfresh() throws {
        let rig = try counting(Self.both)
        try rig.reload(Self.daemon + Self.kept)
        rig.advance(by: .days(12))
        try rig.reload(Self.both)
        rig.advance(by: .seconds(1))
        #expect(try rig.events().filter { $0.feed == "it" }.map(\.type) == [.initial])
    }

    @Test func removedFeedsGoFirstWhenTheStoreIsFull() throws {
        let small = "[daemon]\nmax_store = \"1MiB\"\n"
        let rig = try Rig(small + Self.kept + feed(#"every = "300d""#))
        func noise(bytes: Int) -> JSON { JSON(array: (0..<bytes / 20).map { _ in JSON(Int(rig.random() >> 1)) }) }
        rig.answer = { .success(.json(noise(bytes: $0.url.path == "/it" ? 200_000 : 5000))) }
        rig.advance(by: .seconds(1))
        try rig.reload(small + Self.kept)
        #expect(try rig.versions().count == 1)
        rig.advance(by: .hours(30))
        #expect(try rig.versions().isEmpty)
        #expect(try !rig.versions(of: "kept").isEmpty)
    }

    @Test(arguments: [false, true])
    func aClockThatWasAYearAheadSpoilsNothing(withCrash: Bool) throws {
        let rig = try counting(Self.daemon + feed(#"every = "1h""#))
        let earlier = try rig.versions().count
        rig.setClockError(.days(365))
        rig.refresh()
        rig.advance(by: .seconds(1))
        rig.setClockError(.zero)
        if withCrash { try rig.restart() }
        rig.advance(by: .hours(3))

        let versions = try rig.versions()
        #expect(versions.count > earlier + 1)
        #expect(versions.map { $0.data["v"]?.int } == Array(1...rig.calls.count))
        #expect(versions.allSatisfy { $0.time <= rig.trueTime })
        #expect(try rig.events().count == versions.count)

        // The event that is dated next year does not keep the later ones from expiring.
        rig.advance(by: .days(12))
        #expect(try rig.events().count < 11 * 24)
    }
}
