import Documents
import Timekeeping

/// A feed's data at one time, as read from the store.
///
/// Each version is one delta against a full copy, its base, so reading one never walks a chain.
package struct Version: Sendable {
    package let time: Timestamp
    package let data: JSON
    let baseTime: Timestamp
    let base: [UInt8]
    /// The bytes of all deltas against this base so far.
    let spent: Int
}

/// A version that is ready to be written.
package struct NewVersion: Sendable {
    /// What reading it back will give.
    package let stored: Version
    package let digest: Digest
    let delta: [UInt8]

    /// `time` must be later than that of any version of the feed.
    package init(_ data: JSON, at time: Timestamp, after previous: Version?) {
        let bytes = data.bytes
        // Wrapped anew, so that it holds on to neither an index nor the reply that it was selected from.
        let data = JSON(trusted: bytes)
        digest = Digest(of: bytes)
        // Deltas grow as the data drifts from the base. A new base is due once they have cost as much as it will.
        if let previous, case let delta = Delta.encode(bytes, against: previous.base),
            previous.spent + delta.count < bytes.count
        {
            stored = Version(
                time: time, data: data, baseTime: previous.baseTime, base: previous.base,
                spent: previous.spent + delta.count)
            self.delta = delta
        } else {
            stored = Version(time: time, data: data, baseTime: time, base: bytes, spent: 0)
            delta = Delta.encode(bytes, against: bytes)
        }
    }
}

extension Digest {
    var checksum: Int64 { Int64(truncatingIfNeeded: low) }
}
