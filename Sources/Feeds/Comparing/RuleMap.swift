import Documents

/// The places in one document that rules name, as a tree that leaves out all else.
///
/// A wildcard can name every value of a document, so a place takes only a few bytes.
final class RuleMap {
    /// For each setting, the position of the last rule that sets it, or -1.
    struct Deciders {
        var any: Int32 = -1
        var minChange: Int32 = -1
        var levels: Int32 = -1
        var hysteresis: Int32 = -1
        var quiet: Int32 = -1

        mutating func merge(_ other: Deciders) {
            any = max(any, other.any)
            minChange = max(minChange, other.minChange)
            levels = max(levels, other.levels)
            hysteresis = max(hysteresis, other.hysteresis)
            quiet = max(quiet, other.quiet)
        }
    }

    /// What is said of a place.
    struct Settings {
        var deciders = Deciders()
        var list: ListRule?
        var isIndexed = false

        fileprivate func overridden(by later: Settings) -> Settings {
            var merged = self
            merged.deciders.merge(later.deciders)
            if let rule = later.list { merged.list = list?.overridden(by: rule) ?? rule }
            merged.isIndexed = isIndexed || later.isIndexed
            return merged
        }
    }

    /// A place that a path matched, or one on the way there.
    struct Node {
        /// An item's index, or the hash of a member's name.
        fileprivate let step: UInt64
        /// A position in `settings`. The first of those says nothing.
        fileprivate(set) var settings: Int32 = 0
        /// Positions in `nodes`, in order of step.
        fileprivate var children: Range<Int32> = 0..<0

        var hasChildren: Bool { !children.isEmpty }

        /// The same place, with nothing said of it.
        var bare: Node { Node(step: step, children: children) }
    }

    let rules: [Rule]
    let settings: [Settings]
    let root: Node
    private let nodes: [Node]

    private init(rules: [Rule], settings: [Settings], root: Node, nodes: [Node]) {
        self.rules = rules
        self.settings = settings
        self.root = root
        self.nodes = nodes
    }

    func child(of parent: Node, step: UInt64) -> Node? {
        var low = Int(parent.children.lowerBound)
        var high = Int(parent.children.upperBound)
        while low < high {
            let middle = (low + high) / 2
            if nodes[middle].step == step { return nodes[middle] }
            if nodes[middle].step < step { low = middle + 1 } else { high = middle }
        }
        return nil
    }
}

extension RuleMap {
    /// Takes the values that each path matched, in the order of the rules, and finds them all in one walk.
    struct Builder {
        private struct Mark {
            /// Where the value starts in the document's text.
            let start: UInt32
            let settings: Int32
        }

        private let rules: [Rule]
        private var settings = [Settings()]
        /// The settings that two others make together, so that places which the same rules name share them.
        private var merged: [SIMD2<Int32>: Int32] = [:]
        /// During the walk, those that it has yet to meet, the next one last.
        private var marks: [Mark] = []
        private var nodes: [Node] = []

        init(rules: [Rule]) {
            self.rules = rules
        }

        mutating func applyRule(_ position: Int, to values: [JSON]) {
            let rule = rules[position]
            let own = Int32(clamping: position)
            let deciders = Deciders(
                any: own, minChange: rule.minChange == nil ? -1 : own, levels: rule.levels == nil ? -1 : own,
                hysteresis: rule.hysteresis == nil ? -1 : own, quiet: rule.quiet == nil ? -1 : own)
            apply(Settings(deciders: deciders), to: values)
        }

        mutating func apply(_ new: Settings, to values: [JSON]) {
            let position = Int32(clamping: settings.count)
            settings.append(new)
            marks += values.lazy.map { Mark(start: UInt32(clamping: $0.span.lowerBound), settings: position) }
        }

        /// Nil if nothing matched. All the values were parts of `document`.
        mutating func map(of document: JSON) -> RuleMap? {
            guard !marks.isEmpty else { return nil }
            marks.sort { ($0.start, $0.settings) > ($1.start, $1.settings) }
            let root = node(for: document, step: 0)
            return RuleMap(rules: rules, settings: settings, root: root, nodes: nodes)
        }

        private mutating func node(for value: JSON, step: UInt64) -> Node {
            var node = Node(step: step)
            while hasMark(before: value.span.lowerBound + 1) {
                node.settings = merge(node.settings, marks.removeLast().settings)
            }
            guard hasMark(before: value.span.upperBound) else { return node }

            var children: [Node] = []
            for (index, item) in value.eachElement.enumerated() where hasMark(before: item.span.upperBound) {
                children.append(self.node(for: item, step: UInt64(index)))
            }
            for (name, member) in value.eachMember where hasMark(before: member.span.upperBound) {
                children.append(self.node(for: member, step: name.semanticHash))
            }
            if value.kind == .object { children.sort { $0.step < $1.step } }
            node.children = Int32(nodes.count)..<Int32(nodes.count + children.count)
            nodes += children
            return node
        }

        private func hasMark(before offset: Int) -> Bool {
            marks.last.map { $0.start < offset } ?? false
        }

        private mutating func merge(_ earlier: Int32, _ later: Int32) -> Int32 {
            if earlier == 0 || earlier == later { return later }
            if let known = merged[[earlier, later]] { return known }
            let position = Int32(clamping: settings.count)
            settings.append(settings[Int(earlier)].overridden(by: settings[Int(later)]))
            merged[[earlier, later]] = position
            return position
        }
    }
}
