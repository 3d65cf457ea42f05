import Client
import Display
import Documents

/// The feeds at a glance: what needs attention, a card for each, and the latest events.
struct OverviewPage {
    private static let pageSize = 24
    private static let mostNotices = 5
    private static let eventCount = 8

    private let context: Context
    private let status: JSON
    private let shown: (feeds: [Snapshot], total: Int)
    private let troubled: (feeds: [Snapshot], total: Int)
    private let alerted: (feeds: [Snapshot], total: Int)
    private let alertNotices: [Fragment]
    private let events: [JSON]

    init(_ context: Context) throws(ClientError) {
        self.context = context
        let client = context.client
        let request = context.request
        let states = request["state"].map { [$0] } ?? []
        func feeds(from offset: Int) throws(ClientError) -> (feeds: [Snapshot], total: Int) {
            try client.feeds(search: request["q"]?.trimmed, states: states, offset: offset, limit: Self.pageSize)
        }
        let asked = try feeds(from: (request.page - 1) * Self.pageSize)
        let isPastEnd = asked.feeds.isEmpty && asked.total > 0
        shown = isPastEnd ? try feeds(from: context.rows(of: asked.total, pageSize: Self.pageSize).lowerBound) : asked
        status = try client.status()
        troubled = try client.feeds(states: ["failing", "stale"], limit: Self.mostNotices)
        alerted = try client.feeds(states: ["alert"], limit: Self.mostNotices)
        alertNotices = try context.alertNotices(of: alerted.feeds)
        events = try EventLog(client: client, feeds: []).latest(Self.eventCount, through: status["event_id"]?.int ?? 0)
    }

    var page: Page {
        let cards = shown.feeds.map { Card(context: context, feed: $0).html }
        let hasFeeds = count("total") > 0
        let empty = hasFeeds ? "No feed matches." : "No feeds yet. Add one to the config, then run pollerd reload."
        let content: Fragment = """
            <div class="bar"><h1>Feeds</h1>\(filters)\(context.searchForm("Find a feed", keeping: ["state"]))</div>\
            <ul class="notices">\(each: notices)</ul>\
            <div class="cards">\(each: cards)</div>\(if: cards.isEmpty, "<p class='none'>\(empty)</p>")\
            \(context.pager(total: shown.total, pageSize: Self.pageSize))\
            \(panel("Latest events", aside: link("All events →", to: "/events"), context.briefTimeline(events)))\
            \(credits(of: shown.feeds))
            """
        // A tab that is left open shows trouble in its title.
        let trouble = troubled.total + alerted.total
        return Page(title: trouble > 0 ? "(\(trouble)) Feeds" : "Feeds", content: content)
    }

    private func count(_ state: String) -> Int { status["feeds"]?[state]?.int ?? 0 }

    private var filters: Fragment {
        let counts = [("alert", alerted.total)] + ["failing", "stale", "paused"].map { ($0, count($0)) }
        let offered = counts.filter { state, count in count > 0 || state == context.request["state"] }
        let choices = offered.map { state, count -> (value: String?, text: String) in (state, "\(count) \(state)") }
        return context.choices("state", label: "State", [(nil, "all \(count("total"))")] + choices)
    }

    private var notices: [Fragment] {
        var notices = alertNotices + troubled.feeds.compactMap(context.troubleNotice)
        if alerted.total > alerted.feeds.count {
            notices.append("<li>\(link("All \(alerted.total) feeds with alerts", to: "/?state=alert"))</li>")
        }
        if troubled.total > troubled.feeds.count {
            let all = link("All \(troubled.total) failing or stale feeds", to: "/?state=failing,stale")
            notices.append("<li>\(all)</li>")
        }
        return DaemonTroubles.list(in: status, clock: context.clock).map { trouble -> Fragment in
            "<li class='notice bad'>\(badge("daemon", tone: "bad")) <span>\(trouble)</span></li>"
        } + notices
    }
}
