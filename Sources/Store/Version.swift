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
    let time: Timestamp
    let checksum: Int64
    let baseTime: Timestamp
    /// Set when this version starts a base of its own.
    let base: [UInt8]?
    let delta: [UInt8]
    let spent: Int

    /// `time` must be later than that of any version of the feed.
    package init(_ data: JSON, at time: Timestamp, after previous: Version?) {
        let bytes = data.bytes
        self.time = time
        checksum = Self.checksum(of: bytes)
        // Deltas grow as the data drifts from the base. A new base is due once they have cost as much as it will.
        if let previous {
            let delta = Delta.encode(bytes, against: previous.base)
            if previous.spent + delta.count < bytes.count {
                (baseTime, base, self.delta, spent) = (previous.baseTime, nil, delta, previous.spent + delta.count)
                return
            }
        }
        (baseTime, base, delta, spent) = (time, bytes, Delta.encode(bytes, against: bytes), 0)
    }

    static func checksum(of bytes: [UInt8]) -> Int64 { Int64(truncatingIfNeeded: Digest(of: bytes).low) }
}
