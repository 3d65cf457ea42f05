import Documents
import Foundation
import Timekeeping

@testable import Store

struct SeededGenerator: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
        return state ^ state >> 31
    }
}

func day(_ number: Int) -> Timestamp { Timestamp(milliseconds: 1_800_000_000_000) + .seconds(number * 86400) }

/// A store in a scratch folder.
final class ScratchStore {
    let folder = NSTemporaryDirectory() + "pollerd-" + UUID().uuidString
    let store: SQLiteStore
    let writer: SQLiteWriter

    init(retentionDays: Int = 10_000, maxBytes: Int = 1 << 30) throws {
        store = try SQLiteStore.open(folder: folder)
        writer = store.writer.withLock { $0 }
        try writer.apply(StoreLimits(retention: .seconds(retentionDays * 86400), maxBytes: maxBytes))
    }

    deinit { try? FileManager.default.removeItem(atPath: folder) }

    func put(_ data: JSON, in feed: String, at time: Timestamp) throws {
        let previous = try self.data(of: feed, at: time)
        _ = try writer.write([Commit([.version(feed: feed, Version.make(data, at: time, after: previous).row)])])
    }

    func data(of feed: String, at time: Timestamp) throws -> Version? {
        try store.read { reader throws(StoreError) in
            guard let found = try reader.versionTime(of: feed, at: time) else { return nil }
            return try reader.version(of: feed, from: found)
        }
    }

    @discardableResult
    func announce(_ count: Int, at time: Timestamp, padding: Int = 0) throws -> [Int64] {
        var commit = Commit()
        let event = NewEvent(.changed, feed: "a", time: time, summary: String(repeating: "x", count: padding))
        commit.events = Array(repeating: event, count: count)
        return try writer.write([commit]).map(\.id)
    }

    func count(_ sql: StaticString) throws -> Int { Int(try Database(path: store.path, readOnly: true).integer(sql)) }

    /// Prunes to the end, and returns the warnings.
    @discardableResult
    func prune(at time: Timestamp) -> [String] {
        while writer.prune(at: time) {}
        return writer.takeWarnings()
    }
}
