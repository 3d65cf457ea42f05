import Documents
import Feeds

extension DepartureRecord {
    /// What a store finds an item's departures by. It is part of the stored format.
    static func storedKey(of identity: String) -> [UInt8] {
        let digest = Digest(of: identity)
        return withUnsafeBytes(of: (digest.high.bigEndian, digest.low.bigEndian), Array.init)
    }
}
