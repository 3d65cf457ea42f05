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

extension Version {
    /// A version as it is written.
    package struct Row: Sendable {
        package let digest: Digest
        let time: Timestamp
        let baseTime: Timestamp
        /// Set when the version starts a base of its own.
        let base: [UInt8]?
        let delta: [UInt8]
        let spent: Int

        fileprivate init(_ version: Version, delta: [UInt8]) {
            digest = Digest(of: version.data.bytes)
            time = version.time
            baseTime = version.baseTime
            base = version.baseTime == version.time ? version.base : nil
            self.delta = delta
            spent = version.spent
        }
    }

    /// The feed's next version, and how to store it. `time` must be later than that of any other.
    package static func make(_ data: JSON, at time: Timestamp, after previous: Version?) -> (version: Version, row: Row)
    {
        let bytes = data.bytes
        // Wrapped anew, so that it holds on to neither an index nor the reply that it was selected from.
        let data = JSON(trusted: bytes)
        // Deltas grow as the data drifts from the base. A new base is due once they have cost as much as it will.
        if let previous, case let delta = Delta.encode(bytes, against: previous.base),
            previous.spent + delta.count < bytes.count
        {
            let version = Version(
                time: time, data: data, baseTime: previous.baseTime, base: previous.base,
                spent: previous.spent + delta.count)
            return (version, Row(version, delta: delta))
        }
        let version = Version(time: time, data: data, baseTime: time, base: bytes, spent: 0)
        return (version, Row(version, delta: Delta.encode(bytes, against: bytes)))
    }
}

extension Digest {
    var checksum: Int64 { Int64(truncatingIfNeeded: low) }
}
