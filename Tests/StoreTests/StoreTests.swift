import Documents
import Foundation
import Testing
import Timekeeping

@testable import Store

@Suite struct StoreTests {
    private func document(_ value: Int, padding: Int, seed: UInt64 = 1) -> JSON {
        var random = SeededGenerator(state: seed)
        let noise = (0..<padding / 20).map { _ in JSON(Int(random.next() >> 1)) }
        return [
            "before": JSON(array: noise.prefix(noise.count / 2)), "v": JSON(value),
            "after": JSON(array: noise.suffix(noise.count / 2)),
        ]
    }

    @Test func everyVersionReadsBackAcrossNewBases() throws {
        let scratch = try ScratchStore()
        for number in 0..<200 { try scratch.put(document(number, padding: 400), in: "a", at: day(number)) }
        let versions = try (0..<200).compactMap { try scratch.data(of: "a", at: day($0) + .seconds(1)) }
        #expect(versions.map { $0.data["v"]?.int } == Array(0..<200))
        #expect((2..<20).contains(Set(versions.map(\.base.time)).count))
        #expect(try scratch.data(of: "a", at: day(-1)) == nil)
    }

    @Test func aDamagedSnapshotIsAnErrorAndNotData() throws {
        let scratch = try ScratchStore()
        try scratch.put(["v": 1], in: "a", at: day(0))
        try Database(path: scratch.store.path, readOnly: false).execute(#"UPDATE bases SET json = '{"v":2}'"#)
        let error = #expect(throws: StoreError.self) { try scratch.data(of: "a", at: day(0)) }
        #expect(error?.description.contains("fails its checksum") == true)
    }

    @Test func retentionKeepsTheLatestDataAndWhatASinkStillNeeds() throws {
        let scratch = try ScratchStore(retentionDays: 10)
        for number in [0, 1, 2] { try scratch.put(JSON(number), in: "a", at: day(number)) }
        try scratch.announce(5, at: day(0))
        _ = try scratch.writer.write([Commit([.cursor(3, of: "slow"), .cursor(5, of: "log")])])
        scratch.prune(at: day(50))
        #expect(try scratch.data(of: "a", at: day(1)) == nil)
        #expect(try scratch.data(of: "a", at: day(50))?.data == 2)
        #expect(scratch.writer.span == EventSpan(prunedThrough: 3, newest: 5))
    }

    @Test func idsGoOnAfterEveryEventIsPruned() throws {
        let scratch = try ScratchStore(retentionDays: 1)
        try scratch.announce(2500, at: day(0))
        scratch.prune(at: day(5))
        let reopened = try SQLiteWriter(Database(path: scratch.store.path, readOnly: false))
        #expect(reopened.span == EventSpan(prunedThrough: 2500, newest: 2500))
        #expect(try scratch.announce(1, at: day(5)) == [2501])
    }

    @Test func maxStoreTakesTheLargestFeedsPastFirst() throws {
        let scratch = try ScratchStore(maxBytes: 1 << 20)
        try scratch.announce(10, at: day(0))
        for number in 0..<60 {
            try scratch.put(document(number, padding: 30_000, seed: UInt64(number)), in: "large", at: day(number))
            try scratch.put(JSON(number), in: "small", at: day(number))
            #expect(scratch.prune(at: day(number)) == [])
        }
        #expect(try scratch.data(of: "large", at: day(0)) == nil)
        #expect(try scratch.data(of: "large", at: day(59))?.data["v"] == 59)
        #expect(try scratch.data(of: "small", at: day(0))?.data == 0)
        #expect(scratch.writer.span.prunedThrough == 0)
    }

    @Test func maxStoreTakesUndeliveredEventsLastAndSaysSo() throws {
        let scratch = try ScratchStore(maxBytes: 1 << 20)
        try scratch.announce(100, at: day(0), padding: 10_000)
        _ = try scratch.writer.write([Commit([.cursor(50, of: "slow")])])
        #expect(scratch.prune(at: day(1)) == [])
        #expect((1...50).contains(scratch.writer.span.prunedThrough))
        try scratch.announce(100, at: day(1), padding: 10_000)
        #expect(scratch.prune(at: day(2)).first?.contains("dropped events 51 to") == true)
        try scratch.writer.checkpoint()
        #expect(scratch.store.bytesOnDisk <= 1 << 20)
    }

    @Test func theCacheDropsItsOldest() throws {
        let scratch = try ScratchStore(maxBytes: 1 << 20)
        for key in ["a", "b", "c"] {
            _ = try scratch.writer.write([Commit([.cache(key: key, value: .init(repeating: 1, count: 50_000))])])
        }
        let kept = try ["a", "b", "c"].filter { key in
            try scratch.store.read { reader throws(StoreError) in try reader.cached(key) } != nil
        }
        #expect(kept == ["b", "c"])
    }

    @Test func anotherProgramsDatabaseIsRefused() throws {
        let scratch = try ScratchStore()
        let folder = scratch.folder + "/other"
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: false)
        try Database(path: folder + "/pollerd.db", readOnly: false).execute("CREATE TABLE recipes (name)")
        let error = #expect(throws: StoreError.self) { _ = try SQLiteStore.open(folder: folder) }
        #expect(error?.description.contains("is not a pollerd store") == true)
    }
}
