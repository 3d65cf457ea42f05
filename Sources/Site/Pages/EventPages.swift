import Client
import Display
import Documents

/// The events of all feeds, as diffs.
struct EventsPage {
    private static let pageSize = 30

    private let context: Context
    private let events: [JSON]

    init(_ context: Context) throws(ClientError) {
        self.context = context
        let newest = try context.client.status()["event_id"]?.int ?? 0
        events = try context.chosenEvents.latest(Self.pageSize + 1, through: context.lastEventShown(newest: newest))
    }

    var page: Page {
        let types: [(value: String?, text: String)] = [
            (nil, "all"), ("changed", "changes"), ("alert,resolved", "alerts"), ("failed,recovered", "outages"),
        ]
        let content: Fragment = """
            <div class="bar"><h1>Events</h1>\(context.choices("type", label: "Type", types))</div>\
            <section class="panel">\(context.timeline(events, pageSize: Self.pageSize, namesFeeds: true))</section>
            """
        return Page(title: "Events", content: content, feed: context.request["feed"], tab: "/events")
    }
}

/// One event, whole.
struct EventPage {
    let context: Context
    let event: JSON

    var page: Page {
        let feed = event["feed"]?.string ?? ""
        let title = "Event \(event["id"]?.plainText ?? "")"
        let time = event["time"]?.timestamp.map(context.clock.text) ?? ""
        let content: Fragment = """
            <div class="bar"><h1>\(title)</h1>\(event.typeBadge)</div>\
            <p class="faint facts">\(link(feed, to: address(["feeds", feed]))) · \(time)</p>\
            <p class="headline facts">\(event.words)</p>\(details)
            """
        return Page(title: title, content: content, feed: feed, tab: "/events")
    }

    private var details: Fragment? {
        if let changes = event["changes"] {
            return panel(counted(changes.items.count, "change"), context.pagedReview(of: changes))
        }
        if let error = event["error"] { return panel("Error", DataView(context: context, data: error).html) }
        return event["data"].map { panel("Data", DataView(context: context, data: $0).html) }
    }
}

extension Context {
    /// Those of the request's `feed` and `type`.
    var chosenEvents: EventLog {
        EventLog(client: client, feeds: request["feed"].map { [$0] } ?? [], types: request["type"].map { [$0] } ?? [])
    }
}
