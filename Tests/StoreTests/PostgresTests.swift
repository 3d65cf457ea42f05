import Documents
import Foundation
import Testing
import Timekeeping

@testable import Store

/// What only a shared store does.
@Suite(.serialized) struct PostgresTests {
    private let address: PostgresAddress
    private let limits = StoreLimits(retention: .seconds(10_000 * 86400), maxBytes: 1 << 30)

    init() throws { address = try ScratchPostgres.shared.get().newAddress() }

    @discardableResult
    private func write(_ writes: [Write] = [], events: Int = 0, to store: any Store) throws -> Receipt {
        var commit = Commit(writes)
        commit.events = newEvents(events)
        return try store.write([commit], within: limits, at: day(0))
    }

    private func endLease() throws { try address.run("UPDATE lease SET until = clock_timestamp()") }

    @Test func aTakeoverShutsOutTheEarlierTerm() throws {
        let first = PostgresLease("first", at: address)
        let second = PostgresLease("second", at: address)
        let old = try #require(try first.claim(feeds: "f"))
        try write(events: 2, to: old)
        #expect(try second.claim(feeds: "") == nil)
        #expect(try second.look(at: [], since: nil).holder?.name == "first")
        #expect(try first.renew(feeds: "f"))

        try endLease()
        let new = try #require(try second.claim(feeds: ""))
        #expect(#expect(throws: StoreError.self) { try write(events: 1, to: old) }?.kind == .deposed)
        #expect(try !first.renew(feeds: "f"))
        old.close()
        #expect(try first.claim(feeds: "") == nil)
        #expect(try write(events: 1, to: new).events.map(\.id) == [3])
    }

    @Test func aWriteThatFrozeHalfwayDoesNotHoldUpATakeover() throws {
        _ = try PostgresLease("first", at: address).claim(feeds: "")
        let connection = try PostgresConnection(to: address, patience: .seconds(600))
        let frozen = try PostgresTransaction(on: connection, epoch: 1, knownBytes: nil)
        _ = newEvents(1).map(frozen.add)
        try frozen.settle()
        try endLease()
        let new = try #require(try PostgresLease("second", at: address).claim(feeds: ""))
        #expect(throws: StoreError.self) { try frozen.commit() }
        #expect(try write(events: 1, to: new).events.map(\.id) == [1])
    }

    @Test func closingHandsOverAtOnce() throws {
        let first = PostgresLease("first", at: address)
        try #require(try first.claim(feeds: "")).close()
        #expect(try !first.renew(feeds: ""))
        #expect(try PostgresLease("second", at: address).claim(feeds: "") != nil)
    }

    @Test func aStandbyIsToldOnlyWhatIsNew() throws {
        let store = try #require(try PostgresLease("first", at: address).claim(feeds: ""))
        let standby = PostgresLease("second", at: address)
        try write([.note(.feed, name: "a", value: [1]), .note(.feed, name: "b", value: [1])], events: 1, to: store)
        let whole = try standby.look(at: [.feed], since: nil)
        #expect(whole.news.notes == [.feed: ["a": [1], "b": [1]]])

        try write([.note(.feed, name: "b", value: [2]), .note(.reply, name: "b", value: [2])], events: 2, to: store)
        try standby.waitForNews(atMost: .seconds(600))
        let news = try standby.look(at: [.feed], since: whole.position).news
        #expect(news.notes == [.feed: ["b": [2]]])
        #expect(news.events.map(\.id) == [2, 3])
    }

    @Test func aWriteThatTheServerRefusesMayBeTriedAgain() throws {
        let store = try #require(try PostgresLease("first", at: address).claim(feeds: ""))
        try address.run("ALTER TABLE notes ADD CONSTRAINT never CHECK (false)")
        let writes: [Write] = [.cursor(1, of: "log")]
        #expect(#expect(throws: StoreError.self) { try write(writes, events: 1, to: store) }?.kind == .other)
        try address.run("ALTER TABLE notes DROP CONSTRAINT never")
        #expect(try write(writes, events: 1, to: store).events.map(\.id) == [1])
    }

    @Test func theRunningCountOfBytesIsExact() throws {
        let store = try #require(try PostgresLease("first", at: address).claim(feeds: ""))
        var previous: Version?
        for (number, data) in driftingDocuments(20).enumerated() {
            let (version, row) = Version.make(data, at: day(number), after: previous)
            previous = version
            let note = Write.note(.feed, name: "a", value: Array(repeating: 1, count: number * 37 % 100))
            try write([.version(feed: "a", row), note, .dropPastVersions(feed: "a")], events: 1, to: store)
        }
        #expect(try store.bytesOnDisk == address.run("SELECT \(PostgresTable.totalBytes)"))
        #expect(try address.run("SELECT count(*) FROM bases") == previous?.base.layers.count)
    }

    @Test func aNewerFormatIsRefusedEvenByADaemonThatIsRunning() throws {
        let running = PostgresLease("first", at: address)
        try running.open()
        try address.run("UPDATE pollerd SET format = format + 1")
        let error = #expect(throws: StoreError.self) { try running.look(at: [], since: nil) }
        #expect(error?.description.contains("newer pollerd") == true)
        #expect(try running.claim(feeds: "") == nil)
        #expect(throws: StoreError.self) { try PostgresLease("second", at: address).open() }
    }

    @Test(arguments: ["u:hunter@2@host/db", "u:hunter/2@host/db", "u:hunter%2@host/db", "u:hunter2@host/db?no=such"])
    func aMalformedURLIsNotQuoted(_ rest: String) {
        let error = #expect(throws: StoreError.self) { try PostgresAddress(url: "postgresql://" + rest) }
        #expect(error?.description.contains("hunter") == false)
    }

    @Test func aMigrationCopiesEveryTable() throws {
        let folder = NSTemporaryDirectory() + "pollerd-" + UUID().uuidString
        defer { try? FileManager.default.removeItem(atPath: folder) }
        let documents = driftingDocuments(10)
        func fill() throws -> String {
            let source = try SQLiteStore.open(folder: folder)
            var commit = Commit([.cache(key: "k", value: [3]), .cursor(2, of: "log")])
            commit.backfill(documents.enumerated().map { (day($0), $1) }, of: "a", before: day(10), now: day(10))
            try write(commit.writes, events: 3, to: source)
            return source.id
        }
        let id = try fill()
        let tables = try Database(path: folder + "/pollerd.db", readOnly: true)
            .all("SELECT name FROM sqlite_schema WHERE type = 'table'") { $0.text(0) }
        #expect(Set(tables) == Set(PostgresTable.allCases.map(\.rawValue) + ["store", "event_index"]))

        for _ in 0..<2 { #expect(try Migration.copy(folder: folder, to: address).events == 3) }
        let store = try #require(try PostgresLease("first", at: address).claim(feeds: ""))
        #expect(store.id == id)
        #expect(try store.history(of: "a") == documents)
        #expect(try store.ask { try $0.cached("k") } == [3])
        #expect(try store.ask { try $0.cursors() } == ["log": 2])
        #expect(try write(events: 1, to: store).events.map(\.id) == [4])
        let error = #expect(throws: StoreError.self) { try Migration.copy(folder: folder, to: address) }
        #expect(error?.description.contains("is in use by first") == true)
    }
}
