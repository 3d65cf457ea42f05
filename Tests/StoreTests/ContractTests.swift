import Documents
import Foundation
import Testing
import Timekeeping

@testable import Feeds
@testable import Store

enum Backend: CaseIterable { case sqlite, postgres }

/// An empty store of either kind, used only through the protocol.
final class AnyScratchStore {
    let store: any Store
    var limits = StoreLimits(retention: .seconds(10_000 * 86400), maxBytes: 1 << 30)
    private(set) var warnings: [String] = []
    let folder = NSTemporaryDirectory() + "pollerd-" + UUID().uuidString

    init(_ backend: Backend) throws {
        switch backend {
        case .sqlite:
            store = try SQLiteStore.open(folder: folder)
        case .postgres:
            let lease = PostgresLease("a", at: try ScratchPostgres.shared.get().newAddress())
            store = try #require(try lease.claim(feeds: ""))
        }
    }

    deinit { try? FileManager.default.removeItem(atPath: folder) }

    /// Writes, and then prunes to the end.
    @discardableResult
    func write(_ writes: [Write] = [], events: [NewEvent] = [], at now: Timestamp = day(0)) throws -> [Event] {
        var commit = Commit(writes)
        commit.events = events
        var receipt = try store.write([commit], within: limits, at: now)
        let numbered = receipt.events
        warnings += receipt.warnings
        while receipt.isPruning {
            receipt = try store.write([], within: limits, at: now)
            warnings += receipt.warnings
        }
        return numbered
    }

    func read<Output>(_ body: (any StoreReader) throws -> Output) throws -> Output { try store.ask(body) }

    func put(_ data: JSON, in feed: String, at time: Timestamp) throws {
        let previous = try version(of: feed, at: time)
        try write([.version(feed: feed, Version.make(data, at: time, after: previous).row)], at: time)
    }

    func version(of feed: String, at time: Timestamp) throws -> Version? {
        try read { reader in
            try reader.versionTime(of: feed, at: time).flatMap { try reader.version(of: feed, from: $0) }
        }
    }

    func history(of feed: String) throws -> [JSON] { try store.history(of: feed) }

    var span: EventSpan { get throws { try read { try $0.eventSpan() } } }
}

extension Store {
    func ask<Output>(_ body: (any StoreReader) throws -> Output) throws -> Output {
        try read { reader in Result { try body(reader) } }.get()
    }

    func history(of feed: String) throws -> [JSON] {
        try ask { reader in
            var found: [JSON] = []
            var next = try reader.version(of: feed, from: Timestamp(milliseconds: 0))
            while let version = next {
                found.append(version.data)
                next = try reader.version(of: feed, from: version.time + .milliseconds(1), earlier: version)
            }
            return found
        }
    }
}

func newEvents(
    _ count: Int, _ type: EventType = .changed, of feed: String = "a", at time: Timestamp = day(0), padding: Int = 0
) -> [NewEvent] {
    Array(
        repeating: NewEvent(type, feed: feed, time: time, summary: String(repeating: "x", count: padding)), count: count
    )
}

/// Documents of which a twentieth changes each time, so that their bases have several layers.
func driftingDocuments(_ count: Int) -> [JSON] {
    var random = SeededGenerator(state: 7)
    var values = (0..<1200).map { _ in JSON(Int(random.next() >> 1)) }
    return (0..<count).map { number in
        for index in 0..<60 { values[(number * 60 + index) % values.count] = JSON(Int(random.next() >> 1)) }
        return JSON(array: values)
    }
}

