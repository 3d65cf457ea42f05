import Documents

/// The rules in force at one place in a document, and the way to those that start below it.
struct Scope {
    /// For each setting, the position of the last rule that sets it, or -1.
    private struct Deciders {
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

    /// A place that a rule's path matched, or one on the way there.
    private final class Node {
        var deciders = Deciders()
        var list: ListRule?
        var isIndexed = false
        var children: [Step: Node] = [:]

        func child(_ step: Step) -> Node {
            if let child = children[step] { return child }
            let child = Node()
            children[step] = child
            return child
        }
    }

    let rules: [Rule]
    private var node: Node?
    private var deciders = Deciders()

    init(rules: [Rule]) {
        self.rules = rules
    }

    var isCovered: Bool { deciders.any >= 0 }
    var isQuiet: Bool { setting(\.quiet, from: deciders.quiet) ?? false }
    var minChange: Threshold? { setting(\.minChange, from: deciders.minChange) }
    var levels: [Number] { setting(\.levels, from: deciders.levels) ?? [] }
    var hysteresis: Number { setting(\.hysteresis, from: deciders.hysteresis) ?? 0 }
    var list: ListRule? { node?.list }
    var hasRulesBelow: Bool { node?.children.isEmpty == false }
    /// Whether a rule or a reader names an item of this list by its index.
    var isIndexed: Bool { node?.isIndexed == true }
    /// Whether a number here may change unreported.
    var allowsDrift: Bool { minChange != nil || !levels.isEmpty }

    /// The step is worked out only if a rule could depend on it.
    func child(_ step: @autoclosure () -> Step) -> Scope {
        var child = self
        child.node = hasRulesBelow ? node?.children[step()] : nil
        if let own = child.node?.deciders { child.deciders.merge(own) }
        return child
    }

    mutating func applyRule(_ position: Int, at locations: [[Step]]) {
        let rule = rules[position]
        let mark = Int32(clamping: position)
        let decided = Deciders(
            any: mark, minChange: rule.minChange == nil ? -1 : mark, levels: rule.levels == nil ? -1 : mark,
            hysteresis: rule.hysteresis == nil ? -1 : mark, quiet: rule.quiet == nil ? -1 : mark)
        for location in locations {
            node(at: location).deciders.merge(decided)
            if location.isEmpty { deciders.merge(decided) }
        }
    }

    mutating func apply(_ list: ListRule, at locations: [[Step]]) {
        for location in locations {
            let node = node(at: location)
            node.list = node.list?.overridden(by: list) ?? list
        }
    }

    mutating func markIndexed(at locations: [[Step]]) {
        for location in locations { node(at: location).isIndexed = true }
    }

    /// The scope of a list whose only item is the value here.
    var aroundOnlyItem: Scope {
        guard let node else { return self }
        let item = Node()
        item.children = node.children
        let list = Node()
        list.list = node.list
        list.isIndexed = node.isIndexed
        list.children[.index(0)] = item
        var scope = self
        scope.node = list
        return scope
    }

    private mutating func node(at location: [Step]) -> Node {
        let root = node ?? Node()
        node = root
        return location.reduce(root) { $0.child($1) }
    }

    private func setting<Value>(_ read: (Rule) -> Value?, from position: Int32) -> Value? {
        position < 0 ? nil : read(rules[Int(position)])
    }
}

/// A value with the rules in force at it.
struct Site {
    var value: JSON
    var scope: Scope

    func member(_ name: JSON, _ value: JSON) -> Site {
        Site(value: value, scope: scope.child(.member(name.plainText)))
    }

    func item(_ index: Int, _ value: JSON) -> Site {
        Site(value: value, scope: scope.child(.index(index)))
    }

    /// The value with null for each part that `isBlanked` accepts, by which to recognize a list item that has no key.
    func blanking(_ isBlanked: (Site) -> Bool) -> JSON {
        guard scope.hasRulesBelow else { return value }
        func blanked(_ part: Site) -> JSON {
            !part.scope.hasRulesBelow && isBlanked(part) ? .null : part.blanking(isBlanked)
        }
        if value.kind == .array {
            return JSON(array: value.eachElement.enumerated().map { blanked(item($0, $1)) })
        }
        let members = value.eachMember.map { (name: $0.plainText, value: blanked(member($0, $1))) }
        return JSON(members: members.filter { $0.value.kind != .null })
    }

    /// The value without its quiet parts.
    var audible: JSON { blanking(\.scope.isQuiet) }

    /// The value without the parts that may drift unreported.
    var steady: JSON {
        blanking { $0.scope.isQuiet || $0.scope.allowsDrift }
    }
}
