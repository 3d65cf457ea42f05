extension HTMLPage {
    private static let maxSize = 16 << 20
    /// The standard says 1,024 bytes, but browsers also honour a later `meta`.
    private static let charsetSearchSize = 64 << 10

    /// Reads a server's reply. Nothing outside the bytes is loaded, and no script is run.
    ///
    /// The encoding is told by a byte-order mark, else by the feed's `override`, else by the reply's `charset`, else
    /// by the page's own `meta`, else is UTF-8.
    package static func read(_ bytes: [UInt8], charset: String?, override: String? = nil) throws(DocumentError)
        -> Mended<HTMLPage>
    {
        guard bytes.count <= maxSize else { throw DocumentError(.limit, "the page is larger than 16 MiB") }
        let labels = [override, charset, declaredEncoding(in: bytes)]
        let text = try TextEncoding(of: bytes, labels: labels).decodeReplacingBadBytes(bytes)
        try refuseOtherFormats(text.document)
        var markup = withPlainReferences(text.document)
        AttributeNames.mend(in: &markup)
        let page = try HTMLReader.read(markup)
        return text.map { _ in page }
    }

    /// A browser would show any bytes as a page, and so would hide that the server has sent something else.
    private static func refuseOtherFormats(_ text: [UInt8]) throws(DocumentError) {
        let opening = text.drop(while: \.isSpace).prefix(200)
        let isJSON = opening.first == .openBrace && (try? JSON(parsing: text)) != nil
        let hasTag = text.indices.dropLast().contains { text[$0] == .lessThan && text[$0 + 1].isLetter }
        guard isJSON || !hasTag || opening.contains(0) || opening.starts(with: "%PDF-".utf8) else { return }
        let found = isJSON ? "looks like JSON" : hasTag ? "looks like binary data" : "has no tags"
        throw DocumentError(.malformed, "expected HTML, but the document \(found)")
    }

    private static func declaredEncoding(in bytes: [UInt8]) -> String? {
        let start = bytes.prefix(charsetSearchSize).map(\.lowercased)
        guard start.firstOffset(of: "charset") != nil || start.firstOffset(of: " encoding") != nil else { return nil }
        var at = 0
        while let opening = start[at...].firstIndex(of: .lessThan) {
            let isComment = start[opening...].starts(with: "<!--".utf8)
            at = start.offset(after: isComment ? "-->" : ">", from: opening) ?? start.count
            guard start[opening...].starts(with: "<meta".utf8) || start[opening...].starts(with: "<?xml".utf8) else {
                continue
            }
            let tag = Array(start[opening..<at])
            guard let key = tag.offset(after: "charset", from: 0) ?? tag.offset(after: " encoding", from: 0),
                tag[key...].first(where: { !$0.isSpace }) == .equals
            else { continue }
            let value = tag[key...].drop { $0.isSpace || "=\"'".utf8.contains($0) }
            let label = String(utf8: value.prefix { !$0.isSpace && !"\"';/>".utf8.contains($0) })
            // What could be read as ASCII is not in UTF-16, whatever it says.
            return label.hasPrefix("utf-16") ? "utf-8" : label
        }
        return nil
    }

    /// Drops NULs, and writes out the character references that libxml2 would misread, since it knows only HTML 4's.
    private static func withPlainReferences(_ text: [UInt8]) -> [UInt8] {
        var result: [UInt8] = []
        result.reserveCapacity(text.count)
        var copied = 0
        for at in text.indices where at >= copied && (text[at] == .ampersand || text[at] == 0) {
            guard let (replacement, end) = replacement(in: text, at: at) else { continue }
            result += text[copied..<at]
            result += replacement.utf8
            copied = end
        }
        result += text[copied...]
        return result
    }

    private static func replacement(in text: [UInt8], at start: Int) -> (text: String, end: Int)? {
        if text[start] == 0 { return ("", start + 1) }
        if text[(start + 1)...].first == .hash {
            guard let (scalar, end) = characterReference(in: text, at: start), !scalar.isASCII else { return nil }
            return (String(scalar), end)
        }
        let name = text[(start + 1)...].prefix(16).prefix { $0.isLetter || $0.isDigit }
        guard text[name.endIndex...].first == .semicolon, let scalar = newerEntities[String(utf8: name)] else {
            return nil
        }
        return (scalar.isASCII ? "&#\(scalar.value);" : String(scalar), name.endIndex + 1)
    }

    /// Those of HTML5 that are met outside mathematics. Any other stays as it is written.
    private static let newerEntities: [String: Unicode.Scalar] = [
        "Tab": "\t", "NewLine": "\n", "excl": "!", "QUOT": "\"", "num": "#", "dollar": "$", "percnt": "%", "AMP": "&",
        "lpar": "(", "rpar": ")", "ast": "*", "plus": "+", "comma": ",", "period": ".", "sol": "/", "colon": ":",
        "semi": ";", "LT": "<", "equals": "=", "GT": ">", "quest": "?", "commat": "@", "lsqb": "[", "lbrack": "[",
        "bsol": "\\", "rsqb": "]", "rbrack": "]", "Hat": "^", "lowbar": "_", "grave": "`", "lcub": "{", "lbrace": "{",
        "vert": "|", "verbar": "|", "rcub": "}", "rbrace": "}", "COPY": "©", "REG": "®", "TRADE": "™", "half": "½",
        "centerdot": "·", "hyphen": "‐", "dash": "‐", "horbar": "―", "bullet": "•", "mldr": "…", "numero": "№",
        "check": "✓", "checkmark": "✓", "cross": "✗", "star": "☆", "starf": "★", "bigstar": "★", "phone": "☎",
        "leftarrow": "←", "rightarrow": "→", "uparrow": "↑", "downarrow": "↓", "approx": "≈", "leq": "≤", "geq": "≥",
        "pm": "±", "div": "÷", "frac13": "⅓", "frac23": "⅔", "hairsp": "\u{200A}", "numsp": "\u{2007}",
        "ZeroWidthSpace": "\u{200B}", "NoBreak": "\u{2060}", "ccaron": "č", "Ccaron": "Č", "zcaron": "ž", "Zcaron": "Ž",
    ]
}
