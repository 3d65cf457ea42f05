import Documents
import Timekeeping

/// What a feed's comparison remembers, such as the last reported values, as it was read from the store.
///
/// Memory that differs little from the feed's data is a note: a delta against that data, written anew with it. Any other
/// is kept like data of its own, with no past, so that a poll writes only what it changed in it.
package struct StoredMemory: Sendable {
    package let json: JSON
    /// Nil for a note.
    fileprivate let version: Version?

    /// The name that its versions go by. No feed's name has a slash.
    static func series(of feed: String) -> String { feed + "/memory" }
}

extension StoreReader {
    /// `data` is the feed's latest.
    package func memory(of feed: String, data: JSON) throws(StoreError) -> StoredMemory? {
        guard let delta = try note(.memory, named: feed) else {
            let version = try version(of: StoredMemory.series(of: feed), from: Timestamp(milliseconds: 0))
            return version.map { StoredMemory(json: $0.data, version: $0) }
        }
        guard let bytes = Delta.decode(delta, against: data.bytes), let memory = try? JSON(parsingEnvelope: bytes)
        else { throw damage(to: "the baselines of \(feed)") }
        return StoredMemory(json: memory, version: nil)
    }
}

extension Commit {
    /// Stores `memory` in place of `old`. `data` is the feed's latest once this commit is stored.
    package mutating func remember(
        _ memory: JSON?, of feed: String, replacing old: StoredMemory?, data: JSON, isNewData: Bool
    ) {
        guard let memory else {
            if old != nil { writes.append(.dropMemory(feed: feed)) }
            return
        }
        let isStillValid = old?.version != nil || !isNewData
        if isStillValid, old?.json.isIdentical(to: memory) == true { return }

        let series = StoredMemory.series(of: feed)
        let delta = Delta.encode(memory.bytes, against: data.bytes)
        if delta.count <= Version.largestDelta {
            writes.append(.note(.memory, name: feed, value: delta))
            if old?.version != nil { writes.append(.dropAllVersions(feed: series)) }
            return
        }
        // Its times only count the versions.
        let time = (old?.version?.time ?? Timestamp(milliseconds: 0)) + .milliseconds(1)
        writes.append(.version(feed: series, Version.make(memory, at: time, after: old?.version).row))
        writes.append(old?.version == nil ? .note(.memory, name: feed, value: nil) : .dropPastVersions(feed: series))
    }
}
