import CCompression

/// The `zstd` coding, of one frame or several.
final class ZstdDecompressor: Decompressor {
    let format = "zstd"
    private(set) var isAtEnd = false
    private let stream = ZSTD_createDStream()

    deinit { ZSTD_freeDStream(stream) }

    func decompress(_ input: inout UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) -> Int? {
        // Another call would begin to wait for the next frame.
        if isAtEnd, input.isEmpty { return 0 }
        guard let stream else { return nil }
        var source = ZSTD_inBuffer(src: input.baseAddress, size: input.count, pos: 0)
        var target = ZSTD_outBuffer(dst: output.baseAddress, size: output.count, pos: 0)
        let result = ZSTD_decompressStream(stream, &target, &source)
        guard ZSTD_isError(result) == 0 else { return nil }
        isAtEnd = result == 0
        input.keepLast(input.count - source.pos)
        return target.pos
    }
}
