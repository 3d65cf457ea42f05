import Documents
import Feeds
import Timekeeping

/// The questions that a store answers.
package protocol StoreReader {
    func eventSpan() throws(StoreError) -> EventSpan

    /// The wanted events with ids in `after + 1 ... through`, oldest first, up to `limit` of them and about `bytes`.
    func events(after: Int64, through: Int64, matching filter: EventFilter, limit: Int, bytes: Int) throws(StoreError)
        -> [Event]

    func note(_ kind: NoteKind, named name: String) throws(StoreError) -> [UInt8]?

    /// Every note of a kind, by name.
    func notes(_ kind: NoteKind) throws(StoreError) -> [String: [UInt8]]

    func cached(_ key: String) throws(StoreError) -> [UInt8]?

    /// The time of the version that was current at `time`, if it is kept.
    func versionTime(of feed: String, at time: Timestamp) throws(StoreError) -> Timestamp?

    /// The first version from `time` on. Passing an `earlier` one saves reading a base that they share.
    func version(of feed: String, from time: Timestamp, earlier: Version?) throws(StoreError) -> Version?

    /// The times of the feed's `initial` events from `time` on, oldest first. Each began a new series of its data.
    func freshStarts(of feed: String, from time: Timestamp) throws(StoreError) -> [Timestamp]

    /// What has left each of the feed's windows under that window's keys, in no order. A window with none is left out.
    func departures(of feed: String, under keys: [Int: Set<Digest>]) throws(StoreError) -> [Int: [DepartureRecord]]

    /// The error to throw when a part of this store makes no sense.
    func damage(to part: String) -> StoreError
}

extension StoreReader {
    package func version(of feed: String, from time: Timestamp) throws(StoreError) -> Version? {
        try version(of: feed, from: time, earlier: nil)
    }

    /// A note that holds JSON.
    package func document(_ kind: NoteKind, named name: String) throws(StoreError) -> JSON? {
        guard let bytes = try note(kind, named: name) else { return nil }
        return try parse(bytes, as: kind, named: name)
    }

    /// The last event that each follower has taken.
    package func cursors() throws(StoreError) -> [String: Int64] {
        try notes(.cursor).mapValues { Int64(String(decoding: $0, as: UTF8.self)) ?? 0 }
    }

    private func parse(_ bytes: [UInt8], as kind: NoteKind, named name: String) throws(StoreError) -> JSON {
        guard let json = try? JSON(parsing: bytes) else { throw damage(to: "the \(kind) note of \(name)") }
        return json
    }
}
