import Documents
import Feeds
import Timekeeping

/// Reads the `[feeds.NAME]` tables, and lets feeds share what they have in common.
struct FeedReader {
    static let keys = ["provider", "url"] + ScheduleReader.keys + FeedDetails.keys + FeedOptions.keys

    private let retention: Duration
    private let budgets: Names
    private let providerNames = Providers.all.map { $0.name }
    private var scheduleReader = ScheduleReader()
    private let schedules = Memo<Schedule?>(keys: ScheduleReader.keys + ["pages"])
    private let recipes = Memo<SharedRecipe?>(keys: FeedOptions.keys + ["provider", "long_poll"])
    private let plainDetails = SharedDetails(FeedDetails())
    private var lastDetails: SharedDetails?

    init(retention: Duration, budgets: Names) {
        self.retention = retention
        self.budgets = budgets
    }

    mutating func read(_ setting: Setting) -> FeedConfig? {
        if let inner = Self.unquotedPart(of: setting) {
            setting.refuseKey("a name with a dot needs quotes, as in [feeds.\"\(setting.name).\(inner)\"]")
            return nil
        }
        guard var table = setting.table(keys: Self.keys) else { return nil }
        let name = table.required("provider")?.choice(of: providerNames)
        let provider = name.flatMap(providerNames.firstIndex).map { Providers.all[$0] }
        if let provider { Self.checkKeys(of: &table, for: provider) }

        let url = table["url"]?.secretURL()
        let schedule = schedules.value(for: table) { scheduleReader.read(table) }
        let details = FeedDetails(table, url: url, budgets: budgets)
        let recipe = recipes.value(for: table) { self.recipe(in: table, provider: provider, schedule: schedule) }

        guard let provider, let recipe else { return nil }
        if provider.obeysCacheStrictly && !details.obeysCache {
            table["cache"]?.refuse("the terms of \(provider.name) forbid asking again before a reply expires")
        }
        return FeedConfig(
            name: setting.name, recipe: recipe, schedule: schedule ?? .every(provider.defaultInterval), url: url,
            details: share(details))
    }

    private func recipe(in table: Table, provider: (any Provider)?, schedule: Schedule?) -> SharedRecipe? {
        var options = FeedOptions(table, provider: provider)
        options.retention = retention
        if case .longPoll(let longPoll) = schedule, longPoll.delta {
            options.delta = true
            table.refuse("confirm", because: "has no effect with delta, where each item is reported once")
        }
        return provider.map { SharedRecipe(Recipe(provider: $0, options: options)) }
    }

    /// TOML reads `[feeds.a.b]` as a table `b` inside a feed `a` that has nothing else.
    private static func unquotedPart(of setting: Setting) -> String? {
        let members = setting.value.children
        return members.allSatisfy { $0.kind == .table && !keys.contains($0.key) } ? members.first?.key : nil
    }

    /// Reports the keys that the provider lacks, and takes out those that it has no use for.
    private static func checkKeys(of table: inout Table, for provider: any Provider) {
        if provider.defaultURL == nil { table.required("url") }
        if provider.needsKey { table.required("api_key") }
        for member in table.members
        where FeedOptions.providerKeys.contains(member.name) && !provider.keys.contains(member.name) {
            let advice = member.name == "api_key" && provider.defaultURL == nil ? ": use query, headers or auth" : ""
            table.remove(member.name, because: "has no effect with provider \"\(provider.name)\"\(advice)")
        }
        if provider.kind == .weather || provider.kind == .rates {
            table.remove("pages", because: "provider \"\(provider.name)\" gives no list whose pages could be joined")
        }
    }

    /// Generated feeds come in runs with the same details.
    private mutating func share(_ details: FeedDetails) -> SharedDetails {
        if details == plainDetails.value { return plainDetails }
        if let lastDetails, lastDetails.value == details { return lastDetails }
        let shared = SharedDetails(details)
        lastDetails = shared
        return shared
    }
}
