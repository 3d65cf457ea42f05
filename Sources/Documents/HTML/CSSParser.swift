/// Reads the selectors of CSS that can be judged from a page's text alone, and refuses the others by name.
struct CSSParser {
    typealias Mistake = CSSSelector.Mistake
    private typealias Chain = CSSSelector.Chain
    private typealias Test = CSSSelector.Test

    private static let maxLength = 4096
    private static let maxSteps = 64
    private static let maxNesting = 4

    private let scalars: [Unicode.Scalar]
    private var at = 0
    private var nesting = 0

    init(_ text: String) { scalars = Array(text.unicodeScalars) }

    mutating func parse() throws(Mistake) -> (chains: [CSSSelector.Chain], attribute: String?) {
        guard scalars.count <= Self.maxLength else {
            throw mistake("a selector holds \(Self.maxLength) characters at most")
        }
        skipSpace()
        if next == "/" { throw mistake("this looks like XPath, and CSS is needed") }
        let chains = next == "@" ? [[.init(relation: .descendant, tests: [.scope])]] : try list(relativeTo: .scope)
        var attribute: String?
        if take("@") {
            attribute = try attributeName()
            skipSpace()
        }
        if let next { throw mistake("\(JSON(String(next))) is out of place") }
        return (chains, attribute)
    }

    // MARK: Chains

    /// A chain that begins with a combinator starts from `origin`, and in `:has()` every chain does.
    private mutating func list(relativeTo origin: Test?) throws(Mistake) -> [Chain] {
        var chains: [Chain] = []
        repeat { chains.append(try chain(relativeTo: origin)) } while take(",")
        return chains
    }

    private mutating func chain(relativeTo origin: Test?) throws(Mistake) -> Chain {
        skipSpace()
        var steps: Chain = []
        var relation = CSSSelector.Relation.descendant
        if let origin {
            let written = combinator()
            if case .scope = origin, written == .next || written == .later {
                throw mistake("a selector looks only inside its element, so it cannot begin with + or ~")
            }
            let isInHas = if case .anchor = origin { true } else { false }
            if isInHas || written != nil { steps = [.init(relation: .descendant, tests: [origin])] }
            relation = written ?? .descendant
        }
        while true {
            steps.append(.init(relation: relation, tests: try compound()))
            guard steps.count <= Self.maxSteps else { throw mistake("a selector has \(Self.maxSteps) steps at most") }
            let hasSpace = skipSpace()
            if let written = combinator() {
                relation = written
            } else if hasSpace, let next, !",)@".unicodeScalars.contains(next) {
                relation = .descendant
            } else {
                return steps
            }
        }
    }

    private mutating func combinator() -> CSSSelector.Relation? {
        let relations: [Unicode.Scalar: CSSSelector.Relation] = [">": .child, "+": .next, "~": .later]
        guard let relation = next.flatMap({ relations[$0] }) else { return nil }
        at += 1
        skipSpace()
        return relation
    }

    private mutating func compound() throws(Mistake) -> [Test] {
        let start = at
        var tests: [Test] = []
        if !take("*"), startsName { tests.append(.name(try name().lowercased())) }
        while true {
            if take("#") {
                tests.append(.attribute("id", .init(kind: .equal, value: Array(try name().utf8))))
            } else if take(".") {
                tests.append(.attribute("class", .init(kind: .word, value: Array(try name().utf8))))
            } else if take("[") {
                tests.append(try attributeTest())
            } else if take(":") {
                tests += try pseudoClass()
            } else {
                guard at > start else { throw mistake("expected a tag, .class, #id or [attribute]") }
                return tests
            }
        }
    }

    // MARK: Tests

    private mutating func attributeTest() throws(Mistake) -> Test {
        let kinds: [Unicode.Scalar: CSSSelector.Comparison.Kind] = [
            "~": .word, "|": .language, "^": .prefix, "$": .suffix, "*": .part,
        ]
        skipSpace()
        let attribute = try attributeName()
        skipSpace()
        if take("]") { return .attribute(attribute, nil) }
        let kind = next.flatMap { kinds[$0] }
        if kind != nil { at += 1 }
        try expect("=")
        var comparison = CSSSelector.Comparison(kind: kind ?? .equal, value: Array(try value().utf8))
        if take("i") || take("I") {
            comparison = .init(kind: comparison.kind, value: comparison.value.map(\.lowercased), ignoresCase: true)
        } else {
            _ = take("s")
        }
        try expect("]")
        return .attribute(attribute, comparison)
    }

