import Documents
import Feeds

extension SinkConfig {
    /// Not a mistake, since a feed may be about to get the alert. `entries` are the tables of all sinks.
    func warnOfUnknownAlerts(among allFeeds: [FeedConfig], entries: [Setting]) {
        guard let alerts else { return }
        var known: Set<String> = []
        for feed in allFeeds where hears(feed.name) {
            known.formUnion(feed.recipe.options.alerts.map(\.name))
        }
        let setting = entries.first { $0.name == name }?.members?.first { $0.name == "alerts" }
        for alert in alerts.subtracting(known).sorted() {
            let advice = alert.suggestion(among: known.sorted())
            setting?.warn("none of the sink's feeds has an alert \"\(alert)\"\(advice)")
        }
    }

    /// A `message` about the data alone reads the same for a change, for an alert and for its end.
    func warnOfHiddenAlerts(among allFeeds: [FeedConfig], entries: [Setting]) {
        let named = Set(message.text?.fields.compactMap(\.firstStep) ?? [])
        guard named.contains("data"), named.isDisjoint(with: ["summary", "type"]), wantedTypes?.count != 1,
            wantedTypes?.contains("alert") ?? true,
            allFeeds.contains(where: { hears($0.name) && !$0.recipe.options.alerts.isEmpty })
        else { return }
        let setting = entries.first { $0.name == name }?.members?.first { $0.name == "message" }
        setting?.warn("an alert and its end would read alike; add {summary} or {type}, or choose with `types`")
    }
}
