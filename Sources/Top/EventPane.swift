import Client
import Display
import Documents

/// What is shown under a list: the alerts in force, then the latest events.
struct EventPane {
    /// What it was read for. While that stays, there is nothing new to ask.
    private struct Subject: Equatable {
        let feed: String?
        let store: JSON?
        let newestID: Int
        let alerts: [[String]]
    }

    /// More than any screen shows.
    private static let mostEvents = 20

    private var subject: Subject?
    private var alerts: [(feed: String, name: String, event: JSON?)] = []
    /// Newest first.
    private var events: [JSON] = []

    /// The feed that it is about, or nil for all.
    var feed: String? { subject?.feed }

    var isEmpty: Bool { alerts.isEmpty && events.isEmpty }

    func updated(for feed: String?, among all: [Snapshot], from source: any FeedSource) throws(ClientError) -> EventPane
    {
        let alerted = all.filter { !$0.alerts.isEmpty && (feed == nil || $0.feed == feed) }.prefix(Self.mostEvents)
        let newestID = all.first?.eventID ?? 0
        var pane = EventPane()
        pane.subject = Subject(
            feed: feed, store: all.first?.json["store"], newestID: newestID,
            alerts: alerted.map { [$0.feed] + $0.alerts })
        if pane.subject == subject { return self }
        if newestID == 0 { return pane }

        let feeds = feed.map { [$0] } ?? []
        pane.events = try source.latestEvents(Self.mostEvents, of: feeds, types: [], through: newestID)
        let told = try AlertEvents(of: Array(alerted), through: newestID) { count, names, id throws(ClientError) in
            try source.latestEvents(count, of: names, types: ["alert"], through: id)
        }
        for snapshot in alerted {
            pane.alerts += snapshot.alerts.map { (snapshot.feed, $0, told[snapshot.feed, $0]) }
        }
        return pane
    }

    /// At most `height` lines, of which alerts take up to half.
    func lines(height: Int, width: Int, clock: LocalTime) -> [Line] {
        func rule(_ title: String) -> Line {
            Line("── \(title) " + String(repeating: "─", count: max(width - title.count - 4, 0)), .faint)
        }
        func line(_ event: JSON?, _ spans: [Span]) -> Line {
            let age = event?["time"]?.timestamp.map { clock.ago($0) } ?? ""
            return Line([Span(spaces: 8 - age.count), Span(age, .faint), Span(spaces: 2)] + spans)
        }
        var lines: [Line] = []
        if !alerts.isEmpty {
            lines = alerts.prefix(max(height / 2 - 1, 1)).map { feed, name, event in
                line(event, [Span("[\(name)] ", .bad), Span(event?["summary"]?.string ?? feed)])
            }
            lines.insert(rule("alerts in force"), at: 0)
        }
        lines += [rule("events")] + events.map { line($0, [EventView.summary(of: $0)]) }
        return Array(lines.prefix(height))
    }
}
