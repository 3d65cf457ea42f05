import Documents

extension Digest {
    /// What a store finds an item's departures by. It is part of the stored format.
    var storedKey: [UInt8] { withUnsafeBytes(of: (high.bigEndian, low.bigEndian), Array.init) }
}
