/// Which of a feed's last eight `changed` events held only timestamps and the like.
struct NoiseRecord: Sendable {
    /// A bit for each event, the newest lowest.
    var bits: UInt8 = 0

    var isNoisy: Bool { bits.nonzeroBitCount >= 3 }

    mutating func add(isNoise: Bool) {
        bits <<= 1
        if isNoise { bits |= 1 }
    }
}
