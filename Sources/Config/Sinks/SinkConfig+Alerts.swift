import Documents
import Feeds

extension SinkConfig {
    /// Not a mistake, since a feed may be about to get the alert. `entries` are the tables of all sinks.
    func warnOfUnknownAlerts(among allFeeds: [FeedConfig], entries: [Setting]) {
        guard let alerts else { return }
        var known: Set<String> = []
        for feed in allFeeds where feeds?.contains(feed.name) ?? true {
            known.formUnion(feed.recipe.options.alerts.map(\.name))
        }
        let setting = entries.first { $0.name == name }?.members?.first { $0.name == "alerts" }
        for alert in alerts.subtracting(known).sorted() {
            let advice = alert.suggestion(among: known.sorted())
            setting?.warn("none of the sink's feeds has an alert \"\(alert)\"\(advice)")
        }
    }
}
