import Documents
import Timekeeping

/// A feed's data at one time, as read from the store.
///
/// Each version is one small delta against its `Base`, so reading one never walks through the versions before it.
package struct Version: Sendable {
    /// A larger change makes a new base, so that the versions after it need not repeat it.
    static let largestDelta = 900

    package let time: Timestamp
    package let data: JSON
    let base: Base
    /// The bytes of all deltas against this base so far.
    let spent: Int
}

extension Version {
    /// A version as it is written.
    package struct Row: Sendable {
        package let digest: Digest
        let time: Timestamp
        let baseTime: Timestamp
        /// Set when the version starts a base of its own: its top layer, and the time of the one below that.
        let newLayer: (stored: [UInt8], parent: Timestamp?)?
        let delta: [UInt8]
        let spent: Int

        fileprivate init(_ version: Version, delta: [UInt8]) {
            digest = Digest(of: version.data.bytes)
            time = version.time
            baseTime = version.base.time
            let layers = version.base.layers
            if let top = layers.last, top.time == version.time {
                newLayer = (top.stored, layers.dropLast().last?.time)
            } else {
                newLayer = nil
            }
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
        func starting(_ base: Base) -> (Version, Row) {
            let version = Version(time: time, data: data, base: base, spent: 0)
            return (version, Row(version, delta: Delta.encode(bytes, against: bytes)))
        }
        guard let previous else { return starting(Base(copyOf: bytes, at: time)) }

        let delta = Delta.encode(bytes, against: previous.base.text)
        guard delta.count <= largestDelta else {
            return starting(previous.base.advanced(to: bytes, delta: delta, at: time))
        }
        // Deltas grow as the data drifts from the base. A full copy is due once they have cost as much as it will.
        let spent = previous.spent + delta.count
        guard spent < bytes.count else { return starting(Base(copyOf: bytes, at: time)) }
        let version = Version(time: time, data: data, base: previous.base, spent: spent)
        return (version, Row(version, delta: delta))
    }
}

extension Digest {
    var checksum: Int64 { Int64(truncatingIfNeeded: low) }
}
