import Documents

/// Text as editors save it.
enum SavedText {
    /// UTF-8 with no byte-order mark, from UTF-8 or from the encoding that a mark states.
    static func decode(_ bytes: [UInt8]) throws(SyntaxError) -> [UInt8] {
        guard let encoding = try? TextEncoding(of: bytes, label: nil) else {
            throw SyntaxError(
                position: Position(line: 1, column: 1),
                cause: "this looks like UTF-16 with no byte-order mark: save the file with one, or as UTF-8")
        }
        let decoded = encoding.decode(bytes)
        var text = decoded.text
        // Some tools add a mark to a file that has one already.
        while text.starts(with: byteOrderMark) { text.removeFirst(byteOrderMark.count) }
        guard decoded.fault == nil else {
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
}

extension Position {
    init(of offset: Int, in text: [UInt8]) {
        let before = text[..<offset]
        let lineStart = before.lastIndex(of: .newline).map { $0 + 1 } ?? 0
        let linesBefore = before.count { $0 == .newline }
        let charactersBefore = before[lineStart...].count { !UTF8.isContinuation($0) }
        self.init(line: linesBefore + 1, column: charactersBefore + 1)
    }
}

extension UInt8 {
    static let newline = UInt8(ascii: "\n")
    static let carriageReturn = UInt8(ascii: "\r")
}
