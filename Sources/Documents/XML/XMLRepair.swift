/// Mends what sloppy feeds get wrong: white space before the declaration, control characters, a bare `&`,
/// and HTML's entities. It never adds a tag, so a document that was cut off stays so.
enum XMLRepair {
    static func repaired(_ original: [UInt8]) throws(DocumentError) -> [UInt8] {
        let text = withoutControls(original)
        var at = text.firstIndex { !$0.isSpace } ?? text.count
        if at == 0, !text.contains(.ampersand) { return text }
        var result: [UInt8] = []
        result.reserveCapacity(text.count + text.count / 32)
        var declared: Set<ArraySlice<UInt8>> = []
        while at < text.count {
            let start = at
            at = text[start...].firstIndex { $0 == .ampersand || $0 == .lessThan } ?? text.count
            if at == start, text[at] == .ampersand {
                at = mendReference(in: text, at: at, declared: declared, into: &result)
                guard result.count <= 2 * at + (1 << 20) else {
                    throw DocumentError(.limit, "the XML has too many bare ampersands")
                }
                continue
            }
            if at == start { at = skipMarkup(in: text, at: at, declared: &declared) }
            result += text[start..<at]
        }
        return result
    }

    /// XML allows no C0 control but tab and line ends, and neither U+FFFE nor U+FFFF.
    private static func withoutControls(_ text: [UInt8]) -> [UInt8] {
        let isControl = { (byte: UInt8) in byte < .space && !byte.isSpace }
        let hasNoncharacter = text.firstOffset(of: "\u{FFFE}") != nil || text.firstOffset(of: "\u{FFFF}") != nil
        guard hasNoncharacter || text.contains(where: isControl) else { return text }
        var result: [UInt8] = []
        result.reserveCapacity(text.count)
        for byte in text where !isControl(byte) {
            if byte >= 0xBE, result.suffix(2) == [0xEF, 0xBF] { result.removeLast(2) } else { result.append(byte) }
        }
        return result
    }

    /// Returns where to go on after the `<` at `start`: past any section in which `&` means nothing.
    private static func skipMarkup(in text: [UInt8], at start: Int, declared: inout Set<ArraySlice<UInt8>>) -> Int {
        let rest = text[(start + 1)...]
        guard rest.first == UInt8(ascii: "!") || rest.first == UInt8(ascii: "?") else { return start + 1 }
        for (opening, closing) in [("![CDATA[", "]]>"), ("!--", "-->"), ("?", "?>")]
        where rest.starts(with: opening.utf8) {
            return text.firstOffset(of: closing, from: start + 1) ?? text.count
        }
        if rest.starts(with: "!ENTITY".utf8), declared.count < 10_000 {
            declared.insert(rest.dropFirst(7).drop(while: \.isSpace).prefix(64).prefix { !$0.isSpace })
        }
        return start + 1
    }

    /// Writes what the `&` at `start` was meant to be, and returns where to go on.
    private static func mendReference(
        in text: [UInt8], at start: Int, declared: Set<ArraySlice<UInt8>>, into result: inout [UInt8]
    ) -> Int {
        let name = text[(start + 1)...].prefix(65).prefix { $0 != .semicolon && $0 != .ampersand }
        if text[name.endIndex...].first == .semicolon, declared.contains(name) {
            result.append(.ampersand)
            return start + 1
        }
        guard let (scalar, end) = characterReference(in: text, at: start) else {
            result += "&amp;".utf8
            return start + 1
        }
        if scalar.value >= 0x80 {
            if scalar.value != 0xFFFE, scalar.value != 0xFFFF { result += scalar.utf8 }
        } else if scalar.value >= 0x20 || UInt8(scalar.value).isSpace {
            result += "&#\(scalar.value);".utf8
        }
        return end
    }
}