    private mutating func pseudoClass() throws(Mistake) -> [Test] {
        if next == ":" { throw mistake("pseudo-elements are not supported; for an attribute, end with @NAME") }
        let start = at
        let name = try name().lowercased()
        let ofType = name.hasSuffix("-of-type")
        func first(fromEnd: Bool) -> Test { .place(step: 0, offset: 1, fromEnd: fromEnd, ofType: ofType) }
        switch name {
        case "first-child", "first-of-type": return [first(fromEnd: false)]
        case "last-child", "last-of-type": return [first(fromEnd: true)]
        case "only-child", "only-of-type": return [first(fromEnd: false), first(fromEnd: true)]
        case "nth-child", "nth-of-type", "nth-last-child", "nth-last-of-type":
            let (step, offset) = try formula()
            return [.place(step: step, offset: offset, fromEnd: name.hasPrefix("nth-last"), ofType: ofType)]
        case "is", "where": return [.any(try innerList(relativeTo: nil))]
        case "not": return [.not(try innerList(relativeTo: nil))]
        case "has": return [.has(try innerList(relativeTo: .anchor))]
        case "contains":
            try expect("(")
            let text = try value()
            try expect(")")
            return [.contains(text)]
        case "empty": return [.empty]
        case "root": return [.root]
        case "scope": return [.scope]
        default:
            at = start - 1
            throw mistake(
                ":\(name.prefix(40).description.printable) is not supported; a colon in a class's name is written \\:")
        }
    }

    private mutating func innerList(relativeTo origin: Test?) throws(Mistake) -> [Chain] {
        try expect("(")
        nesting += 1
        guard nesting <= Self.maxNesting else {
            throw mistake("selectors may be nested \(Self.maxNesting) deep at most")
        }
        let chains = try list(relativeTo: origin)
        nesting -= 1
        try expect(")")
        return chains
    }

    /// `(3)`, `(odd)`, `(2n+1)` or `(-n+3)`.
    private mutating func formula() throws(Mistake) -> (step: Int, offset: Int) {
        try expect("(")
        let written = scalars[at...].prefix { $0 != ")" }
        let text = String(String.UnicodeScalarView(written.filter { !$0.properties.isWhitespace })).lowercased()
        let parts = (["odd": "2n+1", "even": "2n"][text] ?? text).split(
            separator: "n", omittingEmptySubsequences: false)
        func number(_ part: Substring) -> Int? { Int32(part).map(Int.init) }
        var found: (step: Int, offset: Int)?
        if parts.count == 1, let offset = number(parts[0]) {
            found = (0, offset)
        } else if parts.count == 2, let step = ["": 1, "+": 1, "-": -1][parts[0]] ?? number(parts[0]),
            parts[1].first?.isNumber != true, let offset = parts[1].isEmpty ? 0 : number(parts[1])
        {
            found = (step, offset)
        }
        guard let found else { throw mistake("expected a number, odd, even, or a form such as 2n+1") }
        at += written.count
        try expect(")")
        return found
    }

    // MARK: Words

    private var next: Unicode.Scalar? { at < scalars.count ? scalars[at] : nil }

    private var startsName: Bool {
        guard let next else { return false }
        let isPlain = next.isASCII && (UInt8(next.value).isLetter || UInt8(next.value).isDigit)
        return isPlain || "-_\\".unicodeScalars.contains(next) || (!next.isASCII && !next.properties.isWhitespace)
    }

    private mutating func name() throws(Mistake) -> String {
        guard startsName else { throw mistake("expected a name") }
        var name = String.UnicodeScalarView()
        while startsName { name.append(try character()) }
        return String(name)
    }

    /// One such as `xlink:href` needs no backslash here.
    private mutating func attributeName() throws(Mistake) -> String {
        var parts = [try name()]
        while take(":") { parts.append(try name()) }
        return parts.joined(separator: ":").lowercased()
    }

    /// A name, or a text in quotes, and the space around it.
    private mutating func value() throws(Mistake) -> String {
        skipSpace()
        defer { skipSpace() }
        guard let quote = next, quote == "\"" || quote == "'" else {
            guard startsName else { throw mistake("expected a value in quotes") }
            return try name()
        }
        at += 1
        var text = String.UnicodeScalarView()
        while !take(quote) { text.append(try character()) }
        return String(text)
    }

    /// The next character, or what the escape there stands for.
    private mutating func character() throws(Mistake) -> Unicode.Scalar {
        let isEscaped = take("\\")
        guard let first = next else { throw mistake("it ends too soon") }
        let digits = scalars[at...].prefix(6).prefix(while: \.properties.isASCIIHexDigit)
        guard isEscaped, let value = UInt32(String(String.UnicodeScalarView(digits)), radix: 16) else {
            at += 1
            return first
        }
        at += digits.count
        _ = take(" ")
        return Unicode.Scalar(value) ?? "\u{FFFD}"
    }

    private mutating func take(_ scalar: Unicode.Scalar) -> Bool {
        guard next == scalar else { return false }
        at += 1
        return true
    }

    private mutating func expect(_ scalar: Unicode.Scalar) throws(Mistake) {
        if scalar != "(" { skipSpace() }
        guard take(scalar) else { throw mistake("expected \"\(scalar)\"") }
    }

    @discardableResult
    private mutating func skipSpace() -> Bool {
        let start = at
        while let next, next.isASCII, UInt8(next.value).isSpace { at += 1 }
        return at > start
    }

    private func mistake(_ cause: String) -> Mistake { Mistake(description: "at character \(at + 1): \(cause)") }
}
