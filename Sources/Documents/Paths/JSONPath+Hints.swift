// What a query can tell of why it matches nothing.

extension JSONPath {
    /// A member of the items that a filter looks at.
    package struct TestedField {
        /// The way to it from `@`.
        package let names: [String]
        /// What it is compared with, if that is a constant.
        package let constant: JSON?
    }

    /// The fields that its filters test, where those are reached by names alone.
    package var testedFields: [TestedField] {
        query.segments.flatMap(\.selectors).flatMap { selector -> [TestedField] in
            if case .filter(let condition) = selector { condition.testedFields } else { [] }
        }
    }

    /// The member that was probably meant by the first name that leads nowhere.
    package func nearMiss(in document: JSON) -> String? {
        var evaluator = PathEvaluator(root: document)
        var parent = document
        for segment in query.segments {
            if let child = (try? evaluator.nodes(of: [segment], from: parent))?.first {
                parent = child
                continue
            }
            return segment.nearMiss(in: parent)
        }
        return nil
    }
}

extension Segment {
    var name: String? {
        guard !descends, selectors.count == 1, case .name(let name) = selectors[0] else { return nil }
        return name.plainText
    }

    /// The member of `parent` that its name was probably meant for.
    func nearMiss(in parent: JSON) -> String? {
        // The search is paid for at every poll, and the document's size is the server's choice.
        let names = parent.eachMember.prefix(1000).filter { $0.name.byteCount <= 100 }.map(\.name.plainText)
        return name?.nearest(in: names)
    }
}

extension Condition {
    fileprivate var testedFields: [JSONPath.TestedField] {
        switch self {
        case .any(let parts), .all(let parts): parts.flatMap(\.testedFields)
        case .not, .constant, .mentions, .stale: []
        case .exists(let query): Operand.value(query).fields(against: nil)
        case .compare(let left, _, let right): left.fields(against: right) + right.fields(against: left)
        case .matches(let subject, _, _): subject.fields(against: nil)
        }
    }
}

extension Operand {
    fileprivate func fields(against other: Operand?) -> [JSONPath.TestedField] {
        guard case .value(let query) = self, query.rootID == nil else { return [] }
        let names = query.segments.compactMap(\.name)
        guard names.count == query.segments.count else { return [] }
        let constant: JSON? = if case .literal(let value) = other { value } else { nil }
        return [JSONPath.TestedField(names: names, constant: constant)]
    }
}
