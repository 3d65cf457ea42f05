import Documents

/// Which changes at or under a path are worth reporting.
///
/// Where several rules cover a value, each setting comes from the last rule that sets it.
public struct Rule: Hashable, Sendable {
    /// The values that the rule covers, with all that they hold.
    public var path: JSONPath
    /// How far a number must be from the last reported one.
    public var minChange: Threshold?
    /// Values whose crossing is reported.
    public var levels: [Number]?
    /// How far past a level a number must go to have crossed it.
    public var hysteresis: Number?
    /// Whether nothing is reported.
    public var quiet: Bool?

    /// Creates a rule. A setting left out is left to other rules.
    public init(
        path: JSONPath, minChange: Threshold? = nil, levels: [Number]? = nil, hysteresis: Number? = nil,
        quiet: Bool? = nil
    ) {
        self.path = path
        self.minChange = minChange
        self.levels = levels
        self.hysteresis = hysteresis
        self.quiet = quiet
    }
}

/// The least distance from the last reported number that is a change.
public enum Threshold: Hashable, Sendable {
    /// A distance in the number's own unit.
    case absolute(Number)
    /// A share of the last reported number's magnitude, so that any step away from zero reaches it.
    case percent(Number)

    func isReached(from reported: Number, to value: Number) -> Bool {
        let distance = (value - reported).magnitude
        switch self {
        case .absolute(let least): return distance >= least
        case .percent(let share): return distance * 100 >= share * reported.magnitude
        }
    }
}

/// Which changes of rank a ranked list reports.
public enum Moves: String, CaseIterable, Sendable {
    /// The fewest moves that explain the new order.
    case fewest
    /// Every item whose rank differs.
    case all
}

/// What a rule says about which item of a list is which.
package enum Keying: Hashable, Sendable {
    /// Items with the same key are the same item.
    case by(ItemKey)
    /// `key = false`: the list is a sequence, even if its items have an `id` or something like one.
    case off
}

/// How the items of a list are matched, and what their order and leaving mean.
///
/// Where several rules name a list, each setting comes from the last rule that sets it.
public struct ListRule: Hashable, Sendable {
    /// The lists that the rule is for.
    public var path: JSONPath
    /// What identifies an item: a member's name, else a path in the item, or `@` for the item itself.
    public var key: String? {
        get { declaredKey?.names.count == 1 ? declaredKey?.names.first : nil }
        set { keying = newValue.map { .by(ItemKey([$0])) } }
    }
    /// The key in any of its forms. ``key`` is the form that has one part.
    package var keying: Keying?
    /// Whether items are compared index by index, whatever the other settings say.
    package var positional: Bool?
    /// Whether a change of order is reported.
    public var ranked: Bool?
    /// Which changes of rank are reported.
    public var moves: Moves?
    /// The fewest places that a reported move spans.
    public var minMove: Int?
    /// Whether the list shows only the latest items, so that leaving and returning are no change.
    public var window: Bool?
    /// The member that holds an item's rank, for a list that is an extract of a longer one.
    var rankMember: String?
    /// Whether the items are those of a news feed, whose ids cannot always be trusted.
    var holdsNews = false

    var declaredKey: ItemKey? {
        if case .by(let key) = keying { key } else { nil }
    }

    /// Creates a rule. A setting left out is left to other rules.
    public init(
        path: JSONPath, key: String? = nil, ranked: Bool? = nil, moves: Moves? = nil, minMove: Int? = nil,
        window: Bool? = nil
    ) {
        self.path = path
        self.ranked = ranked
        self.moves = moves
        self.minMove = minMove
        self.window = window
        self.key = key
    }

    func overridden(by later: ListRule) -> ListRule {
        var merged = later
        merged.keying = later.keying ?? keying
        merged.positional = later.positional ?? positional
        merged.holdsNews = later.holdsNews || holdsNews
        merged.ranked = later.ranked ?? ranked
        merged.moves = later.moves ?? moves
        merged.minMove = later.minMove ?? minMove
        merged.window = later.window ?? window
        merged.rankMember = later.rankMember ?? rankMember
        return merged
    }
}

/// The rules that a provider brings, which come before the user's.
package struct DefaultRules: Sendable {
    private(set) var lists: [ListRule] = []
    private(set) var rules: [Rule] = []

    func list(_ path: String, _ configure: (inout ListRule) -> Void) -> DefaultRules {
        guard let path = try? JSONPath(relaxed: path) else { return self }
        var list = ListRule(path: path)
        configure(&list)
        return DefaultRules(lists: lists + [list], rules: rules)
    }

    /// For a chart that has only some of its items, whose order alone would hide a climb past all the others.
    var forExtract: DefaultRules {
        var extract = self
        for index in lists.indices where lists[index].ranked == true {
            extract.lists[index].moves = .all
            extract.lists[index].rankMember = "rank"
        }
        return extract
    }

    func minChange(_ path: String, _ least: String) -> DefaultRules {
        guard let path = try? JSONPath(relaxed: path), let least = Number(least) else { return self }
        return DefaultRules(lists: lists, rules: rules + [Rule(path: path, minChange: .absolute(least))])
    }

    func minChange(_ path: String, percent: Number) -> DefaultRules {
        guard let path = try? JSONPath(relaxed: path) else { return self }
        return DefaultRules(lists: lists, rules: rules + [Rule(path: path, minChange: .percent(percent))])
    }

    func quiet(_ path: String) -> DefaultRules {
        guard let path = try? JSONPath(relaxed: path) else { return self }
        return DefaultRules(lists: lists, rules: rules + [Rule(path: path, quiet: true)])
    }
}
