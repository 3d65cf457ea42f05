import Client
import Display
import Documents
import Timekeeping

/// One feed: how it is doing, its data, its plots, and its events as diffs.
struct FeedPage {
    private static let eventsPerPage = 15
    /// How many of the latest events are marked on the plots.
    private static let eventsMarked = 100
    private static let plotCount = 4
    /// About one for each column of a plot.
    private static let versions = 500

    private let context: Context
    private let feed: Snapshot
    private let period: PlotPeriod
    private let curves: [Curve]
    /// Newest first, and with plots more than a page of them.
    private let events: [JSON]
    private let alertNotices: [Fragment]

    init(_ context: Context, feed name: String) throws(ClientError) {
        self.context = context
        let client = context.client
        let feed = try client.snapshot(of: name)
        self.feed = feed
        period = PlotPeriod.all.first { $0.name == context.request["range"] } ?? .usual(for: feed)
        let paths = context.request["path"].map { [$0] } ?? feed.pathsWorthPlotting(atMost: Self.plotCount)
        let isFirstPage = context.request["before"] == nil
        let hasPlots = isFirstPage && feed.data != nil && (!paths.isEmpty || feed.kind == "any")
        let since = max(context.clock.now - period.reach, Timestamp(milliseconds: 0))
        curves =
            hasPlots
            ? try client.curves(of: name, paths: paths, choose: Self.plotCount, since: since, limit: Self.versions) : []

        let count = curves.isEmpty ? Self.eventsPerPage + 1 : Self.eventsMarked
        let last = context.lastEventShown(newest: feed.eventID)
        events = try EventLog(client: client, feeds: [name]).latest(count, through: last)
        alertNotices = try context.alertNotices(of: [feed])
    }

    var page: Page {
        let warnings = feed.warnings.map { warning -> Fragment in
            "<li class='notice caution'>\(badge("warning", tone: "caution")) <span>\(warning)</span></li>"
        }
        let timeline = context.timeline(events, pageSize: Self.eventsPerPage, namesFeeds: false)
        let comparing = link("Compare with earlier →", to: address(["feeds", feed.feed, "diff"]))
        // Older events are what the reader came for, so nothing else is above them.
        let present: Fragment = context.request["before"] == nil ? "\(weather)\(plots)\(data)" : ""
        let content: Fragment = """
            <div class="bar"><h1>\(feed.feed)</h1>\(feed.badges)</div>\
            <p class="faint facts">\(feed.json["provider"]?.string ?? "") · \(context.ages(of: feed)) · \
            next poll \(feed.nextPollText(context.clock))</p>\
            <ul class="notices">\(each: alertNotices)\(context.troubleNotice(of: feed))\(each: warnings)</ul>\
            \(present)\(panel("Events", aside: feed.data == nil ? nil : comparing, timeline))\(credits(of: [feed]))
            """
        return Page(title: feed.feed, content: content, feed: feed.feed)
    }

    private var weatherView: WeatherView? {
        guard feed.kind == "weather", let data = feed.data else { return nil }
        return WeatherView(of: feed, data: data, clock: context.clock)
    }

    private var weather: Fragment? {
        guard let view = weatherView else { return nil }
        return
            "<div class='halves'>\(panel("Now", "\(view.now)\(view.day)"))\(view.week.map { panel("The week", $0) })</div>"
    }

    private var plots: Fragment? {
        if curves.isEmpty { return nil }
        let usual = PlotPeriod.usual(for: feed).name
        let periods = PlotPeriod.all.map { (value: $0.name == usual ? nil : $0.name, text: $0.name) }
        let hasUnmarked =
            events.count == Self.eventsMarked
            && events.last?["time"]?.timestamp ?? context.clock.now > context.clock.now - period.reach
        let remark = hasUnmarked ? "The latest \(Self.eventsMarked) events are marked." : nil
        let back = context.request["path"].map { _ in
            link("Back to the usual view", to: context.request.with(["path": nil]))
        }
        return panel(
            "History", aside: context.choices("range", label: "Time", periods),
            """
            <div class="halves">\(each: curves.map(figure))</div>\
            \(if: remark != nil || back != nil, "<p class='more'>\(remark ?? "") \(back)</p>")
            """)
    }

    private func figure(for curve: Curve) -> Fragment {
        let filter = try? ChangeFilter(DataPath(curve.path), in: feed.data)
        let marks = filter.map { filter in events.compactMap { Picture.Mark($0, about: filter) } } ?? []
        let picture = Picture(curve, marks: marks, end: context.clock.now, clock: context.clock)
        let title = title(of: curve)
        // A rate's unit starts with its own name.
        let unit = curve.unit.map { $0.hasPrefix(title + " ") ? String($0.dropFirst(title.count + 1)) : $0 } ?? ""
        let drawing: Fragment = picture?.element ?? "<p class='none'>It was not a number in that time.</p>"
        return """
            <figure><figcaption><b>\(title)</b> <span class="faint">\(unit)</span>\
            <small>\(picture?.summary ?? "")</small></figcaption>\(drawing)</figure>
            """
    }

    /// The way to the value, with an item's name in place of the way to the item.
    private func title(of curve: Curve) -> String {
        let tokens = Pointer.tokens(of: curve.path)
        guard let last = tokens.last else { return curve.path == "$" || curve.path.isEmpty ? "value" : curve.path }
        if tokens.count == 2, tokens[0] == feed.kind { return last }
        let parent = tokens.dropLast().map { "/" + Pointer.escape(member: $0) }.joined()
        let label = parent.isEmpty ? nil : feed.data.flatMap { Pointer(parent)?.resolve(in: $0)?.label }
        return (label.map { "\($0): \(last)" } ?? tokens.joined(separator: ".")).cut(to: 200)
    }

    private var data: Fragment? {
        guard let data = feed.data else { return nil }
        let search = context.searchForm("Search the data", keeping: ["range", "path"])
        let hasOwnView = ["music", "syndication", "warnings"].contains(feed.kind)
        guard hasOwnView, let all = data["items"]?.elements else {
            return panel("Data", aside: search, DataView(context: context, data: weatherView?.present ?? data).html)
        }
        let pageSize = feed.kind == "music" ? DataView.pageSize : 20
        let found = context.found(in: all)
        let items = found[context.rows(of: found.count, pageSize: pageSize)]
        let list =
            switch feed.kind {
            case _ where items.isEmpty: context.nothingFound
            case "music": ChartView(of: feed, client: context.client).html(items, isBrief: false)
            case "warnings": context.warnings(items, isBrief: false)
            default: context.news(items, isBrief: false)
            }
        let title =
            data["title"]?.string?.cut(to: 200) ?? counted(all.count, feed.kind == "warnings" ? "warning" : "item")
        return panel(title, aside: search, "\(list)\(context.pager(total: found.count, pageSize: pageSize))")
    }
}
