extension HTMLPage {
    /// The elements inside `scope` that match, in the order of the page. With no scope, those of the whole page.
    package func select(_ selector: CSSSelector, in scope: Node? = nil, effort: PageEffort) throws(DocumentError)
        -> [Node]
    {
        let matcher = CSSMatcher(page: self, scope: scope, effort: effort)
        let start = scope ?? root
        var found: [Node] = []
        for node in start..<Int(entries[start].end) where isElement(node) {
            // The scope itself is a match only where it is asked for.
            let chains = node == scope ? selector.chains.filter(CSSMatcher.endsAtScope) : selector.chains
            if try matcher.matches(node, anyOf: chains, anchor: nil) { found.append(node) }
        }
        return found
    }
}

/// Judges an element by a chain's last step, and then works outwards.
private final class CSSMatcher {
    typealias Node = HTMLPage.Node

    /// How far a failure reaches. Knowing that keeps chains such as `a b c d` from trying every combination.
    private enum Verdict { case match, notHere, notAmongSiblings, nowhereAbove }

    let page: HTMLPage
    let scope: Node?
    let effort: PageEffort

    init(page: HTMLPage, scope: Node?, effort: PageEffort) {
        self.page = page
        self.scope = scope
        self.effort = effort
    }

    static func endsAtScope(_ chain: CSSSelector.Chain) -> Bool {
        chain.last?.tests.contains { if case .scope = $0 { true } else { false } } ?? false
    }

    func matches(_ node: Node, anyOf chains: [CSSSelector.Chain], anchor: Node?) throws(DocumentError) -> Bool {
        for chain in chains where try judge(node, by: chain, through: chain.count - 1, anchor: anchor) == .match {
            return true
        }
        return false
    }

    /// `last` is the step that the node itself must pass.
    private func judge(_ node: Node, by chain: CSSSelector.Chain, through last: Int, anchor: Node?)
        throws(DocumentError)
        -> Verdict
    {
        guard last >= 0 else { return .match }
        let step = chain[last]
        try effort.spend(2)
        for test in step.tests where try !passes(node, test, anchor: anchor) { return .notHere }
        if last == 0 { return .match }

        let looksUp = step.relation == .descendant || step.relation == .child
        var current = node
        while let other = looksUp ? page.parent(of: current) : page.previousElement(of: current) {
            let verdict = try judge(other, by: chain, through: last - 1, anchor: anchor)
            switch (verdict, step.relation) {
            case (.match, _), (.nowhereAbove, _), (_, .next), (.notAmongSiblings, .later): return verdict
            case (_, .child): return .notAmongSiblings
            default: current = other
            }
        }
        return looksUp ? .nowhereAbove : .notAmongSiblings
    }

    private func passes(_ node: Node, _ test: CSSSelector.Test, anchor: Node?) throws(DocumentError) -> Bool {
        try effort.spend()
        switch test {
        case .name(let name):
            return page.name(of: node) == name
        case .attribute(let name, let comparison):
            guard !page.entries[node].content.isEmpty, let number = page.nameNumbers[name] else { return false }
            try effort.spend(2 + page.entries[node].content.count / 8)
            guard let value = page.attribute(numbered: number, of: node) else { return false }
            try effort.spend(value.count / 4)
            return comparison?.accepts(value) ?? true
        case .place(let step, let offset, let fromEnd, let ofType):
            let place = ofType ? page.entries[node].placeInType : page.entries[node].place
            let distance = Int(fromEnd ? place.fromEnd : place.fromStart) - offset
            return step == 0 ? distance == 0 : distance % step == 0 && distance / step >= 0
        case .any(let chains):
            return try matches(node, anyOf: chains, anchor: anchor)
        case .not(let chains):
            return try !matches(node, anyOf: chains, anchor: anchor)
        case .has(let chains):
            for chain in chains where try hasMatch(of: chain, from: node) { return true }
            return false
        case .contains(let text):
            return try page.text(of: node, effort: effort).includes(text)
        case .empty:
            return page.descendants(of: node).isEmpty
        case .root:
            return node == page.root
        case .scope:
            return node == scope ?? page.root
        case .anchor:
            return node == anchor
        }
    }

    private func hasMatch(of chain: CSSSelector.Chain, from node: Node) throws(DocumentError) -> Bool {
        let first = chain.dropFirst().first?.relation
        let isAmongSiblings = first == .next || first == .later
        let outer = isAmongSiblings ? page.parent(of: node) ?? node : node
        let start = isAmongSiblings ? Int(page.entries[node].end) : node + 1
        // `+ a b` can only lead into the very next sibling.
        let staysInNext =
            first == .next && chain.dropFirst(2).allSatisfy { $0.relation == .child || $0.relation == .descendant }
        var end = Int(page.entries[outer].end)
        var candidate = start
        while candidate < end {
            if page.isElement(candidate) {
                if staysInNext, page.previousElement(of: candidate) == node { end = Int(page.entries[candidate].end) }
                if try judge(candidate, by: chain, through: chain.count - 1, anchor: node) == .match { return true }
            }
            candidate += 1
        }
        return false
    }
}

extension CSSSelector.Comparison {
    fileprivate func accepts(_ written: ArraySlice<UInt8>) -> Bool {
        let text = ignoresCase ? written.map(\.lowercased)[...] : written
        switch kind {
        case .equal: return text.elementsEqual(value)
        case .language: return text.elementsEqual(value) || text.starts(with: value + [.minus])
        case .word: return hasWord(in: text)
        case .prefix: return !value.isEmpty && text.starts(with: value)
        case .suffix: return !value.isEmpty && text.suffix(value.count).elementsEqual(value)
        case .part: return !value.isEmpty && Array(text).firstOffset(of: String(utf8: value)) != nil
        }
    }

    /// As `split` would find it, but with no array for each element that has a class.
    private func hasWord(in text: ArraySlice<UInt8>) -> Bool {
        var start = text.startIndex
        for end in text.startIndex...text.endIndex where end == text.endIndex || text[end].isSpace {
            if end > start, end - start == value.count, text[start..<end].elementsEqual(value) { return true }
            start = end + 1
        }
        return false
    }
}
