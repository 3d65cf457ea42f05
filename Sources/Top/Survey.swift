import Client
import Display
import Documents
import Timekeeping

/// The calls that `top` makes. They block, so they are made off the thread that draws.
protocol FeedSource: Sendable {
    func feeds() throws(ClientError) -> [Snapshot]
    func snapshot(of feed: String, at time: Timestamp?) throws(ClientError) -> Snapshot
    func history(
        of feed: String, path: String, since: Timestamp?, until: Timestamp?
    ) throws(ClientError) -> [HistoryPoint]
    func perform(_ action: DaemonClient.Action, on feed: String) throws(ClientError) -> Snapshot
    /// Newest first. An empty list stands for all.
    func latestEvents(_ count: Int, of feeds: [String], types: [String], through id: Int) throws(ClientError) -> [JSON]
}

extension DaemonClient: FeedSource {
    func latestEvents(_ count: Int, of feeds: [String], types: [String], through id: Int) throws(ClientError) -> [JSON]
    {
        try EventLog(client: self, feeds: feeds, types: types).latest(count, through: id)
    }
}

/// One look at the daemon: every feed's state, but the data of only those that are on the screen and have polled.
struct Survey {
    /// The feed whose items are shown, and the snapshot that they came from.
    var opened: (name: String, snapshot: Snapshot?)?
    /// The feeds that are on the screen, or nil before any are known.
    var visible: [String]?
    var trends: [String: Trend]
    /// Nil while it is hidden.
    var pane: EventPane?
    var feeds: [Snapshot] = []

    /// Enough to fill the first screen.
    private static let firstVisible = 50

    func updated(from source: any FeedSource) throws(ClientError) -> Survey {
        var result = Survey(opened: opened, trends: [:], feeds: try source.feeds())
        let wanted = Set(visible ?? result.feeds.prefix(Self.firstVisible).map(\.feed))
        for feed in result.feeds {
            if feed.feed == opened?.name, feed.revision != opened?.snapshot?.revision {
                result.opened?.snapshot = try source.snapshot(of: feed.feed, at: nil)
            }
            var trend = trends[feed.feed]
            if wanted.contains(feed.feed), feed.revision != trend?.revision {
                trend = (try? Trend(of: feed, extending: trend, from: source)) ?? trend
            }
            result.trends[feed.feed] = trend
        }
        result.pane = try pane?.updated(for: opened?.name, among: result.feeds, from: source)
        return result
    }
}

/// The latest values of a feed's first number, such as its temperature.
struct Trend {
    static let length = 12

    fileprivate let revision: Snapshot.Revision
    private var path: String?
    private var points: [HistoryPoint] = []

    var values: [Number] { points.compactMap { $0.value?.numeric } }

    fileprivate init(of feed: Snapshot, extending old: Trend?, from source: any FeedSource) throws(ClientError) {
        revision = feed.revision
        if let old, old.revision.store == revision.store, old.revision.hasData == revision.hasData {
            path = old.path
            points = old.points
        } else {
            path = try source.snapshot(of: feed.feed, at: nil).data?.leaves().first { $0.value.numeric != nil }?.pointer
        }
        guard let path else { return }
        // Rates change once a day, and most else many times.
        let reach = Duration.seconds((feed.kind == "rates" ? 21 : 1) * 86_400)
        let newest = points.last?.time
        let since = newest ?? feed.checkedAt.map { $0 - reach }
        for point in try source.history(of: feed.feed, path: path, since: since, until: nil) {
            let isNew = newest.map { point.time > $0 } ?? true
            let isDifferent = point.isBreak || point.value != points.last?.value
            if isNew && isDifferent { points.append(point) }
        }
        points = points.lastSeries.suffix(Self.length)
    }
}

extension Snapshot {
    /// Differs whenever the data may.
    fileprivate struct Revision: Equatable {
        let store: JSON?
        let checkedAt: Timestamp?
        let hasData: Bool
    }

    fileprivate var revision: Revision {
        Revision(store: json["store"], checkedAt: checkedAt, hasData: succeededAt != nil)
    }
}
