/// Respells the attributes of script frameworks, such as `@click`, `[value]` and `#slot`, with underscores.
///
/// libxml2 skips such an attribute only to the next space or `>`, so the rest of its value would be read as markup.
enum AttributeNames {
    static func mend(in text: inout [UInt8]) {
        var at = 0
        while let opening = text[at...].firstIndex(of: .lessThan) {
            at = opening + 1
            guard at < text.count else { return }
            if text[at].isLetter {
                let rawElement = text[at].lowercased == UInt8(ascii: "s") ? rawElement(at: at, in: text) : nil
                at = mendTag(in: &text, from: at)
                if let rawElement { at = endTag(named: rawElement, in: text, from: at) }
            } else if text[at...].starts(with: "!--".utf8) {
                at = text.offset(after: "-->", from: at) ?? text.count
            }
        }
    }

    /// Returns the offset of the tag's `>`.
    private static func mendTag(in text: inout [UInt8], from start: Int) -> Int {
        var at = start
        while at < text.count, text[at] != .greaterThan {
            switch text[at] {
            case .equals:
                at = endOfValue(in: text, from: at + 1)
                continue
            case UInt8(ascii: "@"), UInt8(ascii: "*"), UInt8(ascii: "("), UInt8(ascii: ")"), .openBracket,
                .closeBracket, .hash:
                text[at] = UInt8(ascii: "_")
            default: break
            }
            at += 1
        }
        return at
    }

    private static func endOfValue(in text: [UInt8], from offset: Int) -> Int {
        guard let start = text[offset...].firstIndex(where: { !$0.isSpace }) else { return text.count }
        let first = text[start]
        guard first == .quote || first == .apostrophe else {
            return text[start...].firstIndex { $0.isSpace || $0 == .greaterThan } ?? text.count
        }
        return text[(start + 1)...].firstIndex(of: first).map { $0 + 1 } ?? text.count
    }

    /// The element's name, if what it holds is not markup.
    private static func rawElement(at offset: Int, in text: [UInt8]) -> String? {
        ["script", "style"].first { isTag(named: $0, at: offset, in: text) }
    }

    private static func endTag(named name: String, in text: [UInt8], from offset: Int) -> Int {
        var at = offset
        while let next = text.offset(after: "</", from: at) {
            if isTag(named: name, at: next, in: text) { return next }
            at = next
        }
        return text.count
    }

    private static func isTag(named name: String, at offset: Int, in text: [UInt8]) -> Bool {
        guard text[offset...].starts(with: name.utf8, by: { $0.lowercased == $1 }) else { return false }
        return text[(offset + name.utf8.count)...].first.map { $0.isSpace || $0 == .greaterThan } ?? true
    }
}
