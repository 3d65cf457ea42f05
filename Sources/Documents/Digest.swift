import CXXHash

/// A 128-bit XXH3 hash: the same in every run and release, and quick, but not cryptographic.
package struct Digest: Hashable, Comparable, Sendable, CustomStringConvertible {
    package var high: UInt64
    package var low: UInt64

    package init(high: UInt64, low: UInt64) {
        self.high = high
        self.low = low
    }

    package init(of bytes: [UInt8]) {
        let hash = xxh3_128_of_long_input(bytes, bytes.count)
        self.init(high: hash.high64, low: hash.low64)
    }

    package init(of text: String) {
        let hash = XXH3_128bits(text, text.utf8.count)
        self.init(high: hash.high64, low: hash.low64)
    }

    package static func < (first: Digest, second: Digest) -> Bool {
        (first.high, first.low) < (second.high, second.low)
    }

    /// 32 hexadecimal digits.
    package var description: String {
        String(unsafeUninitializedCapacity: 32) { text in
            for position in 0..<32 {
                let digit = UInt8((position < 16 ? high : low) >> UInt64(60 - position % 16 * 4) & 15)
                text[position] = digit + (digit < 10 ? UInt8(ascii: "0") : UInt8(ascii: "a") - 10)
            }
            return 32
        }
    }
}
