import Documents
import Feeds
import Timekeeping

/// Reads the `[feeds.NAME]` tables, and lets feeds share what they have in common.
struct FeedReader {
    static let keys =
        [
            "provider", "url", "every", "cron", "timezone", "long_poll", "query", "headers", "method", "body", "auth",
            "tls", "proxy", "unix_socket", "timeout", "max_body", "cache", "budget", "fail_after", "stale_after",
            "max_unchanged", "pages", "history", "require", "ignore", "lists", "rules", "confirm",
        ] + providerKeys

    /// The keys that only some providers act on.
    static let providerKeys = [
        "select", "fields", "api_key", "latitude", "longitude", "place", "geocoding_url", "units", "language", "base",
        "symbols", "country", "chart", "limit", "artists",
    ]

    private let retention: Duration
    private let budgets: Names
    private let providerNames = Providers.all.map { $0.name }
    private var schedules = ScheduleReader()
    private var recipes: [Digest: Shared<Recipe>] = [:]
    private let plainDetails = Shared(FeedDetails())
    private var lastDetails: Shared<FeedDetails>?

    init(retention: Duration, budgets: Names) {
        self.retention = retention
        self.budgets = budgets
    }

    mutating func read(_ setting: Setting) -> FeedConfig? {
        guard var table = setting.table(keys: Self.keys) else { return nil }
        let provider = table.required("provider")?.choice(of: providerNames).flatMap(Providers.named)
        if let provider { Self.checkKeys(of: &table, for: provider) }

        let url = table["url"]?.secretURL()
        let schedule = schedules.read(table)
        let details = FeedDetails(table, url: url, budgets: budgets)
        var options = FeedOptions(table, provider: provider)
        options.retention = retention
        if case .longPoll(let longPoll) = schedule { options.delta = longPoll.delta }
        if options.delta {
            table.refuse("confirm", because: "has no effect with delta, where each item is reported once")
        }

        guard let provider else { return nil }
        if provider.obeysCacheStrictly && !details.obeysCache {
            table["cache"]?.refuse("the terms of \(provider.name) forbid asking again before a reply expires")
        }
        return FeedConfig(
            name: setting.name, recipe: share(Recipe(provider: provider, options: options)),
            schedule: schedule ?? .every(provider.defaultInterval), url: url, details: share(details))
    }

    /// Reports the keys that the provider lacks, and takes out those that it has no use for.
    private static func checkKeys(of table: inout Table, for provider: any Provider) {
        if provider.defaultURL == nil { table.required("url") }
        if provider.needsKey { table.required("api_key") }
        for member in table.members where providerKeys.contains(member.name) && !provider.keys.contains(member.name) {
            let advice = member.name == "api_key" && provider.defaultURL == nil ? ": use query, headers or auth" : ""
            table.remove(member.name, because: "has no effect with provider \"\(provider.name)\"\(advice)")
        }
        if provider.kind == .weather || provider.kind == .rates {
            table.remove("pages", because: "provider \"\(provider.name)\" gives no list whose pages could be joined")
        }
    }

    private mutating func share(_ recipe: Recipe) -> Shared<Recipe> {
        let key = Digest(of: recipe.entries.lines + String(recipe.options.delta))
        let shared = recipes[key] ?? Shared(recipe)
        recipes[key] = shared
        return shared
    }

    /// Generated feeds come in runs with the same details.
    private mutating func share(_ details: FeedDetails) -> Shared<FeedDetails> {
        if details == plainDetails.value { return plainDetails }
        if let lastDetails, lastDetails.value == details { return lastDetails }
        let shared = Shared(details)
        lastDetails = shared
        return shared
    }
}
