// A parsed query. The names are those of RFC 9535, and only well-typed expressions can be represented.
// What the standard lacks is only ever made for an `Expression`.

struct Query: Sendable {
    /// For a query from `$`, what tells it from the others in the path. Nil for one from `@`.
    let rootID: Int?
    let segments: [Segment]
    /// In an expression, its place in the list of paths that are watched for matching nothing.
    var slot: Int?

    var isSingular: Bool { segments.allSatisfy(\.isSingular) }
}

struct Segment: Sendable {
    let descends: Bool
    let selectors: [Selector]

    var isSingular: Bool { !descends && selectors.count == 1 && selectors[0].isSingular }
}

enum Selector: Sendable {
    /// A JSON string.
    case name(JSON)
    case index(Int)
    /// The relaxed form's `items.0`.
    case nameOrIndex(JSON, Int)
    case wildcard
    case slice(start: Int?, end: Int?, step: Int)
    case filter(Condition)

    var isSingular: Bool {
        switch self {
        case .name, .index, .nameOrIndex: true
        case .wildcard, .slice, .filter: false
        }
    }
}

indirect enum Condition: Sendable {
    case any([Condition])
    case all([Condition])
    case not(Condition)
    case exists(Query)
    case compare(Operand, Relation, Operand)
    /// `match` if `wholly`, else `search`.
    case matches(Operand, PatternSource, wholly: Bool)

    case constant(Bool)
    case mentions(Operand, [Phrase])
    case stale
}

/// In the order to try them: an operator comes before its own prefix.
enum Relation: String, CaseIterable {
    case equal = "=="
    case unequal = "!="
    case atMost = "<="
    case atLeast = ">="
    case less = "<"
    case greater = ">"
}

/// Gives one value, or nothing.
indirect enum Operand: Sendable {
    case literal(JSON)
    /// A singular query, or `value()` of any.
    case value(Query)
    case length(Operand)
    case count(Query)

    /// All that a query matches.
    case list(Query)
    case truth(Condition)
    /// Worked from left to right.
    case arithmetic(Operand, [(operation: Operation, operand: Operand)])
    case aggregate(Aggregate, [Operand])
    case absolute(Operand)
    case rounded(Operand, places: Operand)
    case number(in: Operand, decimalMark: Character?)
    case past(Recall)
}

enum Operation: String {
    case add = "+"
    case subtract = "-"
    case multiply = "*"
    case divide = "/"
}

enum PatternSource: Sendable {
    /// Nil if it is not a valid expression, and so matches nothing.
    case compiled(RegularExpression?)
    case computed(Operand)
}
