import Client
import Display
import Documents

/// Events, newest first.
extension Context {
    private static let changesShown = 8

    /// The id to read back from: the newest, unless an older page was asked for.
    func lastEventShown(newest: Int) -> Int {
        request["before"].flatMap { Int($0) }.map { min(max($0, 1) - 1, newest) } ?? newest
    }

    /// A page of them, each with its first changes. One more than `pageSize` shows that there are older ones.
    func timeline(_ events: [JSON], pageSize: Int, namesFeeds: Bool) -> Fragment {
        let shown = events.prefix(pageSize)
        let entries = shown.map { entry(for: $0, namesFeed: namesFeeds, details: firstChanges(of: $0)) }
        let older = events.count > pageSize ? shown.last?["id"]?.plainText : nil
        let isFirstPage = request["before"] == nil
        let links: Fragment = """
            \(if: !isFirstPage, link("← Newest", to: request.with(["before": nil])))\
            \(older.map { link("Older →", to: request.with(["before": $0])) })
            """
        return "\(list(of: entries))\(if: !links.isEmpty, "<nav class='pager' aria-label='Events'>\(links)</nav>")"
    }

    /// A line for each.
    func briefTimeline(_ events: [JSON]) -> Fragment {
        list(of: events.map { entry(for: $0, namesFeed: true, details: nil) })
    }

    private func list(of entries: [Fragment]) -> Fragment {
        entries.isEmpty ? "<p class='none'>No events.</p>" : "<ol class='timeline'>\(each: entries)</ol>"
    }

    private func entry(for event: JSON, namesFeed: Bool, details: Fragment?) -> Fragment {
        let id = event["id"]?.plainText ?? ""
        let feed = event["feed"]?.string ?? ""
        let type = event["type"]?.string ?? ""
        return """
            <li id="event-\(id)" class="\(type)"><p class="told"><span>\
            \(if: namesFeed, "<b>\(link(feed, to: address(["feeds", feed])))</b> ")\
            \(if: type != "changed", "\(event.typeBadge) ")\(event.words)</span>\
            <a class="when" href="\(address(["events", id]))">\(age(event["time"]?.timestamp))</a></p>\(details)</li>
            """
    }

    private func firstChanges(of event: JSON) -> Fragment? {
        guard let changes = event["changes"]?.items else { return nil }
        let review = Review(changes: changes.prefix(Self.changesShown)).html(textLimit: 400, rowLimit: 12)
        guard changes.count > Self.changesShown else { return review }
        let all = link("All \(changes.count) changes", to: address(["events", event["id"]?.plainText ?? ""]))
        return "\(review)<p class='more'>\(all)</p>"
    }

    /// The page asked for of any number of changes.
    func pagedReview(of changes: JSON) -> Fragment {
        let pageSize = 100
        let changes = changes.items
        let shown = changes[rows(of: changes.count, pageSize: pageSize)]
        let review = Review(changes: shown).html(textLimit: 5000, rowLimit: 100)
        return "\(review)\(pager(total: changes.count, pageSize: pageSize))"
    }
}

extension JSON {
    /// An event's type.
    var typeBadge: Fragment {
        let type = self["type"]?.string ?? ""
        let tones = ["failed": "bad", "alert": "alarm", "recovered": "good", "resolved": "good"]
        return badge(type == "initial" ? "first data" : type, tone: tones[type] ?? "plain")
    }
}
