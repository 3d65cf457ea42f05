extension PathParser {
    /// A part of a filter, before it is known whether it will be compared, tested or passed to a function.
    private enum Term {
        case operand(Operand)
        case query(Query)
        case condition(Condition)
    }

    mutating func condition() throws(JSONPathError) -> Condition {
        try enterNesting()
        defer { leaveNesting() }
        var alternatives: [Condition] = []
        repeat {
            var requirements: [Condition] = []
            repeat { requirements.append(try basicCondition()) } while acceptAfterSpace("&&")
            alternatives.append(requirements.count == 1 ? requirements[0] : .all(requirements))
        } while accept("||")
        return alternatives.count == 1 ? alternatives[0] : .any(alternatives)
    }

    private mutating func basicCondition() throws(JSONPathError) -> Condition {
        let isNegated = acceptAfterSpace("!")
        let condition = try acceptAfterSpace("(") ? parenthesized() : testOrComparison(allowsComparison: !isNegated)
        return isNegated ? .not(condition) : condition
    }

    private mutating func parenthesized() throws(JSONPathError) -> Condition {
        let inner = try condition()
        guard accept(")") else { throw expected("\")\"") }
        return inner
    }

    private mutating func testOrComparison(allowsComparison: Bool) throws(JSONPathError) -> Condition {
        let start = offset
        let left = try term()
        if let relation = Relation.allCases.first(where: { acceptAfterSpace($0.rawValue) }) {
            guard allowsComparison else { throw mistake("a comparison after \"!\" needs parentheses", at: start) }
            return .compare(try operand(left, at: start), relation, try operand())
        }
        if next == .equals { throw mistake("equality is written \"==\"") }
        switch left {
        case .query(let query): return .exists(query)
        case .condition(let condition): return condition
        case .operand: throw mistake("this value must be compared with something", at: start)
        }
    }

    private mutating func operand() throws(JSONPathError) -> Operand {
        skipSpace()
        let start = offset
        let term = try term()
        return try operand(term, at: start)
    }

    private func operand(_ term: Term, at start: Int) throws(JSONPathError) -> Operand {
        switch term {
        case .operand(let operand): return operand
        case .query(let query) where query.isSingular: return .value(query)
        case .query: throw mistake("one value is needed here, but this path may match several", at: start)
        case .condition: throw mistake("match() and search() are tests, and give no value", at: start)
        }
    }

    private mutating func term() throws(JSONPathError) -> Term {
        if let query = try query() { return .query(query) }
        if let string = try string() { return .operand(.literal(string)) }
        let start = offset
        if next == .minus || next?.isDigit == true {
            let spelling = take { $0.isDigit || "+-.eE".utf8.contains($0) }
            do {
                return .operand(.literal(try JSON(parsing: Array(spelling))))
            } catch {
                throw mistake(error.kind == .limit ? error.message : "the number is misspelled", at: start)
            }
        }
        let word = String(utf8: take { $0.isLetter || $0.isDigit || $0 == UInt8(ascii: "_") })
        switch word {
        case "": throw expected("a path from \"@\" or \"$\", a value or a function")
        case "true", "false": return .operand(.literal(JSON(word == "true")))
        case "null": return .operand(.literal(.null))
        default:
            if accept("(") { return try call(of: word, at: start) }
            throw mistake("write @.\(word) for a member, or '\(word)' for a string", at: start)
        }
    }

    private mutating func query() throws(JSONPathError) -> Query? {
        let start = offset
        if accept("$") { return Query(rootID: start, segments: try segments()) }
        return accept("@") ? Query(rootID: nil, segments: try segments()) : nil
    }

    private mutating func call(of function: String, at start: Int) throws(JSONPathError) -> Term {
        try enterNesting()
        defer { leaveNesting() }
        let result: Term
        switch function {
        case "length":
            result = .operand(.length(try operand()))
        case "count", "value":
            skipSpace()
            guard let query = try query() else { throw expected("a path from \"@\" or \"$\"") }
            result = .operand(function == "count" ? .count(query) : .value(query))
        case "match", "search":
            let subject = try operand()
            guard acceptAfterSpace(",") else { throw expected("\",\" and a pattern") }
            result = .condition(.matches(subject, try pattern(), wholly: function == "match"))
        default:
            throw mistake("unknown function \(function)(); there are length, count, value, match and search", at: start)
        }
        guard acceptAfterSpace(")") else { throw expected("\")\"") }
        return result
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
