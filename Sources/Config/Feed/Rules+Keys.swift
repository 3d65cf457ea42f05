import Documents
import Feeds

extension Rule {
    /// Their order is in the stored digest, so a new one goes anywhere but the old ones cannot swap.
    fileprivate static let keys = KeyList<Rule>([
        Key(
            "path", \.path, .path, required: true, edit: .changesRules { [DigestField("rule", $0.normalSpelling)] },
            help: "The values that the rule covers, with all that they hold"),
        Key(
            "min_change", \.minChange, .threshold, edit: .changesRules,
            help: "The least distance from the last reported value: a number, or a percentage such as `\"0.5%\"`"),
        Key(
            "levels", \.levels, .levels,
            edit: .changesRules { [DigestField("levels", $0.map(\.description).joined(separator: " "))] },
            help: "Values whose crossing is reported"),
        Key(
            "hysteresis", \.hysteresis, .distance, edit: .changesRules,
            help: "How far past a level a number must go to have crossed it"),
        Key("quiet", \.quiet, .boolean, edit: .changesRules, help: "`true` reports nothing"),
    ])
}

extension ListRule {
    /// Their order is in the stored digest, so a new one goes anywhere but the old ones cannot swap.
    fileprivate static let keys = KeyList<ListRule>([
        Key(
            "path", \.path, .path, required: true, edit: .changesRules { [DigestField("list", $0.normalSpelling)] },
            help: "The lists that the table is for"),
        Key(
            "key", \.keying, .keying, default: "`\"id\"` if all items have one, else what identifies them",
            edit: .changesRules,
            help: """
                What items are matched by: a member's name, a path in the item, a list of those, or `"@"` for the item \
                itself. `false` compares the list as a sequence
                """),
        Key(
            "positional", \.positional, .boolean, edit: .changesRules,
            help: "`true` compares index by index, as for a forecast that slides"),
        Key("ranked", \.ranked, .boolean, edit: .changesRules, help: "`true` reports changes of order"),
        Key(
            "moves", \.moves, .word, edit: .changesRules,
            help: "`\"fewest\"` reports the fewest moves that explain a new order, and `\"all\"` each one"),
        Key(
            "min_move", \.minMove, .integer(in: 1...1_000_000_000), edit: .changesRules,
            help: "Leaves out moves of fewer places"),
        Key("window", \.window, .boolean, edit: .changesRules, help: "With `true`, an item that leaves is no change"),
    ])
}

extension ValueType where Value == [Rule] {
    static var rules: Self { tables(Rule.keys) { $0.rules() } }
}

extension ValueType where Value == [ListRule] {
    static func listRules(for provider: (any Provider)?) -> Self {
        tables(ListRule.keys) { $0.listRules(for: provider) }
    }
}

extension ValueType {
    /// A list of tables that have the same keys.
    fileprivate static func tables<Item>(
        _ keys: KeyList<Item>, read: @escaping @Sendable (Setting) -> [Item]
    ) -> Self where Value == [Item] {
        Self(
            read: read,
            write: { items in items.isEmpty ? nil : .list(items.map { .table(keys.written($0)) }) },
            innerKeys: keys.reference,
            innerFields: { items, digest in items.flatMap { keys.digestFields(of: $0, in: digest) } })
    }
}

// A setting may lean on one in another rule for the same value, so it is refused as idle only when no rule of the
// feed could give it an effect.
extension Setting {
    /// Stands in for a rule's path until that is read.
    private static let placeholderPath = try? JSONPath("$")

