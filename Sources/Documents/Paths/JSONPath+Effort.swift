/// How the work of a query grows with its document.
package enum PathEffort: Comparable, Sendable {
    /// It follows one way down.
    case lookup
    /// It passes each value once at most.
    case scan
    /// It tests each value, or looks below each one.
    case search
    /// It may pass each value many times, so that even a small document can use up the allowance of work.
    case unbounded
}

extension JSONPath {
    package var effort: PathEffort { query.effort }
}

extension Query {
    var effort: PathEffort {
        if isSingular { return .lookup }
        var searches = 0
        for segment in segments {
            if segment.descends { searches += 1 }
            let spreading = segment.selectors.filter { !$0.isSingular }
            if spreading.count > 1 { return .unbounded }
            guard case .filter(let condition) = spreading.first else { continue }
            guard condition.isCheap else { return .unbounded }
            searches += 1
        }
        return searches == 0 ? .scan : searches == 1 ? .search : .unbounded
    }

    /// Whether a filter that runs it for each item passes only that item's values, and each once.
    fileprivate var isCheap: Bool { rootID == nil && effort <= .scan }
}

extension Condition {
    var isCheap: Bool {
        switch self {
        case .any(let parts), .all(let parts): parts.allSatisfy(\.isCheap)
        case .not(let inner): inner.isCheap
        case .exists(let query): query.isCheap
        case .compare(let left, _, let right): left.isCheap && right.isCheap
        case .constant, .stale: true
        case .matches, .mentions: false
        }
    }
}

extension Operand {
    fileprivate var isCheap: Bool {
        switch self {
        case .literal: true
        case .value(let query), .count(let query), .list(let query): query.isCheap
        case .length(let inner), .absolute(let inner): inner.isCheap
        case .truth(let condition): condition.isCheap
        case .arithmetic, .aggregate, .rounded, .number, .past: false
        }
    }
}
