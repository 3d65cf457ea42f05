import Documents

/// The events that last told of the alerts in force, which have their words and their times.
package struct AlertEvents {
    private struct Alert: Hashable {
        let feed: String
        let name: String
    }

    /// How many alert events to read at each try. The first is nearly always enough, and the last bounds the work.
    private static let counts = [50, 450, 1500, 3000]

    private var events: [Alert: JSON] = [:]

    /// `latest` gives that many alert events of some feeds, up to an id, newest first.
    package init(
        of feeds: [Snapshot], through newestID: Int,
        latest: (_ count: Int, _ feeds: [String], _ id: Int) throws(ClientError) -> [JSON]
    ) throws(ClientError) {
        var missing = Set(feeds.flatMap { feed in feed.alerts.map { Alert(feed: feed.feed, name: $0) } })
        var end = newestID
        for count in Self.counts where !missing.isEmpty {
            // Leaving out the feeds that are done keeps one's flapping alert from burying those of the others.
            let read = try latest(count, Set(missing.map(\.feed)).sorted(), end)
            for event in read {
                let alert = Alert(feed: event["feed"]?.string ?? "", name: event["name"]?.string ?? "")
                if missing.remove(alert) != nil { events[alert] = event }
            }
            guard read.count == count, let oldest = read.last?["id"]?.int else { return }
            end = oldest - 1
        }
    }

    /// Nil if the log no longer has it, or it is too far back.
    package subscript(feed: String, name: String) -> JSON? { events[Alert(feed: feed, name: name)] }
}