    fileprivate func rules() -> [Rule] {
        guard let placeholder = Self.placeholderPath else { return [] }
        let tables = items.compactMap { $0.table(keys: Rule.keys.names) }
        let hasLevels = tables.contains { $0.mentions("levels") }
        let liftsQuiet = tables.contains { $0["quiet"]?.value.text.lowercased() == "false" }
        return tables.compactMap { table in
            table.refusePathAlone(suggesting: "min_change, levels or quiet")
            var rule = Rule(path: placeholder)
            let outcome = Rule.keys.read(table, into: &rule)
            if !hasLevels { table.refuse("hysteresis", because: "has no effect without levels") }
            if rule.quiet == true && !liftsQuiet {
                table.refuse("min_change", "levels", because: "has no effect with quiet = true")
            }
            return outcome.isComplete ? rule : nil
        }
    }

    /// `provider` is nil if it is not known, and then gets the benefit of the doubt.
    fileprivate func listRules(for provider: (any Provider)?) -> [ListRule] {
        guard let placeholder = Self.placeholderPath else { return [] }
        let tables = items.compactMap { $0.table(keys: ListRule.keys.names) }
        let isRankedByProvider = provider?.kind.isRanked ?? true
        let mayBeRanked = isRankedByProvider || tables.contains { $0.mentions("ranked") }
        return tables.compactMap { table in
            if provider?.listsShapeData == false { table.refusePathAlone(suggesting: "key, ranked or window") }
            var list = ListRule(path: placeholder)
            let outcome = ListRule.keys.read(table, into: &list)
            if list.positional == true {
                table.refuse("key", "ranked", "window", because: "has no effect with positional = true")
            }
            let isRanked = list.ranked ?? mayBeRanked
            if !isRanked { table.refuse("moves", "min_move", because: "has no effect without ranked = true") }
            return outcome.isComplete ? list : nil
        }
    }

    fileprivate func keying() -> Keying? {
        let expected = "a member's name, a path, a list of those, or false"
        if value.kind == .boolean { return boolean() == false ? .off : refused("expected \(expected)") }
        let parts = nonEmptyItems
        let names = parts.compactMap { $0.line(expected: expected) }
        guard !names.isEmpty, names.count == parts.count else { return nil }
        if Set(names).count < names.count { return refused("it names a member twice") }
        if names.count > 1 && names.contains("@") { return refused("\"@\" is the whole item, so it stands alone") }
        return .by(ItemKey(names))
    }

    fileprivate func threshold() -> Threshold? {
        guard let text = token(expected: "a number, or a percentage such as \"0.5%\"") else { return nil }
        guard text.hasSuffix("%") else { return number(spelt: text).flatMap(notNegative).map(Threshold.absolute) }
        return number(spelt: String(text.dropLast()).trimmed).flatMap(notNegative).map(Threshold.percent)
    }

    fileprivate func notNegative(_ number: Number) -> Number? {
        number < 0 ? refused("cannot be negative") : number
    }
}

extension Table {
    fileprivate func refusePathAlone(suggesting keys: String) {
        if members.count == 1 && has("path") { setting.refuse("a path alone has no effect: add \(keys)") }
    }
}

extension ValueType where Value == Keying {
    fileprivate static var keying: Self {
        Self(
            read: { $0.keying() },
            write: { keying in
                guard case .by(let key) = keying else { return .boolean(false) }
                return key.names.count == 1 ? .text(key.names[0]) : .list(key.names.map { .text($0) })
            })
    }
}

extension ValueType where Value == Threshold {
    fileprivate static var threshold: Self {
        Self(
            read: { $0.threshold() },
            write: { threshold in
                switch threshold {
                case .absolute(let amount): .number(amount)
                case .percent(let share): .text("\(share)%")
                }
            })
    }
}

extension ValueType where Value == Number {
    fileprivate static var distance: Self {
        Self(read: { $0.number().flatMap($0.notNegative) }, write: { .number($0) })
    }
}

extension ValueType where Value == [Number] {
    /// In order, each once. An empty list is kept, since it takes away the levels of an earlier rule.
    fileprivate static var levels: Self {
        Self(
            read: { setting in Set(setting.items.compactMap { $0.number() }).sorted() },
            write: { levels in .list(levels.map { .number($0) }) })
    }
}
