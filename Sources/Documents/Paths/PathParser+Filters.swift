extension PathParser {
    /// A part of a filter, before it is known whether it will be compared, tested or passed to a function.
    enum Term {
        case operand(Operand)
        case query(Query)
        case condition(Condition)
    }

    mutating func filter() throws(JSONPathError) -> Condition {
        let hadItem = hasItem
        hasItem = true
        defer { hasItem = hadItem }
        return try condition()
    }

    mutating func condition() throws(JSONPathError) -> Condition {
        skipSpace()
        let start = offset
        let term = try alternatives()
        return try test(term, at: start)
    }

    /// What `||` and `&&` join, or the one term if there are none.
    mutating func alternatives() throws(JSONPathError) -> Term {
        try enterNesting()
        defer { leaveNesting() }
        return try series(joinedBy: "||", into: Condition.any) { parser throws(JSONPathError) in
            try parser.series(joinedBy: "&&", into: Condition.all) { parser throws(JSONPathError) in
                try parser.basicCondition()
            }
        }
    }

    private mutating func series(
        joinedBy joint: String, into join: ([Condition]) -> Condition,
        of part: (inout PathParser) throws(JSONPathError) -> Term
    ) throws(JSONPathError) -> Term {
        var conditions: [Condition] = []
        while true {
            skipSpace()
            let start = offset
            let term = try part(&self)
            let continues = acceptAfterSpace(joint)
            if conditions.isEmpty && !continues { return term }
            conditions.append(try test(term, at: start))
            if !continues { return .condition(join(conditions)) }
        }
    }

    private mutating func basicCondition() throws(JSONPathError) -> Term {
        let isNegated = acceptAfterSpace("!")
        skipSpace()
        let start = offset
        // In an expression, parentheses may also hold arithmetic, so they are one more kind of term.
        let term = try !isExpression && accept("(") ? parenthesized() : comparison(isAllowed: !isNegated)
        guard isNegated else { return term }
        // To ask that something is absent is to expect that it matches nothing.
        if case .query(let query) = term {
            return .condition(.not(.exists(Query(rootID: query.rootID, segments: query.segments))))
        }
        return .condition(.not(try test(term, at: start)))
    }

    mutating func parenthesized() throws(JSONPathError) -> Term {
        let inner = try isExpression ? alternatives() : .condition(condition())
        guard accept(")") else { throw expected("\")\"") }
        return inner
    }

    private mutating func comparison(isAllowed: Bool) throws(JSONPathError) -> Term {
        let start = offset
        let left = try term()
        if let relation = Relation.allCases.first(where: { acceptAfterSpace($0.rawValue) }) {
            guard isAllowed else { throw mistake("a comparison after \"!\" needs parentheses", at: start) }
            return .condition(.compare(try operand(left, at: start), relation, try operand()))
        }
        if next == .equals { throw mistake("equality is written \"==\"") }
        return left
    }

    func test(_ term: Term, at start: Int) throws(JSONPathError) -> Condition {
        switch term {
        case .query(let query): return .exists(query)
        case .condition(let condition): return condition
        case .operand(.literal(let value)) where isExpression && value.kind == .bool: return .constant(value == true)
        case .operand: throw mistake("this value must be compared with something", at: start)
        }
    }

    mutating func operand() throws(JSONPathError) -> Operand {
        skipSpace()
        let start = offset
        let term = try term()
        return try operand(term, at: start)
    }

    func operand(_ term: Term, at start: Int) throws(JSONPathError) -> Operand {
        let several = "one value is needed here, but this path may match several"
        switch term {
        case .operand(.past):
            throw mistake("one value is needed here, but past() gives a list\(Self.listHint)", at: start)
        case .operand(let operand): return operand
        case .query(let query) where query.isSingular: return .value(query)
        case .query: throw mistake(isExpression ? several + Self.listHint : several, at: start)
        case .condition(let condition) where isExpression: return .truth(condition)
        case .condition: throw mistake("match() and search() are tests, and give no value", at: start)
        }
    }

    private static let listHint = "; put it in min(), max(), sum(), avg() or count()"

    private mutating func term() throws(JSONPathError) -> Term {
        if isExpression { return try sum() }
        if let query = try query() { return .query(query) }
        if let string = try string() { return .operand(.literal(string)) }
        let start = offset
        if next == .minus || next?.isDigit == true {
            take { $0.isDigit || "+-.eE".utf8.contains($0) }
            return try number(from: start)
        }
        let word = word()
        if word.isEmpty { throw expected("a path from \"@\" or \"$\", a value or a function") }
        if let constant = Self.constants[word] { return .operand(.literal(constant)) }
        if accept("(") { return try call(of: word, at: start) }
        throw mistake("write @.\(word) for a member, or '\(word)' for a string", at: start)
    }

    static let constants: [String: JSON] = ["true": true, "false": false, "null": .null]

    mutating func word() -> String {
        String(utf8: take { $0.isLetter || $0.isDigit || $0 == UInt8(ascii: "_") })
    }

    /// The number that has just been passed.
    func number(from start: Int) throws(JSONPathError) -> Term {
        do {
            return .operand(.literal(try JSON(parsing: Array(text[start..<offset]))))
        } catch {
            throw mistake(error.kind == .limit ? error.message : "the number is misspelled", at: start)
        }
    }

    private mutating func query() throws(JSONPathError) -> Query? {
        let start = offset
        if accept("$") { return Query(rootID: start, segments: try segments()) }
        return accept("@") ? Query(rootID: nil, segments: try segments()) : nil
    }

    mutating func call(of function: String, at start: Int) throws(JSONPathError) -> Term {
        try enterNesting()
        defer { leaveNesting() }
        let result = try isExpression ? expressionCall(of: function, at: start) : standardCall(of: function, at: start)
        guard acceptAfterSpace(")") else { throw expected("\")\"") }
        return result
    }

    private mutating func standardCall(of function: String, at start: Int) throws(JSONPathError) -> Term {
        switch function {
        case "length":
            return .operand(.length(try operand()))
        case "count", "value":
            skipSpace()
            guard let query = try query() else { throw expected("a path from \"@\" or \"$\"") }
            return .operand(function == "count" ? .count(query) : .value(query))
        case "match", "search":
            return try match(wholly: function == "match")
        default:
            throw mistake("unknown function \(function)(); there are length, count, value, match and search", at: start)
        }
    }

    mutating func match(wholly: Bool) throws(JSONPathError) -> Term {
        let subject = try operand()
        guard acceptAfterSpace(",") else { throw expected("\",\" and a pattern") }
        return .condition(.matches(subject, try pattern(), wholly: wholly))
    }

    private mutating func pattern() throws(JSONPathError) -> PatternSource {
        skipSpace()
        let start = offset
        let source = try operand()
        guard case .literal(let literal) = source else { return .computed(source) }
        let compiled: RegularExpression?
        do {
            compiled = try RegularExpression.compile(literal)
        } catch {
            throw mistake(error.message, at: start)
        }
        if compiled == nil, isRelaxed {
            throw mistake(
                "the pattern is not valid I-Regexp (RFC 9485), which has [0-9] for \\d and no (?...)", at: start)
        }
        return .compiled(compiled)
    }
}
