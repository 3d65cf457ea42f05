/// Undoes one layer of compression, as its bytes arrive.
protocol Decompressor: AnyObject {
    /// The name of the format, for messages.
    var format: String { get }
    /// Whether the bytes so far are a whole stream.
    var isAtEnd: Bool { get }

    /// Takes bytes off `input` and fills some of `output`. Returns how many it wrote, or nil if the stream is corrupt.
    func decompress(_ input: inout UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) -> Int?
}

extension UnsafeRawBufferPointer {
    /// Drops all but the last `count` bytes.
    mutating func keepLast(_ count: Int) {
        self = UnsafeRawBufferPointer(rebasing: suffix(count))
    }
}
