import CJSONIndex

extension JSON {
    /// Lends a string's UTF-8, with its escapes undone.
    func withContents<Result>(_ body: (Bytes) -> Result) -> Result {
        withBytes { bytes in
            let inner = bytes.unquoted
            if json_plain_prefix(inner.baseAddress, inner.count) == inner.count { return body(inner) }
            return unescape(inner).withUnsafeBufferPointer(body)
        }
    }
}

extension String {
    /// How many bytes it takes between the quotes of a JSON string.
    package var escapedByteCount: Int {
        var text = self
        let isPlain = text.withUTF8 { json_plain_prefix($0.baseAddress, $0.count) == $0.count }
        return isPlain ? utf8.count : JSON(self).byteCount - 2
    }
}

extension Bytes {
    var unquoted: Bytes { Bytes(rebasing: dropFirst().dropLast()) }
}

private let shortEscapes: [(byte: UInt8, letter: UInt8)] = Array(zip("\"\\\n\r\t\u{8}\u{C}".utf8, "\"\\nrtbf".utf8))
private let hexDigits = Array("0123456789abcdef".utf8)

/// Canonical text has only the short escapes, and `\u00XX` for the other controls.
private func unescape(_ text: Bytes) -> [UInt8] {
    var result: [UInt8] = []
    result.reserveCapacity(text.count)
    var rest = text[...]
    while let backslash = rest.firstIndex(of: .backslash) {
        result += Bytes(rebasing: rest[..<backslash])
        rest = rest[(backslash + 1)...]
        let letter = rest.popFirst()
        if let escape = shortEscapes.first(where: { $0.letter == letter }) {
            result.append(escape.byte)
        } else {
            let value = rest.prefix(4).reduce(0) { $0 * 16 + ($1.hexValue ?? 0) }
            result += Unicode.Scalar(UInt8(truncatingIfNeeded: value)).utf8
            rest = rest.dropFirst(4)
        }
    }
    result += Bytes(rebasing: rest)
    return result
}

extension [UInt8] {
    /// Writes a JSON string in its canonical spelling. Must agree with put_scalar in Writer.h.
    package mutating func appendQuoted(_ string: String) {
        var string = string
        append(.quote)
        string.withUTF8 { text in
            var rest = text
            while true {
                let plain = json_plain_prefix(rest.baseAddress, rest.count)
                append(contentsOf: Bytes(rebasing: rest[..<plain]))
                guard plain < rest.count else { return }
                let length = rest[plain] == 0xC2 ? 2 : 1
                appendEscaped(latin1: rest[plain + length - 1])
                rest = Bytes(rebasing: rest[(plain + length)...])
            }
        }
        append(.quote)
    }

    private mutating func appendEscaped(latin1 scalar: UInt8) {
        if scalar >= 0xA0 {
            append(0xC2)
            append(scalar)
        } else if let escape = shortEscapes.first(where: { $0.byte == scalar }) {
            append(.backslash)
            append(escape.letter)
        } else {
            append(contentsOf: "\\u00".utf8)
            append(hexDigits[Int(scalar >> 4)])
            append(hexDigits[Int(scalar & 15)])
        }
    }

    /// Ends an array or object in which every item was written with a comma after it.
    package mutating func close(with bracket: UInt8) {
        if last == .comma { self[count - 1] = bracket } else { append(bracket) }
    }
}
