/// Runs a query on one document, within an allowance of work.
struct PathEvaluator {
    private static let maxNodes = 1_000_000

    let root: JSON
    /// One unit is about the cost of stepping over a value.
    private var allowance: Int
    /// A query from `$` gives the same for every item that a filter tries.
    private var rootResults: [Int: [JSON]] = [:]
    private var patterns: [JSON: RegularExpression?] = [:]
    /// Set for an expression, and nil for a path.
    var run: ExpressionRun?

    init(root: JSON) {
        self.root = root
        allowance = min(4_000_000 + 4 * root.byteCount, 40_000_000)
    }

    mutating func spend(_ units: Int) throws(DocumentError) {
        allowance -= units
        guard allowance >= 0 else {
            throw DocumentError(.limit, "the \(run == nil ? "JSONPath query" : "expression") takes too much work")
        }
    }

    /// A long string or number is scanned to find its end.
    mutating func spend(passing value: JSON) throws(DocumentError) {
        try spend(value.kind == .array || value.kind == .object ? 1 : 1 + value.byteCount / 64)
    }

    // MARK: Selecting

    mutating func nodes(of segments: [Segment], from start: JSON) throws(DocumentError) -> [JSON] {
        var nodes = [start]
        for segment in segments where !nodes.isEmpty { nodes = try self.nodes(in: segment, of: nodes) }
        return nodes
    }

    private mutating func nodes(in segment: Segment, of parents: [JSON]) throws(DocumentError) -> [JSON] {
        var selected: [JSON] = []
        for parent in parents { try apply(segment, to: parent, into: &selected) }
        return selected
    }

    private mutating func apply(_ segment: Segment, to node: JSON, into selected: inout [JSON]) throws(DocumentError) {
        try spend(segment.selectors.count)
        guard node.kind == .array || node.kind == .object else { return }
        for selector in segment.selectors { try apply(selector, to: node, into: &selected) }
        guard segment.descends else { return }
        for child in node.eachChild {
            try spend(passing: child)
            try apply(segment, to: child, into: &selected)
        }
    }

    private mutating func apply(_ selector: Selector, to node: JSON, into selected: inout [JSON]) throws(DocumentError)
    {
        switch selector {
        case .name(let wanted):
            for (name, value) in node.eachMember {
                try spend(passing: name)
                try spend(passing: value)
                if name.isIdentical(to: wanted) { return try add(value, to: &selected) }
            }
        case .index(let index):
            try apply(.slice(start: index, end: index == -1 ? nil : index + 1, step: 1), to: node, into: &selected)
        case .nameOrIndex(let name, let index):
            try apply(node.kind == .array ? .index(index) : .name(name), to: node, into: &selected)
        case .slice(let start, let end, let step):
            try slice(node, start: start, end: end, step: step, into: &selected)
        case .wildcard:
            try apply(.filter(.all([])), to: node, into: &selected)
        case .filter(let condition):
            for child in node.eachChild {
                try spend(passing: child)
                if try holds(condition, for: child) == true { try add(child, to: &selected) }
            }
        }
    }

    private mutating func slice(
        _ node: JSON, start: Int?, end: Int?, step: Int, into selected: inout [JSON]
    ) throws(DocumentError) {
        guard step != 0, node.kind == .array else { return }
        let countsFromEnd = step < 0 || (start ?? 0) < 0 || (end ?? 0) < 0
        let count = countsFromEnd ? try childCount(of: node) : Int.max
        let start = start.map { $0 < 0 ? $0 + count : $0 }
        let end = end.map { $0 < 0 ? $0 + count : $0 }
        // The positions from `lowest` to `highest`, in whole steps from where the slice starts.
        let lowest = step > 0 ? max(start ?? 0, 0) : min(end ?? -1, count) + 1
        let highest = step > 0 ? (end ?? count) - 1 : min(start ?? count, count - 1)
        let first = selected.count
        for (position, element) in node.eachElement.enumerated() {
            guard position <= highest else { break }
            try spend(passing: element)
            if position >= lowest, (position - (step > 0 ? lowest : highest)).isMultiple(of: step) {
                try add(element, to: &selected)
            }
        }
        if step < 0 { selected[first...].reverse() }
    }

    func add(_ node: JSON, to selected: inout [JSON]) throws(DocumentError) {
        guard selected.count < Self.maxNodes else {
            throw DocumentError(.limit, "the JSONPath query matches more than \(Self.maxNodes) values")
        }
        selected.append(node)
    }

    private mutating func childCount(of node: JSON) throws(DocumentError) -> Int {
        var count = 0
        for child in node.eachChild {
            try spend(passing: child)
            count += 1
        }
        return count
    }

    // MARK: Filtering

