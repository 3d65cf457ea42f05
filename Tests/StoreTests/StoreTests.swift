import Documents
import Foundation
import Testing
import Timekeeping

@testable import Store

/// What is particular to SQLite. `ContractTests` has the rest.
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

    @Test func idsGoOnAfterEveryEventIsPruned() throws {
        let scratch = try ScratchStore(retentionDays: 1)
        try scratch.announce(2500, at: day(0))
        scratch.prune(at: day(5))
        let reopened = try SQLiteWriter(Database(path: scratch.store.path, readOnly: false))
        #expect(reopened.span == EventSpan(prunedThrough: 2500, newest: 2500))
        #expect(try scratch.announce(1, at: day(5)) == [2501])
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
