import CCompression

/// The `gzip` and `deflate` codings. Servers mix up their headers, so the first byte says which one a stream has.
final class ZlibDecompressor: Decompressor {
    enum Coding: String { case gzip, deflate }

    static let gzipMagic: [UInt8] = [0x1F, 0x8B]

    /// These values of zlib's `windowBits` also choose the header.
    private static let withGzipOrZlibHeader: Int32 = 15 + 32
    private static let withNoHeader: Int32 = -15

    private(set) var isAtEnd = false
    private let coding: Coding
    /// zlib keeps the stream's address, so it must not move.
    private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    private var isStarted = false
    /// Set for a body that is called gzip and is not packed at all, as when a proxy has unpacked it.
    private var isPlain = false
    /// Some servers leave out zlib's header but still send its checksum.
    private var spareBytesAllowed = 0

    init(_ coding: Coding) {
        self.coding = coding
        stream.initialize(to: z_stream())
    }

    deinit {
        if isStarted { inflateEnd(stream) }
        stream.deallocate()
    }

    var format: String { coding.rawValue }

    func decompress(_ input: inout UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) -> Int? {
        if coding == .gzip, !isStarted, let first = input.first, !Self.beginsHeader(first) { isPlain = true }
        if isPlain { return copy(&input, into: output) }
        if isAtEnd { return continueAfterEnd(&input) ? 0 : nil }
        if !isStarted {
            guard let first = input.first else { return 0 }
            guard start(at: first) else { return nil }
        }
        let offered = UInt32(clamping: input.count)
        stream.pointee.next_in = input.baseAddress?.assumingMemoryBound(to: UInt8.self)
        stream.pointee.avail_in = offered
        stream.pointee.next_out = output.baseAddress?.assumingMemoryBound(to: UInt8.self)
        stream.pointee.avail_out = UInt32(output.count)
        let status = inflate(stream, Z_NO_FLUSH)
        // Z_BUF_ERROR only asks for more input.
        guard status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR else { return nil }
        isAtEnd = status == Z_STREAM_END
        let taken = Int(offered - stream.pointee.avail_in)
        input.keepLast(input.count - taken)
        return output.count - Int(stream.pointee.avail_out)
    }

    private static func beginsHeader(_ first: UInt8) -> Bool {
        let beginsZlibHeader = (first & 0x8F) == 0x08
        return beginsZlibHeader || first == gzipMagic[0]
    }

    private func copy(_ input: inout UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) -> Int {
        isAtEnd = true
        let count = min(input.count, output.count)
        output.copyMemory(from: UnsafeRawBufferPointer(rebasing: input.prefix(count)))
        input.keepLast(input.count - count)
        return count
    }

    private func start(at first: UInt8) -> Bool {
        let hasHeader = Self.beginsHeader(first)
        if !hasHeader { spareBytesAllowed = 4 }
        isStarted = inflate_start(stream, hasHeader ? Self.withGzipOrZlibHeader : Self.withNoHeader) == Z_OK
        return isStarted
    }

    /// Only padding, or the next member of a gzip file, may follow a stream. False if something else does.
    private func continueAfterEnd(_ input: inout UnsafeRawBufferPointer) -> Bool {
        let spare = min(spareBytesAllowed, input.count)
        spareBytesAllowed -= spare
        let rest = input.dropFirst(spare).drop { $0 == 0 || $0 == UInt8(ascii: "\r") || $0 == UInt8(ascii: "\n") }
        input.keepLast(rest.count)
        guard let next = input.first else { return true }
        isAtEnd = false
        return next == Self.gzipMagic[0] && inflateReset(stream) == Z_OK
    }
}
