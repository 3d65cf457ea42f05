extension JSONPath {
    /// Like `locations(in:)`, for data made from XML, in which an element is a list only while it repeats.
    ///
    /// Where the path finds nothing as written, `ship[*].speed` also reads a lone ship as a list of one,
    /// and `ship.speed` also reads each ship of a list.
    package func locations(inElements document: JSON) throws(DocumentError) -> [[Step]] {
        let matches = try values(inElements: document)
        return try Landmarks(matches).locate(matches, in: document)
    }

    /// The values at `locations(inElements:)`.
    package func values(inElements document: JSON) throws(DocumentError) -> [JSON] {
        var evaluator = PathEvaluator(root: document)
        var matches: [JSON] = []
        try evaluator.collectElements(query.segments[...], from: document, isItem: false, into: &matches)
        return matches
    }
}

extension PathEvaluator {
    /// `isItem` tells that the node is an item of a list already, and so no list of one.
    mutating func collectElements(
        _ segments: ArraySlice<Segment>, from node: JSON, isItem: Bool, into matches: inout [JSON]
    ) throws(DocumentError) {
        guard let segment = segments.first else { return try add(node, to: &matches) }
        let countBefore = matches.count
        for child in try nodes(of: [segment], from: node) {
            try collectElements(segments.dropFirst(), from: child, isItem: node.kind == .array, into: &matches)
        }
        guard matches.count == countBefore, !segment.descends, !isItem else { return }

        let namesMembers = segment.selectors.allSatisfy(\.isName)
        if node.kind == .array, namesMembers {
            for item in node.eachElement { try collectElements(segments, from: item, isItem: true, into: &matches) }
        } else if node.kind != .array, !namesMembers, try picksOnlyItem(segment, node) {
            try collectElements(segments.dropFirst(), from: node, isItem: true, into: &matches)
        }
    }

    private mutating func picksOnlyItem(_ segment: Segment, _ item: JSON) throws(DocumentError) -> Bool {
        try spend(item.byteCount / 64)
        return try !nodes(of: [segment], from: [item]).isEmpty
    }
}

extension Selector {
    fileprivate var isName: Bool {
        if case .name = self { true } else { false }
    }
}
