/// One evaluation of an expression: what it is given beside the data, and what it finds amiss.
struct ExpressionRun {
    private enum PathState {
        case untried
        case matched
        /// `parent` is the first value that lacked what `segment` asks for.
        case missed(segment: Segment, parent: JSON)
    }

    let context: Expression.Context
    private var paths: [PathState]
    private var unmatchedCount: Int
    /// The first thing, other than a path, that kept it from a value.
    private var doubt: String?

    init(pathCount: Int, context: Expression.Context) {
        self.context = context
        paths = Array(repeating: .untried, count: pathCount)
        unmatchedCount = pathCount
    }

    var hasUnmatchedPaths: Bool { unmatchedCount > 0 }

    mutating func noteMatch(ofPath slot: Int) {
        if case .matched = paths[slot] { return }
        paths[slot] = .matched
        unmatchedCount -= 1
    }

    /// A path has led to `parents`, and `segment` finds nothing in them.
    mutating func noteDeadEnd(ofPath slot: Int, at segment: Segment, in parents: [JSON]) {
        // A filter that lets nothing through is no sign of a mistake, and nor is an empty list.
        guard segment.selectors.allSatisfy(\.isSingular), let parent = parents.first(where: { !$0.isIdentical(to: []) })
        else { return }
        if case .untried = paths[slot] { paths[slot] = .missed(segment: segment, parent: parent) }
    }

    mutating func note(doubt: @autoclosure () -> String) {
        if self.doubt == nil { self.doubt = doubt() }
    }

    /// `texts` are the paths as they were written, and `item` is one that `@` stood for.
    func warnings(about texts: [String], item: JSON? = nil) -> [String] {
        var warnings: [String] = []
        for (text, state) in zip(texts, paths) {
            guard case .missed(let segment, let parent) = state else { continue }
            let warning = "the path \(text) matches nothing\(Self.hint(for: segment, in: parent, item: item))"
            if !warnings.contains(warning) { warnings.append(warning) }
        }
        if let doubt { warnings.append(doubt) }
        return warnings
    }

    private static func hint(for segment: Segment, in parent: JSON, item: JSON?) -> String {
        guard let name = segment.name else { return "" }
        if item?[name] != nil { return "; an item's member is written @.\(name)" }
        if let near = segment.nearMiss(in: parent) { return "; did you mean \"\(near.printable)\"?" }
        return name.contains("-") ? "; a minus needs spaces around it" : ""
    }
}
