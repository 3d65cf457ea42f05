import CJSONIndex
import Glibc

/// Converts text to valid UTF-8. Its encoding is told by a byte-order mark, else by `charset`, else by the
/// name that the text itself has `declared`, else is UTF-8. A name that is not known is passed over.
package func decodeText(_ bytes: [UInt8], charset: String?, declared: () -> String? = { nil }) throws(DocumentError)
    -> [UInt8]
{
    let text = try transcode(bytes, charset: charset, declared: declared)
    if json_is_utf8(text, text.count) { return text }
    if let last = text.suffix(3).lastIndex(where: { $0 >= 0xC2 }),
        (~text[last]).leadingZeroBitCount > text.count - last,
        text[last...].dropFirst().allSatisfy(UTF8.isContinuation), json_is_utf8(text, last)
    {
        throw DocumentError(.malformed, "the document is cut off within a character of UTF-8")
    }
    throw .notUTF8
}

/// Like `decodeText`, but text that claims to be UTF-8 is not checked.
func transcode(
    _ bytes: [UInt8], charset: String?, declared: () -> String? = { nil }
) throws(DocumentError) -> [UInt8] {
    if let first = bytes.first, first == 0 || first >= 0xEF,
        let (mark, encoding) = byteOrderMarks.first(where: { bytes.starts(with: $0.mark) })
    {
        let rest = Array(bytes.dropFirst(mark.count))
        return encoding == "UTF-8" ? rest : try convert(rest, from: encoding) ?? rest
    }
    // JSON, XML and TOML all begin in ASCII, so a zero among the first two bytes gives UTF-16 away.
    let sniffed = bytes.count >= 2 && (bytes[0] == 0) != (bytes[1] == 0) ? bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE" : nil
    var unknown: String?
    if let charset {
        let name = charset.lowercased()
        if let text = try decode(bytes, as: name == "utf-16" ? sniffed ?? "utf-8" : name) { return text }
        unknown = charset
    }
    if let name = sniffed ?? declared() {
        if let text = try decode(bytes, as: name.lowercased()) { return text }
        unknown = name
    }
    if let unknown, !json_is_utf8(bytes, bytes.count) {
        throw DocumentError(.malformed, "the encoding \"\(String(unknown.prefix(40)).printable)\" is not known")
    }
    return bytes
}

private let byteOrderMarks: [(mark: [UInt8], encoding: String)] = [
    ([0xEF, 0xBB, 0xBF], "UTF-8"),
    ([0xFF, 0xFE, 0, 0], "UTF-32LE"), ([0, 0, 0xFE, 0xFF], "UTF-32BE"),
    ([0xFF, 0xFE], "UTF-16LE"), ([0xFE, 0xFF], "UTF-16BE"),
]

/// Nil if the encoding is unknown. As in browsers, a label stands for the superset that its users really send.
private func decode(_ bytes: [UInt8], as label: String) throws(DocumentError) -> [UInt8]? {
    if label == "utf-8" { return bytes }
    let name = String(utf8: label.utf8.filter { !$0.isSpace && $0 != .quote && $0 != .apostrophe })
    switch name {
    case "utf-8", "utf8": return bytes
    case "us-ascii", "ascii": return json_is_utf8(bytes, bytes.count) ? bytes : decodeWindows1252(bytes)
    case "iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1", "l1", "windows-1252", "cp1252":
        return decodeWindows1252(bytes)
    case "gb2312", "gbk": return try convert(bytes, from: "GB18030")
    case "shift_jis", "shift-jis", "x-sjis": return try convert(bytes, from: "CP932")
    case "euc-kr", "ks_c_5601-1987": return try convert(bytes, from: "CP949")
    default:
        // iconv would read an empty name as the locale's, and a slash as the start of its options.
        let isPlain = name.utf8.allSatisfy { $0.isLetter || $0.isDigit || "-_.:".utf8.contains($0) }
        return isPlain && (2...40).contains(name.utf8.count) ? try convert(bytes, from: name.uppercased()) : nil
    }
}

/// Not left to iconv, which refuses the five bytes that Windows-1252 leaves unassigned.
private func decodeWindows1252(_ bytes: [UInt8]) -> [UInt8] {
    var text: [UInt8] = []
    text.reserveCapacity(bytes.count + bytes.count / 16)
    for byte in bytes {
        if byte < 0x80 { text.append(byte) } else { text += Unicode.Scalar(windows1252: byte).utf8 }
    }
    return text
}

extension Unicode.Scalar {
    private static let windowsPunctuation = Array(
        "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

    init(windows1252 byte: UInt8) {
        self = (0x80..<0xA0).contains(byte) ? Self.windowsPunctuation[Int(byte) - 0x80] : Unicode.Scalar(byte)
    }
}

private func convert(_ bytes: [UInt8], from encoding: String) throws(DocumentError) -> [UInt8]? {
    guard let converter = iconv_open("UTF-8", encoding), Int(bitPattern: converter) != -1 else { return nil }
    defer { iconv_close(converter) }
    var text: [UInt8] = []
    var chunk = [UInt8](repeating: 0, count: 16 << 10)
    var unread = bytes.count
    var code = E2BIG
    while code == E2BIG {
        var room = chunk.count
        code = bytes.withUnsafeBytes { input in
            chunk.withUnsafeMutableBytes { output in
                let next = UnsafeMutableRawPointer(mutating: input.baseAddress)?.advanced(by: input.count - unread)
                var source = next?.assumingMemoryBound(to: CChar.self)
                var target = output.baseAddress?.assumingMemoryBound(to: CChar.self)
                // With no input left, the call flushes a letter that was waiting for its accent.
                if unread == 0 { return iconv(converter, nil, nil, &target, &room) == -1 ? errno : 0 }
                return iconv(converter, &source, &unread, &target, &room) == -1 ? errno : E2BIG
            }
        }
        text += chunk.dropLast(room)
    }
    guard code == 0 else {
        let cause = code == EINVAL ? "is cut off within a character of" : "is not valid"
        throw DocumentError(.malformed, "the document \(cause) \(encoding)")
    }
    return text
}
