import Client
import Display
import Documents
import Timekeeping

/// A feed at a glance.
struct Card {
    private static let rowCount = 3
    /// Enough for a sparkline.
    private static let versions = 40

    let context: Context
    /// Without its data, which for a plain feed may be large and is not needed.
    let feed: Snapshot

    var html: Fragment {
        // A feed that was removed a moment ago must not spoil the page.
        let content = (try? content()) ?? headline
        return """
            <article class="card" id="feed-\(feed.feed)"><header><h2>\(feed.link)</h2>\(feed.badges)</header>\
            \(content)\(with: feed.error, { "<p class='error'>\($0)</p>" })\
            <p class="foot">\(context.ages(of: feed))</p>\
            </article>
            """
    }

    private var headline: Fragment {
        feed.headline.map { "<p class='headline'>\($0)</p>" } ?? "<p class='faint'>No data yet.</p>"
    }

    private func content() throws(ClientError) -> Fragment {
        guard feed.succeededAt != nil else { return headline }
        guard feed.kind != "any" else { return "\(headline)\(try sparkline())" }
        let snapshot = try context.client.snapshot(of: feed.feed)
        guard let data = snapshot.data else { return headline }
        let items = Array((data["items"] ?? []).eachElement.prefix(Self.rowCount))
        switch feed.kind {
        case "weather":
            let weather = WeatherView(of: snapshot, data: data, clock: context.clock)
            if let week = weather.briefWeek { return "\(weather.now)\(week)" }
            return "\(weather.now)\(try sparkline())"
        case "rates", "prices": return try quotes(of: snapshot)
        case "music" where !items.isEmpty:
            return ChartView(of: snapshot, client: context.client).html(items, isBrief: true)
        case "syndication" where !items.isEmpty: return context.news(items, isBrief: true)
        case "warnings" where !items.isEmpty: return context.warnings(items, isBrief: true)
        default: return headline
        }
    }

    private func sparkline() throws(ClientError) -> Fragment? {
        try curves(at: []).first.flatMap(sparkline)
    }

    private func sparkline(of curve: Curve) -> Fragment? {
        curve.points.count > 1 ? Picture(curve, end: context.clock.now, clock: context.clock)?.sparkline : nil
    }

    private func quotes(of snapshot: Snapshot) throws(ClientError) -> Fragment {
        let paths = snapshot.pathsWorthPlotting(atMost: Self.rowCount)
        if paths.isEmpty { return headline }
        let rows = try curves(at: paths).map { curve -> Fragment in
            """
            <li><b>\(Pointer.tokens(of: curve.path).last ?? "")</b><span>\(sparkline(of: curve))</span>\
            <span class="number">\(curve.points.last?.value?.short ?? "")</span></li>
            """
        }
        let base = snapshot.data?["base"]?.string.map { "for 1 \($0)" }
        let unit = base ?? snapshot.data?["currency"]?.string.map { "in \($0)" }
        return "<p class='faint'>\(unit ?? "")</p><ul class='quotes'>\(each: rows)</ul>"
    }

    private func curves(at paths: [String]) throws(ClientError) -> [Curve] {
        let since = context.clock.now - PlotPeriod.usual(for: feed).reach
        return try context.client.curves(of: feed.feed, paths: paths, since: since, limit: Self.versions)
    }
}

extension Snapshot {
    /// Empty where the kind of feed does not say, so that the daemon chooses.
    func pathsWorthPlotting(atMost count: Int) -> [String] {
        if kind == "weather" {
            let names = ["temperature", "wind_speed", "humidity", "pressure"].filter { data?[$0] != nil }
            return names.prefix(count).map { "/" + $0 }
        }
        guard let kind, kind == "rates" || kind == "prices", let names = data?[kind]?.members?.map(\.name) else {
            return []
        }
        // The headline has the best known ones.
        let leading = (headline ?? "").split(separator: " ").map(String.init).filter(names.contains)
        var seen: Set<String> = []
        let ordered = (leading + names).filter { seen.insert($0).inserted }
        return ordered.prefix(count).map { "/\(kind)/\(Pointer.escape(member: $0))" }
    }
}

/// How far back a plot goes.
struct PlotPeriod {
    static let all = [
        PlotPeriod("1h", hours: 1), PlotPeriod("24h", hours: 24), PlotPeriod("7d", hours: 7 * 24),
        PlotPeriod("30d", hours: 30 * 24),
        PlotPeriod("1y", hours: 365 * 24), PlotPeriod("all", hours: 100 * 365 * 24),
    ]

    let name: String
    let reach: Duration

    private init(_ name: String, hours: Int) {
        self.name = name
        reach = .seconds(hours * 3600)
    }

    /// Rates change once a day, and most else many times.
    static func usual(for feed: Snapshot) -> PlotPeriod { all[feed.kind == "rates" ? 3 : 2] }
}
