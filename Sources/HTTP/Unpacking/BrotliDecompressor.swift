import CCompression

/// The `br` coding.
final class BrotliDecompressor: Decompressor {
    let format = "br"
    private(set) var isAtEnd = false
    private let state = BrotliDecoderCreateInstance(nil, nil, nil)

    deinit { BrotliDecoderDestroyInstance(state) }

    func decompress(_ input: inout UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) -> Int? {
        if isAtEnd { return input.isEmpty ? 0 : nil }
        guard let state else { return nil }
        var source = input.baseAddress?.assumingMemoryBound(to: UInt8.self)
        var unread = input.count
        var target = output.baseAddress?.assumingMemoryBound(to: UInt8.self)
        var room = output.count
        let result = BrotliDecoderDecompressStream(state, &unread, &source, &room, &target, nil)
        guard result != BROTLI_DECODER_RESULT_ERROR else { return nil }
        isAtEnd = result == BROTLI_DECODER_RESULT_SUCCESS
        input.keepLast(unread)
        return output.count - room
    }
}
