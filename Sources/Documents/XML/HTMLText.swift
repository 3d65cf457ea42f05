import CLibxml2

/// The words of an HTML fragment on one line: tags, scripts and styles are dropped, and entities decoded.
/// A `<` or `&` that begins nothing stays, so text that is already plain comes through.
package func plainText(fromHTML html: String) -> String {
    let text = Array(html.utf8)
    var words = Words()
    var at = 0
    while at < text.count {
        if text[at] == .ampersand, let (scalar, end) = characterReference(in: text, at: at) {
            for byte in (scalar == "\u{A0}" ? " " : scalar).utf8 { words.append(byte) }
            at = end
        } else if text[at] == .lessThan, let (name, end) = tag(in: text, at: at) {
            if blockElements.contains(name) { words.append(.space) }
            at = end
        } else {
            words.append(text[at])
            at += 1
        }
    }
    return words.line
}

extension XMLElement {
    /// The words of XHTML content on one line, as `plainText(fromHTML:)` gives them.
    package var plainText: String {
        var words = Words()
        append(to: &words)
        return words.line
    }

    private func append(to words: inout Words) {
        guard !hiddenElements.contains(name) else { return }
        let isBlock = blockElements.contains(name)
        if isBlock { words.append(.space) }
        for node in content {
            switch node {
            case .text(let text): for byte in text.utf8 { words.append(byte) }
            case .element(let child): child.append(to: &words)
            }
        }
        if isBlock { words.append(.space) }
    }
}

/// What the `&…;` at `start` stands for in HTML, and where it ends.
func characterReference(in text: [UInt8], at start: Int) -> (scalar: Unicode.Scalar, end: Int)? {
    if let (value, end) = numericReference(in: text, at: start) {
        // Software that thinks in UTF-16 writes an emoji as two references, and Windows software its own code page.
        if (0xD800..<0xDC00).contains(value), let (low, end) = numericReference(in: text, at: end),
            (0xDC00..<0xE000).contains(low)
        {
            return (Unicode.Scalar(0x10000 + (value & 0x3FF) << 10 + low & 0x3FF) ?? "\u{FFFD}", end)
        }
        return (
            UInt8(exactly: value).map(Unicode.Scalar.init(windows1252:)) ?? Unicode.Scalar(value) ?? "\u{FFFD}", end
        )
    }
    let name = text[(start + 1)...].prefix(10).prefix { $0.isLetter || $0.isDigit }
    guard !name.isEmpty, text[name.endIndex...].first == .semicolon,
        let entity = htmlEntityLookup(Array(name) + [0]), let scalar = Unicode.Scalar(entity.pointee.value)
    else { return nil }
    return (scalar, name.endIndex + 1)
}

private func numericReference(in text: [UInt8], at start: Int) -> (value: UInt32, end: Int)? {
    guard text[start...].starts(with: [.ampersand, .hash]) else { return nil }
    let isHex = text[(start + 2)...].first?.lowercased == UInt8(ascii: "x")
    let digits = text[(start + (isHex ? 3 : 2))...].prefix { isHex ? $0.hexValue != nil : $0.isDigit }
    guard !digits.isEmpty, text[digits.endIndex...].first == .semicolon else { return nil }
    let value = digits.reduce(0 as UInt32) { min($0 * (isHex ? 16 : 10) + ($1.hexValue ?? 0), 0x110000) }
    return (value, digits.endIndex + 1)
}

/// The tag or comment at `start`, and where it ends. A script or a style is taken whole.
private func tag(in text: [UInt8], at start: Int) -> (name: String, end: Int)? {
    var rest = text[(start + 1)...]
    if rest.starts(with: "!--".utf8) {
        return ("", text.firstOffset(of: "-->", from: start).map { $0 + 3 } ?? text.count)
    }
    let isClosing = rest.first == .slash
    if isClosing || rest.first == UInt8(ascii: "!") || rest.first == UInt8(ascii: "?") { rest.removeFirst() }
    guard rest.first?.isLetter == true else { return nil }
    let name = String(utf8: rest.prefix { $0.isLetter || $0.isDigit }.map(\.lowercased))
    // A tag may lack its end, as in a summary that was cut short; "a<b" has no attribute to show that it is one.
    var hasAttribute = false
    while let byte = rest.popFirst(), byte != .greaterThan {
        if byte == .lessThan { return hasAttribute ? (name, rest.startIndex - 1) : nil }
        if rest.isEmpty, !hasAttribute { return nil }
        guard byte == .equals else { continue }
        hasAttribute = true
        if let quote = rest.first, quote == .quote || quote == .apostrophe {
            rest = rest.dropFirst().drop { $0 != quote }.dropFirst()
        }
    }
    if !isClosing, hiddenElements.contains(name), text[rest.startIndex - 2] != .slash {
        let closing = Array("</\(name)".utf8)
        while !rest.isEmpty, !rest.starts(with: closing, by: { $0.lowercased == $1 }) { rest.removeFirst() }
    }
    return (name, rest.startIndex)
}

/// Text in which each run of white space and controls is one space.
private struct Words {
    private var bytes: [UInt8] = []

    var line: String { String(utf8: bytes).trimmed }

    mutating func append(_ byte: UInt8) {
        if byte > .space { bytes.append(byte) } else if bytes.last != .space { bytes.append(.space) }
    }
}

private let hiddenElements: Set = ["script", "style"]

/// Those that part the words on either side.
let blockElements: Set = [
    "address", "article", "aside", "blockquote", "br", "dd", "details", "div", "dl", "dt", "figcaption", "figure",
    "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "img", "li", "ol", "p", "pre", "section", "summary",
    "table", "td", "th", "tr", "ul",
]

extension Unicode.Scalar {
    private static let windowsPunctuation = Array(
        "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

    /// HTML reads `&#128;` to `&#159;` as bytes of Windows-1252, not as control characters.
    fileprivate init(windows1252 byte: UInt8) {
        self = (0x80..<0xA0).contains(byte) ? Self.windowsPunctuation[Int(byte) - 0x80] : Unicode.Scalar(byte)
    }
}
