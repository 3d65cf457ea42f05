import Documents

/// Makes many feeds of one table. Each is the table as it was written, so its mistakes point to the user's own lines.
enum ForEach {
    private typealias Variable = (name: String, values: [String])

    static let reference = KeyReference(
        name: "for_each",
        help: """
            A table of lists, which makes a feed for each combination of their values. Each `{NAME}` in the feed's name \
            and strings is replaced
            """, isSecret: false, innerKeys: [])

    /// Stops soon after there are more feeds than a config may have.
    static func expand(_ entries: [Setting]) -> [Setting] {
        var feeds: [Setting] = []
        for entry in entries where feeds.count <= Configuration.maxFeeds {
            if let setting = entry.member(named: reference.name) {
                feeds += expand(entry, by: setting)
            } else {
                feeds.append(entry)
            }
        }
        return feeds
    }

    private static func expand(_ entry: Setting, by setting: Setting) -> [Setting] {
        guard let variables = variables(in: setting, of: entry.name) else {
            // What refers to these feeds would only repeat the mistake.
            setting.source.context.feeds.isComplete = false
            return []
        }
        var combinations: [[(name: String, value: String)]] = [[]]
        for (name, values) in variables {
            combinations = combinations.flatMap { start in values.map { start + [(name, $0)] } }
        }
        return combinations.map { combination in
            let placeholders = Placeholders(combination)
            return Setting(
                name: placeholders.fill(entry.name.utf8), value: entry.value.filled(with: placeholders),
                source: entry.source)
        }
    }

    private static func variables(in setting: Setting, of feed: String) -> [Variable]? {
        guard let members = setting.members else { return nil }
        if members.isEmpty { return setting.refused("name at least one, as in { country = [\"us\", \"gb\"] }") }
        let variables = members.compactMap { variable($0, of: feed) }
        guard variables.count == members.count else { return nil }
        let count = variables.reduce(1) { min($0 * $1.values.count, Configuration.maxFeeds + 1) }
        return count <= Configuration.maxFeeds ? variables : setting.refused("a config holds 100,000 feeds at most")
    }

    private static func variable(_ setting: Setting, of feed: String) -> Variable? {
        if setting.value.kind == .array, setting.value.children.isEmpty { return setting.refused("the list is empty") }
        let items = setting.items
        let values = items.compactMap { $0.line() }
        guard !values.isEmpty, values.count == items.count else { return nil }
        guard values.count == 1 || feed.includes("{\(setting.name)}") else {
            return setting.refused("each feed needs a name of its own, so put {\(setting.name)} in the table's name")
        }
        var seen: Set<String> = []
        if let repeated = values.first(where: { !seen.insert($0).inserted }) {
            return setting.refused("\"\(repeated.prefix(60))\" is given twice")
        }
        return (setting.name, values)
    }
}
