import Timekeeping

/// A JSONPath filter expression, with arithmetic and more functions: `rates.USD > max(past(rates.USD, '30d'))`.
///
/// It is pure and exact, and its work is bounded as a query's is. What lacks a value gives nothing.
package struct Expression: Sendable {
    /// What an expression is for, which decides what it may hold.
    package enum Role: Sendable {
        /// A test of each item of a list, which is `@`.
        case itemTest
        /// A value of any type.
        case value
        /// A test of a feed's data and health.
        case alert
    }

    /// What it can know beside the data.
    package struct Context: Sendable {
        package var past: Past
        package var now: Timestamp
        package var isStale = false
        /// Whether the data is made from XML, where an element is a list only while it repeats.
        var readsElements: Bool { past.readsElements }

        package init(past: Past = Past(), now: Timestamp = Timestamp(milliseconds: 0)) {
            self.past = past
            self.now = now
        }
    }

    package struct Outcome<Value> {
        package let value: Value
        /// Why it may not mean what its author meant, such as a path that matches nothing.
        package let warnings: [String]
    }

    /// What the parser finds that it depends on.
    struct Needs: Sendable {
        let role: Role
        /// Each path as it was written. A query's `slot` is its place here.
        var paths: [String] = []
        var rootMembers: Set<String> = []
        var recalls: [Recall] = []
        var staleness = false
        var effort = PathEffort.lookup
    }

    /// As it was written.
    package let text: String
    private let operand: Operand
    private let needs: Needs

    package init(_ text: String, for role: Role) throws(JSONPathError) {
        var parser = PathParser(text, isRelaxed: true)
        parser.needs = Needs(role: role)
        parser.hasItem = role == .itemTest
        self.text = text
        operand = try parser.wholeExpression(isTest: role != .value)
        needs = parser.needs ?? Needs(role: role)
    }

    /// Each use of `past`.
    package var recalls: [Recall] { needs.recalls }

    package var usesStaleness: Bool { needs.staleness }

    /// The members of the data that its paths start with.
    package var rootMembers: Set<String> { needs.rootMembers }

    package var effort: PathEffort {
        guard needs.role == .itemTest, case .truth(let condition) = operand else { return needs.effort }
        return condition.isCheap ? .search : .unbounded
    }

    /// Its value for `data`, or nil for nothing. That of a test is `true` or `false`.
    package func value(in data: JSON, context: Context = Context()) throws(DocumentError) -> Outcome<JSON?> {
        var evaluator = evaluator(for: data, context: context)
        let value = try evaluator.value(of: operand, for: data)
        return Outcome(value: value, warnings: evaluator.run?.warnings(about: needs.paths) ?? [])
    }

    /// The items of `list` for which it is true. `data` is the document that the list is in.
    package func items(of list: JSON, in data: JSON, context: Context = Context()) throws(DocumentError) -> Outcome<
        [JSON]
    > {
        guard case .truth(let condition) = operand else { return Outcome(value: [], warnings: []) }
        var evaluator = evaluator(for: data, context: context)
        var kept: [JSON] = []
        for item in list.eachElement {
            try evaluator.spend(passing: item)
            if try evaluator.holds(condition, for: item) == true { kept.append(item) }
        }
        return Outcome(value: kept, warnings: evaluator.run?.warnings(about: needs.paths, item: list[0]) ?? [])
    }

    private func evaluator(for data: JSON, context: Context) -> PathEvaluator {
        var evaluator = PathEvaluator(root: data)
        evaluator.run = ExpressionRun(pathCount: needs.paths.count, context: context)
        return evaluator
    }
}
