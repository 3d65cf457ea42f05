// What an expression has in the place of a filter's term: sums and products, of paths that need no `$`.
extension PathParser {
    mutating func wholeExpression(isTest: Bool) throws(JSONPathError) -> Operand {
        skipSpace()
        guard next != nil else { throw mistake("the expression is empty") }
        let start = offset
        let term = try alternatives()
        guard next == nil else { throw expected("an operator", hint: hintForLeftover) }
        return isTest ? .truth(try test(term, at: start)) : Self.valueOrList(term)
    }

    private var hintForLeftover: String? {
        var rest = self
        switch rest.word().lowercased() {
        case "and": return "write &&"
        case "or": return "write ||"
        default: break
        }
        if Relation.allCases.contains(where: { rest.accept($0.rawValue) }) { return "join two comparisons with &&" }
        return rest.accept("&") || rest.accept("|") ? "write && or ||" : nil
    }

    /// For a place where a list will do as well as one value.
    static func valueOrList(_ term: Term) -> Operand {
        switch term {
        case .operand(let operand): operand
        case .query(let query): query.isSingular ? .value(query) : .list(query)
        case .condition(let condition): .truth(condition)
        }
    }

    mutating func sum() throws(JSONPathError) -> Term {
        try series(joinedBy: [.add, .subtract]) { parser throws(JSONPathError) in
            try parser.series(joinedBy: [.multiply, .divide]) { parser throws(JSONPathError) in try parser.factor() }
        }
    }

    private mutating func series(
        joinedBy operations: [Operation], of part: (inout PathParser) throws(JSONPathError) -> Term
    ) throws(JSONPathError) -> Term {
        skipSpace()
        let start = offset
        let first = try part(&self)
        var steps: [(operation: Operation, operand: Operand)] = []
        while let operation = operations.first(where: { acceptAfterSpace($0.rawValue) }) {
            skipSpace()
            let partStart = offset
            let term = try part(&self)
            steps.append((operation, try numeric(term, at: partStart)))
        }
        return steps.isEmpty ? first : .operand(.arithmetic(try numeric(first, at: start), steps))
    }

    /// Refuses what could never be a number, since arithmetic on it would give nothing for ever.
    func numeric(_ term: Term, at start: Int) throws(JSONPathError) -> Operand {
        let operand = try operand(term, at: start)
        switch operand {
        case .truth: throw mistake("a number is needed here, but this is a test", at: start)
        case .literal(let value) where value.numeric == nil: throw mistake("a number is needed here", at: start)
        default: return operand
        }
    }

    private mutating func factor() throws(JSONPathError) -> Term {
        skipSpace()
        if accept("(") { return try parenthesized() }
        if accept("-") { return try negated() }
        if let string = try string() { return .operand(.literal(string)) }
        if next?.isDigit == true { return try unsignedNumber() }

        let start = offset
        let name = String(utf8: take(while: { [self] in isNameByte($0) }))
        if let constant = Self.constants[name] { return .operand(.literal(constant)) }
        if name == "not", next?.isSpace == true { throw mistake("\"not\" is written !", at: start) }
        if !name.isEmpty, acceptAfterSpace("(") { return try call(of: name, at: start) }
        offset = start
        return .query(try path())
    }

    private mutating func negated() throws(JSONPathError) -> Term {
        try enterNesting()
        defer { leaveNesting() }
        let start = offset
        let term = try factor()
        return .operand(.arithmetic(.literal(0), [(.subtract, try numeric(term, at: start))]))
    }

    private mutating func unsignedNumber() throws(JSONPathError) -> Term {
        let start = offset
        take { $0.isDigit || $0 == .point }
        let end = offset
        if accept("e") || accept("E") {
            _ = accept("+") || accept("-")
            if take(while: \.isDigit).isEmpty { offset = end }
        }
        guard word().isEmpty else {
            let word = String(utf8: text[start..<offset])
            throw mistake("write $.\(word) for a member, or '\(word)' for a string", at: start)
        }
        return try number(from: start)
    }

    /// A path from `@`, or from the root with or without `$`.
    mutating func path() throws(JSONPathError) -> Query {
        skipSpace()
        let start = offset
        guard let first = next,
            isNameByte(first) || "[*".utf8.contains(first) || text[offset...].starts(with: "..".utf8)
        else { throw expected("a path, a value or a function") }
        // `@id` is a name, as XML's attributes are, and `@.id` is not.
        let isFromItem = accept("@") && next.map(isNameByte) != true
        if !isFromItem { offset = start }
        if isFromItem && !hasItem {
            throw mistake("@ is the item in `keep` or in a filter; leave it out here", at: start)
        }

        let opening = try isFromItem ? [] : relaxedOpening()
        var query = Query(rootID: isFromItem ? nil : start, segments: try opening + segments())
        let written = String(utf8: text[start..<offset])
        query.slot = needs?.paths.count
        needs?.paths.append(written.trimmed.printable)
        if !isFromItem, let member = query.segments.first?.name { needs?.rootMembers.insert(member) }
        raiseEffort(to: query.effort)
        return query
    }

    mutating func raiseEffort(to effort: PathEffort) {
        if let least = needs?.effort, least < effort { needs?.effort = effort }
    }

    /// A bare name may hold any letter. A sign from beyond ASCII, such as ≤, was meant as something else.
    func refuseSigns(in name: String) throws(JSONPathError) {
        let scalars = name.unicodeScalars
        guard let index = scalars.firstIndex(where: { !$0.isASCII && !$0.isPartOfWord }) else { return }
        var parser = self
        parser.offset += name.utf8.distance(from: name.startIndex, to: index)
        throw parser.expected("a name", hint: "operators are written in ASCII, and such a name like ['a b']")
    }
}
