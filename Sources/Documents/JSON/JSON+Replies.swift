extension JSON {
    /// Reads a server's reply. Unlike `init(parsing:)`, it reads a bad byte as U+FFFD, and `NaN`, `Infinity` and
    /// `-Infinity` as null. A document that is cut off fails regardless.
    ///
    /// The encoding is told by a byte-order mark, else by the feed's `override`, else by the reply's `charset`, else
    /// is UTF-8.
    package static func read(_ bytes: [UInt8], charset: String?, override: String? = nil) throws(DocumentError)
        -> Mended<JSON>
    {
        let encoding = try TextEncoding(of: bytes, labels: [override, charset])
        do {
            return Mended(document: try JSON(parsing: bytes, in: encoding))
        } catch {
            guard error.kind == .malformed else { throw error }
        }
        let decoded = encoding.decodeReplacingBadBytes(bytes)
        let text = withNullForNonFinite(decoded.document)
        return Mended(document: try JSON(parsing: text, depthLimit: Limits.depth), repairs: decoded.repairs)
    }

    /// As Python and JavaScript write them.
    private static let nonFiniteNumbers = ["NaN", "Infinity", "-Infinity"].map { Array($0.utf8) }

    private static func withNullForNonFinite(_ text: [UInt8]) -> [UInt8] {
        var result: [UInt8] = []
        var copied = 0
        var at = 0
        while at < text.count {
            let byte = text[at]
            if byte == .quote {
                at = text.endOfJSONString(at: at)
            } else if byte.isLetter || byte == .minus,
                let word = nonFiniteNumbers.first(where: { text[at...].starts(with: $0) })
            {
                result += text[copied..<at]
                result += "null".utf8
                at += word.count
                copied = at
            } else {
                at += 1
            }
        }
        return copied == 0 ? text : result + text[copied...]
    }
}

extension [UInt8] {
    /// The offset after the string whose opening quote is at `start`, or the end of the text if it is never closed.
    func endOfJSONString(at start: Int) -> Int {
        var at = start + 1
        while at < count, self[at] != .quote {
            at += self[at] == .backslash ? 2 : 1
        }
        return Swift.min(at + 1, count)
    }
}
