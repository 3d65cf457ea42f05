import Timekeeping

// The functions of an expression. Each is read from after its opening parenthesis up to its closing one.
extension PathParser {
    private static let functions =
        Aggregate.allCases.map(\.rawValue) + [
            "abs", "round", "number", "length", "value", "match", "search", "mentions", "past", "stale",
        ]

    mutating func expressionCall(of function: String, at start: Int) throws(JSONPathError) -> Term {
        if let aggregate = Aggregate(rawValue: function) { return try call(of: aggregate) }
        switch function {
        case "abs":
            return .operand(.absolute(try numericArgument()))
        case "round":
            let number = try numericArgument()
            let places = try acceptAfterSpace(",") ? numericArgument() : .literal(0)
            return .operand(.rounded(number, places: places))
        case "number":
            return .operand(.number(in: try operand(), decimalMark: try decimalMark()))
        case "length":
            return .operand(.length(try listArgument()))
        case "value":
            return .operand(.value(try path()))
        case "match", "search":
            raiseEffort(to: .unbounded)
            return try match(wholly: function == "match")
        case "mentions":
            raiseEffort(to: .unbounded)
            return .condition(.mentions(try listArgument(), try phrases()))
        case "past":
            return try past(at: start)
        case "stale":
            guard needs?.role == .alert else { throw mistake("stale() is only for alerts", at: start) }
            needs?.staleness = true
            return .condition(.stale)
        default:
            let suggestion = function.nearest(in: Self.functions).map { "did you mean \($0)()?" }
            let advice = suggestion ?? "there are \(Self.functions.joined(separator: ", "))"
            throw mistake("unknown function \(function.prefix(40))(); \(advice)", at: start)
        }
    }

    private mutating func numericArgument() throws(JSONPathError) -> Operand {
        skipSpace()
        let start = offset
        let term = try sum()
        return try numeric(term, at: start)
    }

    private mutating func listArgument() throws(JSONPathError) -> Operand {
        let argument = Self.valueOrList(try sum())
        // A path to one place may lead to a list of any length.
        if case .value = argument { raiseEffort(to: .scan) }
        return argument
    }

    private mutating func call(of aggregate: Aggregate) throws(JSONPathError) -> Term {
        var arguments: [Operand] = []
        repeat { arguments.append(try listArgument()) } while acceptAfterSpace(",")
        return .operand(.aggregate(aggregate, arguments))
    }

    private mutating func decimalMark() throws(JSONPathError) -> Character? {
        guard acceptAfterSpace(",") else { return nil }
        skipSpace()
        let start = offset
        guard let mark = try string()?.string, mark == "," || mark == "." else {
            throw mistake("the decimal mark is ',' or '.'", at: start)
        }
        return mark.first
    }

    private mutating func phrases() throws(JSONPathError) -> [Phrase] {
        var phrases: [Phrase] = []
        while acceptAfterSpace(",") {
            skipSpace()
            let start = offset
            guard let words = try string()?.string else { throw expected("a word in quotes") }
            guard let phrase = Phrase(words) else { throw mistake("the word is empty", at: start) }
            phrases.append(phrase)
        }
        guard !phrases.isEmpty else { throw expected("\",\" and a word in quotes") }
        return phrases
    }

    private mutating func past(at start: Int) throws(JSONPathError) -> Term {
        guard needs?.role != .itemTest else { throw mistake("past() is only for values and alerts", at: start) }
        guard !hasItem else { throw mistake("past() cannot stand in a filter; put it in `values` first", at: start) }
        skipSpace()
        let pathStart = offset
        let query = try path()
        let written = String(utf8: text[pathStart..<offset])
        let pathCount = needs?.paths.count ?? 0
        guard acceptAfterSpace(",") else { throw expected("\",\" and a time such as '30d'") }
        skipSpace()
        let spanStart = offset
        guard let spelling = try string()?.string else { throw expected("a time in quotes, such as '30d'") }
        let span: Duration
        do {
            span = try Duration(parsing: spelling)
        } catch {
            throw mistake(error.message, at: spanStart)
        }
        guard span > .zero else { throw mistake("the time must be more than 0", at: spanStart) }
        let recall = Recall(path: written, span: span, query: query, pathCount: pathCount)
        needs?.recalls.append(recall)
        return .operand(.past(recall))
    }
}
