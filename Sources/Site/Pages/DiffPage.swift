import Client
import Display
import Documents
import Timekeeping

/// What differs in a feed between some time ago and now, as `pollerd diff --since` shows it.
struct DiffPage {
    private static let usualAge = "24h"

    private let context: Context
    private let feed: String
    private let difference: Difference

    init(_ context: Context, feed: String) throws {
        self.context = context
        self.feed = feed
        let request = context.request
        difference = try context.client.difference(
            in: feed, since: context.clock.parse(request["since"] ?? Self.usualAge),
            until: request["until"].map(context.clock.parse), includingQuiet: request["all"] != nil)
    }

    var page: Page {
        let ages = ["1h", Self.usualAge, "7d", "30d"].map { (value: $0 == Self.usualAge ? nil : $0, text: $0) }
        let times = [difference.from, difference.to].compactMap(\.self).map(context.clock.text)
        let count = difference.changes.items.count
        let body: Fragment =
            count == 0 ? "<p class='none'>Nothing differs.</p>" : context.pagedReview(of: difference.changes)
        let period: Fragment = "<span class='faint'>\(times.joined(separator: " → "))</span>"
        let content: Fragment = """
            <div class="bar"><h1>\(link(feed, to: address(["feeds", feed]))) then and now</h1>\
            \(context.choices("since", label: "Since", ages))\
            \(context.choices("all", label: "Values", [(nil, "reported values"), ("true", "quiet ones too")]))</div>\
            \(panel(counted(count, "difference"), aside: period, body))
            """
        return Page(title: "\(feed) then and now", content: content, feed: feed)
    }
}
