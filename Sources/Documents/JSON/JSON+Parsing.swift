import CJSONIndex

extension JSON {
    /// Reads a document, whose encoding is told by a byte-order mark, else by `charset`, else is UTF-8.
    ///
    /// Of members with one name the last is kept, and half a surrogate pair becomes U+FFFD.
    /// - Throws: `.malformed`, or `.limit` past 256 levels, 1,000 digits or an exponent of ±10,000.
    public init(parsing bytes: [UInt8], charset: String? = nil) throws(DocumentError) {
        try self.init(parsing: bytes, in: TextEncoding(of: bytes, label: charset))
    }

    init(parsing bytes: [UInt8], in encoding: TextEncoding) throws(DocumentError) {
        // The parser checks UTF-8 as it goes, which saves a pass over the text.
        let text = encoding.needsNoDecoding ? bytes : try encoding.decodeWhole(bytes)
        try self.init(parsing: text, depthLimit: Limits.depth)
    }

    /// Reads a document from a string.
    public init(parsing text: String) throws(DocumentError) {
        try self.init(parsing: Array(text.utf8))
    }

    /// Reads the daemon's own UTF-8 output, in which a feed's data lies deeper than it did in the reply.
    /// Events from earlier releases may also hold computed numbers that are longer than a reply's can be.
    package init(parsingEnvelope bytes: [UInt8]) throws(DocumentError) {
        let longest = 5 * Limits.exponent
        try self.init(parsing: bytes, limits: JSONLimits(depth: 3 * Limits.depth, digits: longest, exponent: longest))
    }

    init(parsing text: [UInt8], depthLimit: Int) throws(DocumentError) {
        let limits = JSONLimits(depth: depthLimit, digits: Limits.digits, exponent: Limits.exponent)
        try self.init(parsing: text, limits: limits)
    }

    private init(parsing text: [UInt8], limits: JSONLimits) throws(DocumentError) {
        let result = json_canonicalize(text, text.count, limits)
        defer { json_release() }
        guard result.status == .valid else { throw DocumentError(result, in: text, depthLimit: limits.depth) }
        self.init(trusted: Array(Bytes(start: result.text, count: result.length)))
    }
}

extension DocumentError {
    fileprivate init(_ result: JSONResult, in text: [UInt8], depthLimit: Int) {
        func malformed(_ cause: String) -> DocumentError {
            if let mistaken = DocumentError(mistaking: text, for: "JSON") { return mistaken }
            guard result.fault >= 0 else { return DocumentError(.malformed, "invalid JSON: \(cause)") }
            let before = text.prefix(result.fault)
            let line = before.count { $0 == .newline } + 1
            let column = before.reversed().prefix { $0 != .newline }.count { !UTF8.isContinuation($0) } + 1
            return DocumentError(.malformed, "invalid JSON near line \(line), column \(column): \(cause)")
        }
        self =
            switch result.status {
            case .tooDeep: .tooDeep(limit: depthLimit)
            case .tooManyDigits: DocumentError(.limit, "a number has more than \(Limits.digits) digits")
            case .exponentTooLarge: DocumentError(.limit, "a number has an exponent past ±\(Limits.exponent)")
            case .tooLarge: DocumentError(.limit, "the document is too large to hold")
            case .cutOff: text.isEmpty ? .empty : DocumentError(.malformed, "the JSON is cut off before its end")
            case .badUTF8: DocumentError(mistaking: text, for: "JSON") ?? .notUTF8
            case .badNumber: malformed("a number is misspelled")
            case .badEscape: malformed("a string has an unknown escape")
            case .rawControl: malformed("a string has an unescaped line break or control character")
            case .trailingText: malformed("more text follows the end of the value")
            case .badSyntax, .valid: malformed("a value, comma, colon or quote is missing or out of place")
            }
    }

    /// Says what a text is, if it is plainly not in the expected format: servers send error pages for anything.
    init?(mistaking text: [UInt8], for expected: String) {
        let opening = text.drop(while: \.isSpace).prefix(200).map(\.lowercased)
        guard let first = opening.first else {
            self = .empty
            return
        }
        func has(_ tag: String) -> Bool { opening.firstOffset(of: tag) != nil }
        let isHTML = ["<!doctype html", "<html", "<head", "<body"].contains(where: has) && !has("<opml")
        let found: String
        if first == .lessThan {
            found = isHTML ? "an HTML page" : "XML"
        } else if first == .openBrace || first == .openBracket {
            found = "JSON"
        } else if opening.starts(with: [0x1F, 0x8B]) {
            found = "gzip data"
        } else if opening.contains(0) {
            found = "binary data"
        } else if first.isLetter {
            found = "plain text"
        } else {
            return nil
        }
        guard found != expected else { return nil }
        self.init(.malformed, "expected \(expected), but the document looks like \(found)")
    }
}
