import Client
import Display
import Documents

/// How a feed is doing, wherever it is shown.
extension Snapshot {
    var link: Fragment { "<a href='\(address(["feeds", feed]))'>\(feed)</a>" }

    var badges: Fragment {
        let cell = stateCell
        let state = badge(cell.text, tone: cell.style == .good ? "good" : cell.style == .bad ? "bad" : "caution")
        return "<span class='badges'>\(each: alerts.map { badge($0, tone: "alarm") })\(state)</span>"
    }

    /// The attribution that its provider requires.
    var credit: String? { json["credit"]?.string }
}

func badge(_ text: String, tone: String) -> Fragment { "<span class='badge \(tone)'>\(text)</span>" }

func credits(of feeds: [Snapshot]) -> Fragment {
    let texts = Set(feeds.compactMap(\.credit)).sorted()
    return "\(if: !texts.isEmpty, "<footer>\(texts.joined(separator: " · "))</footer>")"
}

extension Context {
    /// When it last changed, and when it was last checked.
    func ages(of feed: Snapshot) -> Fragment {
        let changed: Fragment = "\(with: feed.changedAt, { "changed \(age($0)) · " })"
        return feed.checkedAt.map { "\(changed)checked \(age($0))" } ?? "not checked yet"
    }

    /// A line for each alert in force, in the words that it was last told in.
    func alertNotices(of feeds: [Snapshot]) throws(ClientError) -> [Fragment] {
        let feeds = feeds.filter { !$0.alerts.isEmpty }
        guard let newest = feeds.first?.eventID else { return [] }
        let events = try AlertEvents(of: feeds, through: newest) { count, names, id throws(ClientError) in
            try EventLog(client: client, feeds: names, types: ["alert"]).latest(count, through: id)
        }
        return feeds.flatMap { feed in
            feed.alerts.map { name -> Fragment in
                let event = events[feed.feed, name]
                return """
                    <li class="notice alarm">\(badge(name, tone: "alarm")) <b>\(feed.link)</b> \
                    <span>\(event?.words ?? "")</span>\
                    \(with: event?["time"]?.timestamp, { "<small>\(age($0))</small>" })</li>
                    """
            }
        }
    }

    /// Why it is failing or stale, if it is.
    func troubleNotice(of feed: Snapshot) -> Fragment? {
        guard feed.error != nil || feed.isStale else { return nil }
        let tone = feed.error == nil ? "caution" : "bad"
        return """
            <li class="notice \(tone)">\(badge(feed.stateCell.text, tone: tone)) <b>\(feed.link)</b> \
            <span>\(feed.error ?? "The data may be out of date.")</span>\
            \(with: feed.succeededAt, { "<small>last success \(age($0))</small>" })</li>
            """
    }
}

extension JSON {
    /// An event's summary, without the feed's name that it starts with, nor a word that its badge would repeat.
    var words: String {
        let summary = self["summary"]?.string ?? ""
        let opening = (self["feed"]?.string ?? "") + (self["type"] == "failed" ? ": failing: " : ": ")
        return summary.hasPrefix(opening) ? String(summary.dropFirst(opening.count)) : summary
    }
}
