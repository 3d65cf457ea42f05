import Documents
import Feeds

// A setting may lean on one in another rule for the same value, so it is refused as idle only when no rule of the
// feed could give it an effect.
extension Setting {
    func rules() -> [Rule] {
        let tables = items.compactMap { $0.table(keys: ["path", "min_change", "levels", "hysteresis", "quiet"]) }
        let hasLevels = tables.contains { $0.mentions("levels") }
        let liftsQuiet = tables.contains { $0["quiet"]?.value.text.lowercased() == "false" }
        return tables.compactMap { table in
            let minChange = table["min_change"]?.threshold()
            let levels = table["levels"].map { Set($0.items.compactMap { $0.number() }).sorted() }
            let hysteresis = table["hysteresis"].flatMap { $0.number().flatMap($0.notNegative) }
            let quiet = table["quiet"]?.boolean()
            if !hasLevels { table.refuse("hysteresis", because: "has no effect without levels") }
            if quiet == true && !liftsQuiet {
                table.refuse("min_change", "levels", because: "has no effect with quiet = true")
            }
            return table.rulePath(orSet: "min_change, levels or quiet").map {
                Rule(path: $0, minChange: minChange, levels: levels, hysteresis: hysteresis, quiet: quiet)
            }
        }
    }

    /// `provider` is nil if it is not known, and then gets the benefit of the doubt.
    func listRules(for provider: (any Provider)?) -> [ListRule] {
        let areRankedByProvider = provider.map { $0.kind == .music } ?? true
        let makesLists = provider.map { $0.name == "xml" } ?? true
        let tables = items.compactMap { $0.table(keys: ["path", "key", "ranked", "moves", "min_move", "window"]) }
        let mayBeRanked = areRankedByProvider || tables.contains { $0.mentions("ranked") }
        return tables.compactMap { table in
            let key = table["key"]?.line()
            let ranked = table["ranked"]?.boolean()
            let moves = table["moves"]?.choice(Moves.self)
            let minMove = table["min_move"]?.integer(in: 1...1_000_000_000)
            let window = table["window"]?.boolean()
            if !(ranked ?? mayBeRanked) {
                table.refuse("moves", "min_move", because: "has no effect without ranked = true")
            }
            let path = makesLists ? table.required("path")?.jsonPath() : table.rulePath(orSet: "key, ranked or window")
            return path.map {
                ListRule(path: $0, key: key, ranked: ranked, moves: moves, minMove: minMove, window: window)
            }
        }
    }

    private func threshold() -> Threshold? {
        guard let text = token(expected: "a number, or a percentage such as \"0.5%\"") else { return nil }
        guard text.hasSuffix("%") else { return number(spelt: text).flatMap(notNegative).map(Threshold.absolute) }
        return number(spelt: String(text.dropLast()).trimmed).flatMap(notNegative).map(Threshold.percent)
    }

    private func notNegative(_ number: Number) -> Number? {
        number < 0 ? refused("cannot be negative") : number
    }
}

extension Table {
    fileprivate func rulePath(orSet settings: String) -> JSONPath? {
        if members.count == 1 && has("path") { setting.refuse("a path alone has no effect: add \(settings)") }
        return required("path")?.jsonPath()
    }
}
