import CXXHash

/// A 128-bit XXH3 hash: the same in every run and release, and quick, but not cryptographic.
package struct Digest: Hashable, Sendable, CustomStringConvertible {
    package var high: UInt64
    package var low: UInt64

    package init(high: UInt64, low: UInt64) {
        self.high = high
        self.low = low
    }

    package init(of bytes: [UInt8]) {
        let hash = XXH3_128bits(bytes, bytes.count)
        self.init(high: hash.high64, low: hash.low64)
    }

    package init(of text: String) {
        let hash = XXH3_128bits(text, text.utf8.count)
        self.init(high: hash.high64, low: hash.low64)
    }

    /// 32 hexadecimal digits.
    package var description: String {
        let digits = String(UInt128(high) << 64 | UInt128(low), radix: 16)
        return String(repeating: "0", count: 32 - digits.utf8.count) + digits
    }
}