/// What every store promises.
@Suite(.serialized) struct ContractTests {
    @Test(arguments: Backend.allCases) func notesKeepEveryByte(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        let bytes = Array(UInt8.min...UInt8.max)
        try scratch.write([
            .note(.feed, name: "é'", value: [1]), .note(.feed, name: "é'", value: bytes),
            .note(.feed, name: "b", value: []),
            .note(.host, name: "b", value: [2]), .note(.host, name: "b", value: nil), .cursor(7, of: "log"),
        ])
        #expect(try scratch.read { try $0.notes(.feed) } == ["é'": bytes, "b": []])
        #expect(try scratch.read { try $0.note(.feed, named: "b") } == [])
        #expect(try scratch.read { try $0.note(.host, named: "b") } == nil)
        #expect(try scratch.read { try $0.cursors() } == ["log": 7])
        #expect(scratch.store.id.count == 32)
    }

    @Test(arguments: Backend.allCases) func eventsAreNumberedFilteredAndPaged(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        let first = try scratch.write(events: newEvents(1, .initial) + newEvents(3, padding: 1000))
        try scratch.write(events: newEvents(2, .alert, of: "b", at: day(1)))
        func events(_ filter: EventFilter = EventFilter(), after: Int64 = 0, limit: Int = 99, bytes: Int = 1 << 20)
            throws
            -> [Event]
        {
            try scratch.read { try $0.events(after: after, through: 5, matching: filter, limit: limit, bytes: bytes) }
        }
        #expect(try events().map(\.id) == [1, 2, 3, 4, 5])
        #expect(try events(limit: 4).map(\.bytes) == first.map(\.bytes))
        #expect(try events(after: 1, bytes: 1500).map(\.id) == [2, 3])
        #expect(try events(EventFilter(feeds: ["b", "no\0such"])).map(\.id) == [5])
        #expect(try events(EventFilter(feeds: [])).isEmpty)
        #expect(try events(EventFilter(types: [.initial, .alert])).map(\.id) == [1, 5])
        #expect(try events(EventFilter(since: day(1))).map(\.id) == [5])
        #expect(try scratch.read { try $0.freshStarts(of: "a", from: day(0)) } == [day(0)])
        #expect(try scratch.span == EventSpan(prunedThrough: 0, newest: 6))
    }

    @Test(arguments: Backend.allCases) func aReadSeesOneMoment(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        try scratch.write(events: newEvents(1))
        let newest = try scratch.read { reader in
            _ = try reader.eventSpan()
            var commit = Commit()
            commit.events = newEvents(1)
            _ = try scratch.store.write([commit], within: scratch.limits, at: day(0))
            return try reader.eventSpan().newest
        }
        #expect(newest == 1)
    }

