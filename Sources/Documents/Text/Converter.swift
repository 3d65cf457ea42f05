import Glibc

/// The C library's iconv, from one encoding to UTF-8.
final class Converter {
    private let descriptor: iconv_t
    private var chunk = [UInt8](repeating: 0, count: 16 << 10)

    /// Nil if iconv does not know the encoding.
    init?(from encoding: String) {
        guard let descriptor = iconv_open("UTF-8", encoding), Int(bitPattern: descriptor) != -1 else { return nil }
        self.descriptor = descriptor
    }

    deinit { iconv_close(descriptor) }

    /// Takes bytes off `unread` until none is left, and returns 0.
    /// It stops early with `EILSEQ` at bytes that are not valid, and with `EINVAL` at a character that is cut off.
    func convert(_ unread: inout ArraySlice<UInt8>, appendingTo text: inout [UInt8]) -> Int32 {
        while !unread.isEmpty {
            let status = convertChunk(&unread, appendingTo: &text)
            if status != 0, status != E2BIG { return status }
        }
        // A step with no input flushes a letter that was waiting for its accent.
        return convertChunk(&unread, appendingTo: &text)
    }

    private func convertChunk(_ unread: inout ArraySlice<UInt8>, appendingTo text: inout [UInt8]) -> Int32 {
        var bytesLeft = unread.count
        var room = chunk.count
        let status = unread.withUnsafeBytes { input in
            chunk.withUnsafeMutableBytes { [descriptor] output in
                let start = input.isEmpty ? nil : UnsafeMutableRawPointer(mutating: input.baseAddress)
                var source = start?.assumingMemoryBound(to: CChar.self)
                var target = output.baseAddress?.assumingMemoryBound(to: CChar.self)
                return iconv(descriptor, &source, &bytesLeft, &target, &room) == -1 ? errno : 0
            }
        }
        unread = unread.suffix(bytesLeft)
        text += chunk[..<(chunk.count - room)]
        return status
    }
}
