/// A plain text, as a list of its lines that are not blank, trimmed.
package struct TextLines: Sendable {
    private static let maxLines = 2_000_000

    package let json: JSON

    package static let empty = TextLines(json: [])

    /// The encoding is told by a byte-order mark, else by the feed's `override`, else by the reply's `charset`, else
    /// is UTF-8.
    package static func read(_ bytes: [UInt8], charset: String?, override: String? = nil) throws(DocumentError)
        -> Mended<TextLines>
    {
        let decoded = try decode(bytes, labels: [override, charset], expecting: "plain text")
        let text = decoded.document
        guard text.count(where: { $0 == .newline }) <= maxLines else {
            throw DocumentError(.limit, "the text has more than \(maxLines) lines")
        }
        var list: [UInt8] = [.openBracket]
        list.reserveCapacity(text.count + text.count / 8)
        var rest = text[...]
        while !rest.isEmpty {
            let end = rest.firstIndex(of: .newline) ?? rest.endIndex
            let line = String(utf8: rest[..<end]).trimmed
            rest = rest[end...].dropFirst()
            if line.isEmpty { continue }
            list.appendQuoted(line)
            list.append(.comma)
        }
        list.close(with: .closeBracket)
        return decoded.map { _ in TextLines(json: JSON(trusted: list)) }
    }

    /// Gives UTF-8 in which every line ends with a line feed alone. Almost any bytes are lines of something, so this
    /// refuses what servers send in place of a text.
    static func decode(_ bytes: [UInt8], labels: [String?], expecting format: String) throws(DocumentError)
        -> Mended<[UInt8]>
    {
        var text = try TextEncoding(of: bytes, labels: labels).decodeReplacingBadBytes(bytes)
        if let found = disguise(of: text.document) {
            throw DocumentError(.malformed, "expected \(format), but the document looks like \(found)")
        }
        unifyLineEnds(in: &text.document)
        return text
    }

    private static func disguise(of text: [UInt8]) -> String? {
        let opening = text.drop(while: \.isSpace).prefix(500).map(\.lowercased)
        let pageTags = ["<!doctype html", "<html", "<head", "<body", "<h1"]
        let hasPageTag = pageTags.contains { opening.firstOffset(of: $0) != nil }
        if opening.first == .lessThan, hasPageTag { return "an HTML page" }
        // A few are usual in what programs print, for colours.
        let controls = text.count { ($0 < .space && !$0.isSpace) || $0 == 0x7F }
        return text.contains(0) || controls > 100 + text.count / 5 ? "binary data" : nil
    }

    private static func unifyLineEnds(in text: inout [UInt8]) {
        let carriageReturn: UInt8 = 0x0D
        let endOfFileInDOS: UInt8 = 0x1A
        if text.last == endOfFileInDOS { text.removeLast() }
        guard var kept = text.firstIndex(of: carriageReturn) else { return }
        for at in kept..<text.count {
            let byte = text[at]
            if byte == carriageReturn, at + 1 < text.count, text[at + 1] == .newline { continue }
            text[kept] = byte == carriageReturn ? .newline : byte
            kept += 1
        }
        text.removeLast(text.count - kept)
    }
}
