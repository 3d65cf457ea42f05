import Documents

/// The rules in force at one place in a document, and the way to those that start below it.
struct Scope {
    private let map: RuleMap?
    private var node: RuleMap.Node?
    private var deciders = RuleMap.Deciders()
    /// Whether this is a list that was made up around the value at `node`.
    private var isAroundOnlyItem = false

    /// The scope of a whole document.
    init(_ map: RuleMap? = nil) {
        self.map = map
        enter(map?.root)
    }

    var isCovered: Bool { deciders.any >= 0 }
    var isQuiet: Bool { rule(deciders.quiet)?.quiet ?? false }
    var minChange: Threshold? { rule(deciders.minChange)?.minChange }
    var levels: [Number] { rule(deciders.levels)?.levels ?? [] }
    var hysteresis: Number { rule(deciders.hysteresis)?.hysteresis ?? 0 }
    var list: ListRule? { node.flatMap { map?.settings[Int($0.settings)].list } }
    var hasRulesBelow: Bool { isAroundOnlyItem || node?.hasChildren == true }
    /// Whether a rule or a reader names an item of this list by its index.
    var isIndexed: Bool { node.flatMap { map?.settings[Int($0.settings)].isIndexed } ?? false }
    /// Whether a number here may change unreported.
    var allowsDrift: Bool { deciders.minChange >= 0 || !levels.isEmpty }

    func member(_ name: JSON) -> Scope {
        hasRulesBelow ? child(step: name.semanticHash) : child(nil)
    }

    func item(_ index: Int) -> Scope {
        child(step: UInt64(truncatingIfNeeded: index))
    }

    /// The scope of a list whose only item is the value here.
    var aroundOnlyItem: Scope {
        var scope = self
        scope.isAroundOnlyItem = node != nil
        return scope
    }

    private func child(step: UInt64) -> Scope {
        guard let node, let map else { return self }
        if isAroundOnlyItem { return child(step == 0 ? node.bare : nil) }
        return child(map.child(of: node, step: step))
    }

    private func child(_ node: RuleMap.Node?) -> Scope {
        var child = self
        child.isAroundOnlyItem = false
        child.enter(node)
        return child
    }

    private mutating func enter(_ node: RuleMap.Node?) {
        self.node = node
        if let node, let map { deciders.merge(map.settings[Int(node.settings)].deciders) }
    }

    private func rule(_ position: Int32) -> Rule? {
        position < 0 ? nil : map?.rules[Int(position)]
    }
}

/// A value with the rules in force at it.
struct Site {
    var value: JSON
    var scope: Scope

    func member(_ name: JSON, _ value: JSON) -> Site {
        Site(value: value, scope: scope.member(name))
    }

    func item(_ index: Int, _ value: JSON) -> Site {
        Site(value: value, scope: scope.item(index))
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
