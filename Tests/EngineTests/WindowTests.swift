import Documents
import HTTP
import Testing
import Timekeeping

@testable import Engine
@testable import Feeds
@testable import Store

/// The engine stores what left a window by key, and reads only the keys that a poll needs.
@Suite struct WindowTests {
    private static let window = feed(#"every = "300d""#, #"lists = [{ path = "$", key = "id", window = true }]"#)

    /// Polls once, and gives the paths of the changes.
    @discardableResult
    private func poll(_ rig: Rig, _ data: JSON) throws -> [String] {
        let before = try rig.events().last?.id ?? 0
        rig.answer = { _ in .success(.json(data)) }
        rig.refresh()
        rig.advance(by: .seconds(1))
        let changes = try rig.events().filter { $0.id > before }.flatMap { $0.json["changes"]?.elements ?? [] }
        return changes.compactMap { $0["path"]?.string }
    }

    private func items(_ ids: some Sequence<Int>) -> JSON { JSON(array: ids.map { ["id": JSON($0)] }) }

    @Test func anItemThatReturnsIsNotNewEvenAfterACrash() throws {
        let rig = try Rig(Self.window)
        try poll(rig, items([1, 2]))
        #expect(try poll(rig, items([2, 3])) == ["/id=3"])
        try rig.restart()
        #expect(try poll(rig, items([1, 4])) == ["/id=4"])
        #expect(try rig.count("SELECT count(*) FROM departures") == 2)
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>)
    func itTellsWhatAComparisonThatKeepsAllInMemoryTells(seed: UInt64) throws {
        let lists = #"lists = [{ path = "$", key = "id" }, { path = "$[*].news", key = "id", window = true }]"#
        let rig = try Rig("[daemon]\nretention = \"1000d\"\n" + feed(#"every = "300d""#, lists))
        for _ in 0..<seed { _ = rig.random() }
        let recipe = try #require(rig.engine?.feed(named: "it")?.config.recipe)
        var previous: JSON = []
        var memory: JSON?
        try poll(rig, previous)
        for _ in 0..<60 {
            // Sections come, go and change places, and each has a window in which an id may repeat.
            let sections = (0..<3).filter { _ in rig.random() % 8 != 0 }.map { id -> JSON in
                ["id": JSON(id), "news": items((0..<3).map { _ in Int(rig.random() % 12) })]
            }
            let data = JSON(array: rig.random() % 2 == 0 ? sections : sections.reversed())
            let verdict = try recipe.compare(previous: previous, memory: memory, new: data, at: rig.trueTime)
            #expect(try poll(rig, data) == verdict.changes.map(\.path))
            previous = data
            memory = verdict.memory
        }
    }

    @Test func aReaderMissesNothingAroundAnEventTooLargeToKeepInMemory() throws {
        let rig = try Rig(Self.window)
        try poll(rig, items([1]))
        try poll(rig, [["id": 2, "text": JSON(String(repeating: "x", count: 600_000))]])
        try poll(rig, items([3]))
        var ids: [Int64] = []
        rig.engine?.store.events.page(after: 0, matching: EventFilter(), limit: 10, bytes: .max) {
            ids = (try? $0.get().events.map(\.id)) ?? []
        }
        rig.advance(by: .seconds(1))
        #expect(ids == [1, 2, 3])
    }

    @Test func whatLeftLongAgoIsNewAgainAndItsRowsGo() throws {
        let rig = try Rig("[daemon]\nretention = \"10d\"\n" + Self.window)
        for number in 0..<100 {
            try poll(rig, items(number * 5..<number * 5 + 5))
            rig.advance(by: .days(1))
        }
        #expect(try (50..<100).contains(rig.count("SELECT count(*) FROM departures")))
        #expect(try poll(rig, items([440, 460])) == ["/id=440"])
    }

    @Test func onlyTheLatestDeparturesAreRemembered() throws {
        let note = Note()
        note.window = ArchivedWindow(ArchivedWindow.Header(id: 1, tally: Departure.mostRemembered + 5))
        let now = Int(Rig.epoch.milliseconds)
        let records = [4, 5].map { DepartureRecord(key: Digest(of: "id=\($0)"), time: now, tally: $0, story: []) }
        var known = KnownDepartures()
        known.add(records, under: Set(records.map(\.key)))
        let archive = WindowArchive(known: [1: known], root: note, at: Rig.epoch, retention: .days(1))
        let window = try #require(archive.open(note))
        #expect(["id=4", "id=5", "id=5"].map(window.readmit) == [false, true, false])
    }

    @Test func onePollByAClockThatIsFarAheadForgetsNothing() throws {
        let rig = try Rig(Self.window)
        try poll(rig, items(0..<5))
        try poll(rig, items([5]))
        rig.setClockError(.days(365))
        try poll(rig, items([6]))
        rig.setClockError(.zero)
        #expect(try poll(rig, items(0..<7)) == [])
    }

    @Test(arguments: [false, true]) func startingAfreshForgetsTheWindow(byReset: Bool) throws {
        let rig = try Rig(Self.window)
        try poll(rig, items([1]))
        try poll(rig, items([2]))
        try #require(try rig.count("SELECT count(*) FROM departures") == 1)
        if byReset { rig.reset() } else { try rig.reload(Self.window + #"query = { a = "b" }"#) }
        try poll(rig, items([2]))
        #expect(try rig.count("SELECT count(*) FROM departures") == 0)
        #expect(try poll(rig, items([1])) == ["/id=1"])
    }

    @Test func theBaselinesOfALongListAreKeptWithoutBeingWrittenAgain() throws {
        let rule = #"rules = [{ path = "$[*].v", min_change = 10, levels = [5000] }]"#
        let rig = try Rig(feed(#"every = "300d""#, rule))
        func list(_ ids: Range<Int>, drift: Int) -> JSON {
            JSON(array: ids.map { ["id": JSON($0), "v": JSON($0 + drift)] })
        }
        let stored: StaticString = "SELECT (SELECT sum(length(json)) FROM bases) + sum(length(delta)) FROM versions"
        try poll(rig, list(10..<600, drift: 0))
        #expect(try poll(rig, list(10..<600, drift: 6)) == [])
        let before = try rig.count(stored)
        let newestLayer = try rig.count("SELECT max(rowid) FROM bases")
        #expect(try poll(rig, list(9..<600, drift: 6)) == ["/id=9"])
        #expect(try rig.count(stored) - before < 500)
        #expect(try rig.count("SELECT max(rowid) FROM bases") == newestLayer)

        try rig.restart()
        #expect(try poll(rig, list(9..<600, drift: 12)).count == 590)
    }
}
