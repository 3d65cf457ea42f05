/// Reads a JSONPath query by recursive descent. Filters are in PathParser+Filters.swift, and what expressions add to
/// them is in the folder Expressions.
struct PathParser {
    private static let maxNesting = 32

    let isRelaxed: Bool
    let text: [UInt8]
    var offset = 0
    /// Set while reading an expression, and nil for a path.
    var needs: Expression.Needs?
    /// Whether `@` means anything here.
    var hasItem = false
    private var nesting = 0

    init(_ text: String, isRelaxed: Bool) {
        self.text = Array(text.utf8)
        self.isRelaxed = isRelaxed
    }

    var isExpression: Bool { needs != nil }

    mutating func wholeQuery() throws(JSONPathError) -> Query {
        if isRelaxed { skipSpace() }
        guard next != nil else { throw mistake("the path is empty") }
        let segments = try isRelaxed ? relaxedOpening() : strictOpening()
        let query = Query(rootID: 0, segments: try segments + self.segments())
        if isRelaxed { skipSpace() }
        guard next == nil else {
            throw expected("\".\" or \"[\"", hint: "a name with other characters is written like ['a b']")
        }
        return query
    }

    private mutating func strictOpening() throws(JSONPathError) -> [Segment] {
        guard accept("$") else { throw expected("\"$\"") }
        return []
    }

    mutating func relaxedOpening() throws(JSONPathError) -> [Segment] {
        let start = offset
        if accept("$") || accept("."), text[offset...].allSatisfy(\.isSpace) { return [] }
        offset = start
        // `$schema` is a name, and `$.a` is not.
        if accept("$"), next.map(isNameByte) != true { return [] }
        offset = start
        if next == .point || next == .openBracket { return [] }
        if next == .slash { throw mistake("this looks like a JSON Pointer; write a.b[0] for /a/b/0") }
        return [Segment(descends: false, selectors: [try shorthand()])]
    }

    mutating func segments() throws(JSONPathError) -> [Segment] {
        var segments: [Segment] = []
        while true {
            let end = offset
            skipSpace()
            let descends = accept("..")
            let hasDot = !descends && accept(".")
            if (!hasDot || isRelaxed) && accept("[") {
                segments.append(Segment(descends: descends, selectors: try bracketedSelectors()))
            } else if descends || hasDot {
                segments.append(Segment(descends: descends, selectors: [try shorthand()]))
            } else {
                offset = end
                return segments
            }
        }
    }

    func isNameByte(_ byte: UInt8) -> Bool {
        byte.isLetter || byte.isDigit || byte >= 0x80 || (isRelaxed ? "_-:@#$" : "_").utf8.contains(byte)
    }

    private mutating func shorthand() throws(JSONPathError) -> Selector {
        if accept("*") { return .wildcard }
        let name = text[offset...].prefix(while: isNameByte)
        guard let first = name.first, isRelaxed || !first.isDigit else { throw expected("a name or \"*\"") }
        let string = String(utf8: name)
        if isExpression { try refuseSigns(in: string) }
        offset += name.count
        if first.isDigit, let index = Int32(string) { return .nameOrIndex(JSON(string), Int(index)) }
        return .name(JSON(string))
    }

    private mutating func bracketedSelectors() throws(JSONPathError) -> [Selector] {
        var selectors: [Selector] = []
        repeat {
            skipSpace()
            selectors.append(try selector())
        } while acceptAfterSpace(",")
        guard accept("]") else { throw expected("\"]\"") }
        return selectors
    }

    private mutating func selector() throws(JSONPathError) -> Selector {
        if let name = try string() { return .name(name) }
        if accept("*") { return .wildcard }
        if accept("?") { return .filter(try filter()) }
        let start = try integer()
        guard acceptAfterSpace(":") else {
            guard let start else { throw expected("a quoted name, an index, a slice, \"*\" or a \"?\" filter") }
            return .index(start)
        }
        let end = try integer()
        return .slice(start: start, end: end, step: try acceptAfterSpace(":") ? integer() ?? 1 : 1)
    }