    /// Nil if it lacks a value, which only an expression can. To a path's filter, absence is a value like any other.
    mutating func holds(_ condition: Condition, for node: JSON) throws(DocumentError) -> Bool? {
        switch condition {
        case .any(let alternatives):
            return try holds(alternatives, decidedBy: true, for: node)
        case .all(let requirements):
            return try holds(requirements, decidedBy: false, for: node)
        case .not(let inner):
            return try holds(inner, for: node).map { !$0 }
        case .exists(let query):
            let found = try nodes(of: query, for: node)
            return run == nil ? !found.isEmpty : found.contains { $0.kind != .null && $0.bool != false }
        case .compare(let left, let relation, let right):
            let a = try value(of: left, for: node)
            let b = try value(of: right, for: node)
            if run != nil { return try compare(a, relation, b) }
            if let a, let b, a.kind == b.kind {
                try spend((a.byteCount + b.byteCount) / 16)
            }
            try spend(1)
            return relation.holds(a, b)
        case .matches(let subject, let source, let wholly):
            guard let text = try value(of: subject, for: node) else { return verdict(onAbsent: subject) }
            guard text.kind == .string, let pattern = try pattern(from: source, for: node) else { return false }
            // A pattern that the document chose may be built to reach the worst case; a person's seldom nears it.
            let discount = if case .compiled = source { 16 } else { 1 }
            try spend(4 + pattern.worstCost(ofMatching: text.byteCount) / discount)
            return pattern.matches(text, wholly: wholly)
        case .mentions(let subject, let phrases):
            guard let text = try value(of: subject, for: node) else { return verdict(onAbsent: subject) }
            return try mentions(phrases, in: text)
        case .constant(let truth):
            return truth
        case .stale:
            return run?.context.isStale
        }
    }

    /// One part that is `decisive` settles the whole, whatever the others lack.
    private mutating func holds(_ parts: [Condition], decidedBy decisive: Bool, for node: JSON) throws(DocumentError)
        -> Bool?
    {
        var result: Bool? = !decisive
        for part in parts {
            let truth = try holds(part, for: node)
            if truth != !decisive && result != decisive { result = truth }
            // A mistyped path should be found on the first day, not on the day when it matters.
            if result == decisive && run?.hasUnmatchedPaths != true { break }
        }
        return result
    }

    /// An item that has no text does not match. Data that lacks it tells an expression nothing.
    private func verdict(onAbsent subject: Operand) -> Bool? {
        if case .value(let query) = subject, query.rootID == nil { return false }
        return run == nil ? false : nil
    }

    mutating func nodes(of query: Query, for node: JSON) throws(DocumentError) -> [JSON] {
        try spend(2)
        guard let id = query.rootID else { return try follow(query, from: node) }
        if let known = rootResults[id] { return known }
        let found = try follow(query, from: root)
        try spend(8 * found.count)  // for the memory that keeping them takes
        rootResults[id] = found
        return found
    }

    private mutating func follow(_ query: Query, from start: JSON) throws(DocumentError) -> [JSON] {
        guard let slot = query.slot else { return try nodes(of: query.segments, from: start) }
        if run?.context.readsElements == true {
            var matches: [JSON] = []
            try collectElements(query.segments[...], from: start, isItem: query.rootID == nil, into: &matches)
            if !matches.isEmpty {
                run?.noteMatch(ofPath: slot)
                return matches
            }
        }
        var nodes = [start]
        for segment in query.segments {
            let parents = nodes
            nodes = try self.nodes(in: segment, of: parents)
            guard nodes.isEmpty else { continue }
            run?.noteDeadEnd(ofPath: slot, at: segment, in: parents)
            return []
        }
        run?.noteMatch(ofPath: slot)
        return nodes
    }

    mutating func value(of operand: Operand, for node: JSON) throws(DocumentError) -> JSON? {
        switch operand {
        case .literal(let value):
            return value
        case .value(let query):
            let found = try nodes(of: query, for: node)
            return found.count == 1 ? found[0] : nil
        case .count(let query):
            return JSON(try nodes(of: query, for: node).count)
        case .length(let inner):
            guard let value = try value(of: inner, for: node) else { return nil }
            if value.kind == .array || value.kind == .object { return JSON(try childCount(of: value)) }
            try spend(1 + value.byteCount / 16)
            return value.kind == .string ? JSON(value.withContents { $0.count { !UTF8.isContinuation($0) } }) : nil
        case .truth(let condition):
            return try holds(condition, for: node).map { JSON($0) }
        case .list(let query):
            return try list(of: query, for: node)
        case .past(let recall):
            return try list(of: recall)
        case .arithmetic, .aggregate, .absolute, .rounded, .number:
            return try number(of: operand, for: node).map { JSON($0) }
        }
    }

    private mutating func pattern(from source: PatternSource, for node: JSON) throws(DocumentError)
        -> RegularExpression?
    {
        switch source {
        case .compiled(let pattern):
            return pattern
        case .computed(let operand):
            guard let text = try value(of: operand, for: node), text.kind == .string else { return nil }
            try spend(1 + text.byteCount / 4)
            if let known = patterns[text] { return known }
            let pattern = try RegularExpression.compile(text)
            try spend(pattern?.costOfCompiling ?? text.byteCount)
            if patterns.count == 8 { patterns.removeAll() }
            patterns[text] = pattern
            return pattern
        }
    }
}

extension Relation {
    func holds(_ a: JSON?, _ b: JSON?) -> Bool {
        switch self {
        case .equal: a == b
        case .unequal: a != b
        case .less: Self.precedes(a, b)
        case .greater: Self.precedes(b, a)
        case .atMost: Self.precedes(a, b) || a == b
        case .atLeast: Self.precedes(b, a) || a == b
        }
    }

    private static func precedes(_ a: JSON?, _ b: JSON?) -> Bool {
        guard let a, let b, a.kind == b.kind else { return false }
        if let a = a.number, let b = b.number { return a < b }
        // The order of UTF-8 bytes is that of scalars.
        return a.kind == .string && a.withContents { a in b.withContents { a.lexicographicallyPrecedes($0) } }
    }
}
