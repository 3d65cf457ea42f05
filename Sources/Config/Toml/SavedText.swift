/// Text as editors save it.
enum SavedText {
    /// UTF-8 with no byte-order mark, from UTF-8 or UTF-16.
    static func decode(_ bytes: [UInt8]) throws(SyntaxError) -> [UInt8] {
        var text = bytes
        var isWellFormed = true
        if let isBigEndian = utf16IsBigEndian(bytes) {
            let units = stride(from: 0, to: bytes.count - 1, by: 2).map { offset in
                let unit = UInt16(bytes[offset]) | UInt16(bytes[offset + 1]) << 8
                return isBigEndian ? unit.byteSwapped : unit
            }
            (text, isWellFormed) = validPrefix(of: units, in: UTF16.self)
        } else if String(validating: bytes, as: UTF8.self) == nil {
            (text, isWellFormed) = validPrefix(of: bytes, in: UTF8.self)
        }
        while text.starts(with: byteOrderMark) { text.removeFirst(byteOrderMark.count) }
        guard isWellFormed else {
            throw SyntaxError(
                position: Position(of: text.count, in: text),
                cause: "this is not UTF-8 (perhaps Latin-1 or Windows-1252): save the file as UTF-8")
        }
        return text
    }

    /// Ends each line with LF alone, and drops the marks that joining files or saving them under DOS leaves behind.
    static func withPlainLines(_ text: [UInt8]) -> [UInt8] {
        var plain: [UInt8] = []
        plain.reserveCapacity(text.count)
        var offset = 0
        while offset < text.count {
            let byte = text[offset]
            offset += 1
            guard byte == .newline || byte == .carriageReturn else {
                plain.append(byte)
                continue
            }
            plain.append(.newline)
            if byte == .carriageReturn, text[offset...].first == .newline { offset += 1 }
            if text[offset...].starts(with: byteOrderMark) { offset += byteOrderMark.count }
        }
        while plain.last == endOfFileMark || plain.last == 0 { plain.removeLast() }
        return plain
    }

    private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    private static let endOfFileMark: UInt8 = 0x1A

    /// Nil if it is not UTF-16. Without a mark, the NUL half of a first ASCII character tells.
    private static func utf16IsBigEndian(_ bytes: [UInt8]) -> Bool? {
        guard bytes.count >= 2 else { return nil }
        switch (bytes[0], bytes[1]) {
        case (0xFE, 0xFF), (0, 1...): return true
        case (0xFF, 0xFE), (1..., 0): return false
        default: return nil
        }
    }

    private static func validPrefix<Encoding: Unicode.Encoding>(
        of units: [Encoding.CodeUnit], in encoding: Encoding.Type
    ) -> (text: [UInt8], isWhole: Bool) {
        var text: [UInt8] = []
        let failed = transcode(units.makeIterator(), from: encoding, to: UTF8.self, stoppingOnError: true) {
            text.append($0)
        }
        return (text, !failed)
    }
}

extension Position {
    init(of offset: Int, in text: [UInt8]) {
        let before = text[..<offset]
        let lineStart = before.lastIndex(of: .newline).map { $0 + 1 } ?? 0
        self.init(
            line: before.count { $0 == .newline } + 1, column: before[lineStart...].count { $0 & 0xC0 != 0x80 } + 1)
    }
}

extension UInt8 {
    static let newline = UInt8(ascii: "\n")
    static let carriageReturn = UInt8(ascii: "\r")
}
