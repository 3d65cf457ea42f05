import Documents
import Feeds

/// Reads the `[feeds.NAME]` tables, and lets feeds share what they have in common.
struct FeedReader {
    private static let keys = FeedConfig.reference.map(\.name)

    /// The providers that act on each key that not all of them do.
    private static let providersByKey = Dictionary(
        FeedConfig.reference.compactMap { key in key.onlyFor.map { (key.name, $0) } }, uniquingKeysWith: +)

    private let retention: Duration
    private let defaults: FeedDefaults
    private let timings = Memo<Shared<FeedTiming>>(keys: FeedTiming.keys.names + ["provider", "pages"])
    private let sinksWithPaths: [SinkConfig]
    /// By the paths that sinks pick the feed's changes by, which are part of its recipe.
    private var recipes: [[String]: Memo<Shared<FingerprintedRecipe>?>] = [:]
    private let plainDetails = Shared(FeedDetails())
    private var lastDetails: Shared<FeedDetails>?
    /// Holding the owner keeps its identifier from being given to another object.
    private var recentParts: [ObjectIdentifier: (owner: AnyObject, parts: [StoredDigest.Part])] = [:]

    init(retention: Duration, sinks: [SinkConfig], defaults: FeedDefaults) {
        self.defaults = defaults
        self.retention = retention
        sinksWithPaths = sinks.filter { $0.paths != nil }
    }

    mutating func read(_ setting: Setting) -> FeedConfig? {
        if let inner = Self.unquotedPart(of: setting) {
            setting.refuseKey("a name with a dot needs quotes, as in [feeds.\"\(setting.name).\(inner)\"]")
            return nil
        }
        guard let table = setting.table(keys: Self.keys) else { return nil }
        let defaults = defaults
        return defaults.apply(to: table) { read($0) }
    }

    private mutating func read(_ whole: Table) -> FeedConfig? {
        var table = whole
        let setting = table.setting
        // Without a known provider, the other keys are still worth checking.
        var provider: (any Provider)?
        Recipe.providerKey.read(table, into: &provider)
        let origin = Origin(table, provider: provider)
        origin.removeIdleKeys(from: &table)
        FeedTiming.removeIdleZone(from: &table)
        if let provider { Self.checkKeys(of: &table, for: provider, origin: origin) }

        var url: Secret?
        FeedConfig.urlKey.read(table, into: &url)
        let timing = timings.value(for: table) { Shared(FeedTiming(table, provider: provider)) }
        let details = share(FeedDetails(table, origin: origin, url: url))
        let watched = watchedPaths(of: setting.name, provider: provider)
        let recipe = recipeMemo(for: watched).value(for: table) {
            self.recipe(
                in: table, provider: provider, timing: timing.value, details: details.value, watchedPaths: watched)
        }
        guard let recipe else { return nil }
        if details.value.pages?.next == .number { Self.refuseFilter(in: recipe.value.recipe.options, of: table) }

        var parts = FeedConfig.urlKey.digestParts(of: url)
        parts += digestParts(of: recipe) { $0.recipe.digestParts }
        parts += digestParts(of: timing, make: FeedTiming.keys.digestParts)
        parts += digestParts(of: details) { $0.digestParts }
        return FeedConfig(
            name: setting.name, url: url, recipe: recipe, timing: timing, details: details, digestParts: parts)
    }

    /// Pages by number end at the first with no items, so all that came after one that it emptied would be missed.
    private static func refuseFilter(in options: FeedOptions, of table: Table) {
        guard (options.ofKind as? DocumentOptions)?.select?.hasFilter == true else { return }
        table["select"]?.refuse("a filter could empty a page that is not the last: filter with keep instead")
    }

    /// The sinks' paths that may name an item by its place. In XML any may, as a lone element has no index.
    private func watchedPaths(of feed: String, provider: (any Provider)?) -> [String] {
        let listening = sinksWithPaths.filter { $0.hears(feed) }
        return listening.flatMap { $0.paths ?? [] }.filter { path in
            provider?.listsShapeData == true || path.split(separator: "/").contains { Int($0) != nil }
        }
    }

    private mutating func recipeMemo(for watchedPaths: [String]) -> Memo<Shared<FingerprintedRecipe>?> {
        if let memo = recipes[watchedPaths] { return memo }
        let memo = Memo<Shared<FingerprintedRecipe>?>(
            keys: Recipe.keyNames + ["long_poll", "stream", "delta", "history"])
        recipes[watchedPaths] = memo
        return memo
    }

    private func recipe(
        in table: Table, provider: (any Provider)?, timing: FeedTiming, details: FeedDetails, watchedPaths: [String]
    )
        -> Shared<FingerprintedRecipe>?
    {
        var options = FeedOptions(table, provider: provider, keepsHistory: details.keepsHistory)
        options.retention = retention
        options.watchedPaths = watchedPaths
        options.delta = timing.isDelta
        if options.delta {
            table.refuse("values", because: "cannot be used with delta, where each reply holds only what is new")
            table.refuse("confirm", because: "has no effect with delta, where each item is reported once")
        }
        guard let provider else { return nil }
        let recipe = Recipe(provider: provider, options: options)
        recipe.checkRecalls(in: table, keepsHistory: details.keepsHistory)
        return Shared(FingerprintedRecipe(recipe))
    }

    /// TOML reads `[feeds.a.b]` as a table `b` inside a feed `a` that has nothing else.
    private static func unquotedPart(of setting: Setting) -> String? {
        let members = setting.value.children
        let hasOnlyUnknownTables = members.allSatisfy { $0.kind == .table && !keys.contains($0.key) }
        return hasOnlyUnknownTables ? members.first?.key : nil
    }

    /// Reports the keys that the provider lacks, and takes out those that it has no use for.
    private static func checkKeys(of table: inout Table, for provider: any Provider, origin: Origin) {
        let needsURL = origin == .web && provider.defaultURL == nil
        if needsURL { table.required("url") }
        if origin == .feeds { table.required("from") }
        if origin == .web && provider.apiKey == .required { table.required("api_key") }
        for member in table.members {
            guard let providers = providersByKey[member.name], !providers.contains(provider.name) else { continue }
            let advice = member.name == "api_key" && needsURL ? ": use query, headers or auth" : ""
            table.remove(member.name, because: "has no effect with provider \"\(provider.name)\"\(advice)")
        }
        if !provider.kind.hasList {
            table.remove("pages", because: "provider \"\(provider.name)\" gives no list whose pages could be joined")
        }
    }

    /// Generated feeds come in runs with the same details.
    private mutating func share(_ details: FeedDetails) -> Shared<FeedDetails> {
        if details == plainDetails.value { return plainDetails }
        if let lastDetails, lastDetails.value == details { return lastDetails }
        let shared = Shared(details)
        lastDetails = shared
        return shared
    }

    /// Works out a shared value's parts once, but keeps few of them, since every feed may have values of its own.
    private mutating func digestParts<Value>(
        of shared: Shared<Value>, make: (Value) -> [StoredDigest.Part]
    ) -> [StoredDigest.Part] {
        if let known = recentParts[ObjectIdentifier(shared)] { return known.parts }
        if recentParts.count == 256 { recentParts.removeAll(keepingCapacity: true) }
        let parts = make(shared.value)
        recentParts[ObjectIdentifier(shared)] = (owner: shared, parts: parts)
        return parts
    }
}