    @Test(arguments: Backend.allCases) func versionsReadBackAsWritten(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        let documents = try (0..<200).map { try JSON(parsing: Array(#"{"z":1.50,"a":\#($0)}"#.utf8)) }
        for (number, data) in documents.enumerated() { try scratch.put(data, in: "a", at: day(number)) }
        #expect(try scratch.history(of: "a").map(\.bytes) == documents.map(\.bytes))
        #expect(try scratch.version(of: "a", at: day(5) + .seconds(1))?.time == day(5))
        #expect(try scratch.version(of: "a", at: day(-1)) == nil)
        try scratch.write([.dropAllVersions(feed: "a")], at: day(200))
        #expect(try scratch.history(of: "a") == [])
    }

    @Test(arguments: Backend.allCases) func droppingThePastKeepsTheLayersThatAreNeeded(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        scratch.limits = StoreLimits(retention: .seconds(10 * 86400), maxBytes: 1 << 30)
        let documents = driftingDocuments(40)
        for (number, data) in documents.enumerated() {
            try scratch.put(data, in: "a", at: day(number))
            #expect(try scratch.version(of: "a", at: day(max(number - 10, 0)))?.data == documents[max(number - 10, 0)])
        }
        #expect(try scratch.history(of: "a") == Array(documents.suffix(11)))
        try scratch.write([.dropPastVersions(feed: "a")], at: day(39))
        #expect(try scratch.history(of: "a") == [documents[39]])
    }

    @Test(arguments: Backend.allCases) func versionsAreRedatedAndBackfilled(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        let documents = driftingDocuments(12)
        for (number, data) in documents.enumerated() {
            try scratch.put(data, in: "a", at: day(number < 5 ? number : number + 365))
        }
        try scratch.write([.redateVersions(feed: "a", from: day(300), back: .seconds(365 * 86400), newest: day(11))])
        #expect(try (0..<12).map { try scratch.version(of: "a", at: day($0))?.data } == documents)

        try scratch.put(1, in: "b", at: day(1))
        try scratch.write([.version(feed: "b", Version.make(9, at: day(9), after: nil).row)])
        var commit = Commit()
        commit.backfill([(day(0), 5), (day(2), 6)], of: "b", before: day(9), now: day(9))
        try scratch.write(commit.writes)
        #expect(try scratch.history(of: "b") == [5, 6, 9])
    }

    @Test(arguments: Backend.allCases) func aLargeEventIsStoredInOrderAndNotHandedBack(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        let texts = ["small", String(repeating: "x", count: 600_000), "small too"].map { JSON($0) }
        let events = texts.map { NewEvent(.initial, feed: "a", time: day(0), summary: "", data: $0) }
        #expect(try scratch.write(events: events).map(\.id) == [1, 3])
        let stored = try scratch.read {
            try $0.events(after: 0, through: 3, matching: EventFilter(), limit: 3, bytes: .max)
        }
        #expect(stored.map(\.json["data"]) == texts)
        #expect(stored.map(\.json["id"]) == [1, 2, 3])
    }

    @Test(arguments: Backend.allCases) func windowsRememberWhatLeft(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        let keys = ["x", "y"].map { Digest(of: $0) }
        func record(_ identity: String, at time: Int) -> DepartureRecord {
            DepartureRecord(key: Digest(of: identity), time: time, tally: time, story: [UInt8(time)])
        }
        func found() throws -> [[Int]] {
            let records = try scratch.read { try $0.departures(of: "a", under: [1: Set(keys)]) }[1] ?? []
            return keys.map { key in records.filter { $0.key == key }.map(\.time).sorted() }
        }
        func update(left: [DepartureRecord] = [], returned: [DepartureRecord] = [], horizon: Int = 0) throws {
            let update = WindowUpdate(window: 1, left: left, returned: returned, horizon: (horizon, 0))
            try scratch.write([.window(feed: "a", update)])
        }
        try update(left: [record("x", at: 2), record("x", at: 1), record("y", at: 3)])
        #expect(try found() == [[1, 2], [3]])
        try update(left: [record("x", at: 4)], returned: [record("y", at: 3)], horizon: 2)
        #expect(try found() == [[2, 4], []])
        try scratch.write([.dropWindow(feed: "a", window: 2)])
        #expect(try found() == [[2, 4], []])
        try scratch.write([.dropMemory(feed: "a")])
        #expect(try found() == [[], []])
    }

    @Test(arguments: Backend.allCases) func aWindowIsWrittenAndReadWholeAcrossBatches(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        let count = 2 * PostgresConnection.batchSize + 1
        let all = (0..<count).map { DepartureRecord(key: Digest(of: "\($0)"), time: 1, tally: $0, story: []) }
        func tallies() throws -> [Int]? {
            try scratch.read { try $0.departures(of: "a", under: [1: Set(all.map(\.key))]) }[1]?.map(\.tally).sorted()
        }
        try scratch.write([.window(feed: "a", WindowUpdate(window: 1, left: all, horizon: (0, 0)))])
        #expect(try tallies() == Array(0..<count))
        try scratch.write([.window(feed: "a", WindowUpdate(window: 1, returned: all.dropLast(), horizon: (0, 0)))])
        #expect(try tallies() == [count - 1])
    }

    @Test(arguments: Backend.allCases) func retentionKeepsTheLatestDataAndWhatASinkNeeds(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        scratch.limits = StoreLimits(retention: .seconds(10 * 86400), maxBytes: 1 << 30)
        for number in [0, 1, 2] { try scratch.put(JSON(number), in: "a", at: day(number)) }
        try scratch.write([.cursor(3, of: "slow"), .cursor(2500, of: "log")], events: newEvents(2500))
        try scratch.write(at: day(50))
        #expect(try scratch.history(of: "a") == [2])
        #expect(try scratch.span == EventSpan(prunedThrough: 3, newest: 2500))

        try scratch.write([.note(.cursor, name: "slow", value: nil)], at: day(60))
        #expect(try scratch.span == EventSpan(prunedThrough: 2500, newest: 2500))
        #expect(try scratch.write(events: newEvents(1, at: day(60)), at: day(60)).map(\.id) == [2501])
    }

    @Test(arguments: Backend.allCases) func aFeedThatLeftIsErasedAfterTheRetention(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        for feed in ["stays", "leaves", "returns"] {
            try scratch.write([.note(.feed, name: feed, value: [1])])
            for number in [0, 1] { try scratch.put(JSON(number), in: feed, at: day(number)) }
        }
        scratch.limits = StoreLimits(retention: .seconds(10 * 86400), maxBytes: 1 << 30, feeds: ["stays"])
        try scratch.write(at: day(2))
        scratch.limits.feeds = ["stays", "returns"]
        try scratch.write(at: day(9))
        #expect(try scratch.history(of: "leaves") == [0, 1])
        try scratch.write(at: day(13))
        #expect(try scratch.history(of: "leaves") == [])
        #expect(try scratch.read { try $0.notes(.feed) }.keys.sorted() == ["returns", "stays"])
        #expect(try scratch.read { try $0.notes(.removed) }.isEmpty)
    }

    @Test(arguments: Backend.allCases) func maxStoreTakesTheLargestFeedsPastFirst(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        scratch.limits = StoreLimits(retention: .seconds(10_000 * 86400), maxBytes: 1 << 20)
        try scratch.write(events: newEvents(10))
        var random = SeededGenerator(state: 1)
        for number in 0..<60 {
            let noise = JSON(array: (0..<1500).map { _ in JSON(Int(random.next() >> 1)) })
            try scratch.put(["v": JSON(number), "noise": noise], in: "large", at: day(number))
            try scratch.put(JSON(number), in: "small", at: day(number))
        }
        #expect(try scratch.version(of: "large", at: day(0)) == nil)
        #expect(try scratch.version(of: "large", at: day(59))?.data["v"] == 59)
        #expect(try scratch.history(of: "small").count == 60)
        #expect(try scratch.span.prunedThrough == 0)
        #expect(scratch.warnings == [])
    }

    @Test(arguments: Backend.allCases) func maxStoreTakesUndeliveredEventsLastAndSaysSo(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        scratch.limits = StoreLimits(retention: .seconds(10_000 * 86400), maxBytes: 1 << 20)
        try scratch.write([.cursor(50, of: "slow")], events: newEvents(110, padding: 10_000), at: day(1))
        #expect(scratch.warnings == [])
        #expect((1...50).contains(try scratch.span.prunedThrough))
        try scratch.write(events: newEvents(100, at: day(1), padding: 10_000), at: day(2))
        #expect(scratch.warnings.first?.contains("dropped events 51 to") == true)
        scratch.store.close()
        #expect(scratch.store.bytesOnDisk <= 1 << 20)
    }

    @Test(arguments: Backend.allCases) func theCacheDropsItsOldest(_ backend: Backend) throws {
        let scratch = try AnyScratchStore(backend)
        scratch.limits = StoreLimits(retention: .seconds(86400), maxBytes: 1 << 20)
        for key in ["a", "b", "a", "c"] {
            try scratch.write([.cache(key: key, value: .init(repeating: 1, count: 50_000))])
        }
        #expect(try ["a", "b", "c"].filter { key in try scratch.read { try $0.cached(key) } != nil } == ["a", "c"])
    }
}
