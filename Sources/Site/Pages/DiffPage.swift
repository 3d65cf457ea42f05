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
    /// Whether no reported value differs, so that the quiet ones are shown instead.
    private let isOnlyQuiet: Bool

    init(_ context: Context, feed: String) throws {
        self.context = context
        self.feed = feed
        let request = context.request
        let since = try context.clock.parse(request["since"] ?? Self.usualAge)
        let until = try request["until"].map(context.clock.parse)
        let wantsAll = request["all"] != nil
        let asked = try context.client.difference(in: feed, since: since, until: until, includingQuiet: wantsAll)
        isOnlyQuiet = !wantsAll && asked.changes.items.isEmpty && asked.from != asked.to
        difference =
            isOnlyQuiet
            ? try context.client.difference(in: feed, since: since, until: until, includingQuiet: true) : asked
    }

    var page: Page {
        let ages = ["1h", Self.usualAge, "7d", "30d"].map { (value: $0 == Self.usualAge ? nil : $0, text: $0) }
        let times = [difference.from, difference.to].compactMap(\.self).map(context.clock.text)
        let count = difference.changes.items.count
        let remark: Fragment = "\(if: isOnlyQuiet, "<p class='more'>Only quiet values differ.</p>")"
        let review: Fragment = "\(context.pagedReview(of: difference.changes))\(remark)"
        let body: Fragment = count == 0 ? "<p class='none'>Nothing differs.</p>" : review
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