    private mutating func integer() throws(JSONPathError) -> Int? {
        skipSpace()
        let start = offset
        _ = accept("-")
        take(while: \.isDigit)
        guard offset > start else { return nil }
        let spelling = String(utf8: text[start..<offset])
        guard let value = Int(spelling), String(value) == spelling, value.magnitude < 1 << 53 else {
            throw mistake("an index is a whole number below 2^53, with no leading zero", at: start)
        }
        return value
    }

    /// A quoted string, if one is next.
    mutating func string() throws(JSONPathError) -> JSON? {
        guard let quote = next, quote == .quote || quote == .apostrophe else { return nil }
        let start = offset
        var contents: [UInt8] = []
        offset += 1
        while let byte = next {
            guard byte >= .space else { throw mistake("a control character must be escaped") }
            offset += 1
            if byte == quote { return JSON(String(utf8: contents)) }
            if byte == .backslash { contents += try escape(in: quote).utf8 } else { contents.append(byte) }
        }
        throw mistake("the quote is never closed", at: start)
    }

    private mutating func escape(in quote: UInt8) throws(JSONPathError) -> Unicode.Scalar {
        let start = offset - 1
        let escapes = zip([quote] + "/\\bfnrt".utf8, [quote] + "/\\\u{8}\u{C}\n\r\t".utf8)
        if let (_, byte) = escapes.first(where: { [next] in $0.0 == next }) {
            offset += 1
            return Unicode.Scalar(byte)
        }
        guard accept("u"), var value = codeUnit() else {
            throw mistake("unknown escape; a backslash itself is written twice", at: start)
        }
        if (0xD800..<0xDC00).contains(value), accept("\\u"), let low = codeUnit(), (0xDC00..<0xE000).contains(low) {
            value = 0x10000 + (value & 0x3FF) << 10 + low & 0x3FF
        }
        guard let scalar = Unicode.Scalar(value) else { throw mistake("half of a surrogate pair", at: start) }
        return scalar
    }

    private mutating func codeUnit() -> UInt32? {
        let digits = text[offset...].prefix(4).compactMap(\.hexValue)
        guard digits.count == 4 else { return nil }
        offset += 4
        return digits.reduce(0) { $0 * 16 + $1 }
    }

    // MARK: Scanning

    var next: UInt8? { offset < text.count ? text[offset] : nil }

    mutating func accept(_ token: String) -> Bool {
        guard text[offset...].starts(with: token.utf8) else { return false }
        offset += token.utf8.count
        return true
    }

    mutating func acceptAfterSpace(_ token: String) -> Bool {
        skipSpace()
        return accept(token)
    }

    mutating func skipSpace() { take(while: \.isSpace) }

    @discardableResult
    mutating func take(while isWanted: (UInt8) -> Bool) -> ArraySlice<UInt8> {
        let taken = text[offset...].prefix(while: isWanted)
        offset += taken.count
        return taken
    }

    mutating func enterNesting() throws(JSONPathError) {
        nesting += 1
        guard nesting <= Self.maxNesting else { throw mistake("nested more than \(Self.maxNesting) levels deep") }
    }

    mutating func leaveNesting() { nesting -= 1 }

    func mistake(_ cause: String, at start: Int? = nil) -> JSONPathError {
        JSONPathError(position: text.prefix(start ?? offset).count { !UTF8.isContinuation($0) } + 1, cause: cause)
    }

    func expected(_ what: String, hint: String? = nil) -> JSONPathError {
        guard let found = String(utf8: text[offset...].prefix(4)).unicodeScalars.first else {
            return mistake("expected \(what), but the \(isExpression ? "expression" : "path") ends")
        }
        if "‘’“”".unicodeScalars.contains(found) { return mistake("\(found) is a typographic quote; use ' or \"") }
        let cause = "expected \(what), but found \(JSON(String(found)).description.printable)"
        return mistake(hint.map { "\(cause) (\($0))" } ?? cause)
    }
}
