import Timekeeping

/// What the keys of all files can refer to while they are read.
final class ReadingContext {
    var budgets = Names(kind: "budget")
    var feeds = Names(kind: "feed")

    /// The defaults that the feed being read has turned out to have no use for.
    var idleDefaults: [String] = []
    /// The lines of each file that a list names, by its path.
    var listFiles: [String: [String]] = [:]

    private(set) lazy var systemZone = Zone.readSystem()
    /// Kept, since each zone is a file to find and parse.
    private var zones: [String: Result<Zone, TimeError>] = [:]
    private lazy var sortedFeeds = feeds.known.sorted()
    private var matches: [FeedPattern: [String]] = [:]

    /// In order of name.
    func feedNames(matching pattern: FeedPattern) -> [String] {
        guard pattern.isGlob else { return feeds.known.contains(pattern.text) ? [pattern.text] : [] }
        let names = matches[pattern] ?? pattern.matches(inSorted: sortedFeeds)
        matches[pattern] = names
        return names
    }

    func zone(named name: String) throws(TimeError) -> Zone {
        let result = zones[name] ?? Result { () throws(TimeError) in try Zone(named: name) }
        zones[name] = result
        return try result.get()
    }
}

/// The names of all budgets, or of all feeds, for the keys that refer to them.
struct Names {
    let kind: String
    var known: Set<String> = []
    /// False when a file could not be parsed, and so might define any name.
    var isComplete = true

    func resolve(_ setting: Setting) -> String? {
        guard let name = setting.token() else { return nil }
        if known.contains(name) || !isComplete { return name }
        let advice = setting.source.suggestion(for: name, among: known) ?? "there is no [\(kind)s.\(name)]"
        return setting.refused("unknown \(kind) \"\(name)\": \(advice)")
    }
}
