import Client
import Config
import Documents
import Feeds
import Timekeeping

/// The versions of a feed's data that the daemon has stored, as the config on disk would have got them.
struct StoredHistory {
    /// The time of the first version, or a time before it.
    private let start: Timestamp?
    /// Fixed, so that each pass sees the same versions.
    let end = Timestamp.now
    /// When the feed last started afresh or had its values edited, if that cut the time asked for short. What came before is other data.
    let freshStart: Timestamp?

    private let startOfPast: Timestamp?
    private let feed: FeedConfig
    private let client: DaemonClient
    private let reshaping: Reshaping

    /// It begins with the version that was in force at `since`.
    init(of feed: FeedConfig, since: Timestamp?, client: DaemonClient) throws {
        self.feed = feed
        self.client = client
        guard feed.keepsHistory else {
            throw Failure(
                message: "\(feed.name) has history = false, so there is no past to go through",
                advice: "Save some replies, and give each with --file.", status: .failed)
        }
        let marks = try client.dataMarks(of: feed.name)
        let stored = DataMarks(json: marks)
        do {
            reshaping = try stored.reshaping(for: feed)
        } catch {
            throw Failure(
                message: "\(feed.name): its `\(error.key)` differs from the daemon's, so the stored data cannot show "
                    + "what it would get",
                advice: "Save some replies, and give each with --file.", status: .failed)
        }

        let reach = feed.recipe.recalls.map(\.span).max() ?? .zero
        let earliest = since.map { $0 - reach }
        // Before an edit of a value that cannot be worked out again, the versions are of other data.
        let edits = DataMarks.editTimes(in: marks).filter { !feed.recipe.canRecompute($0.key) }
        let starts = try [Self.startOfSeries(of: feed, since: earliest, client: client), edits.values.max()]
        let seriesStart = starts.compactMap { $0 }.max()
        func timeOfVersion(inForceAt time: Timestamp?) -> Timestamp? {
            if let seriesStart, time.map({ $0 <= seriesStart }) ?? true { return seriesStart }
            return time.flatMap { try? client.snapshot(of: feed.name, at: $0).changedAt } ?? time
        }
        start = timeOfVersion(inForceAt: since)
        startOfPast = reach == .zero ? start : timeOfVersion(inForceAt: earliest)
        freshStart = seriesStart.flatMap { $0 >= since ?? $0 ? $0 : nil }
    }

    /// When the feed last started afresh, if it has since then. A backfill dates that before its `initial` event.
    private static func startOfSeries(of feed: FeedConfig, since: Timestamp?, client: DaemonClient) throws -> Timestamp?
    {
        var last: Timestamp?
        guard feed.recipe.backfill != nil else {
            try EventLog(client: client, feeds: [feed.name], types: ["initial"]).read(after: nil, since: since) {
                events in
                last = events.last?["time"]?.timestamp
            }
            return last
        }
        var pages = HistoryPages(client: client, feed: feed.name, path: "base", since: since, until: .now)
        while let points = try pages.next() { last = points.last(where: \.isBreak)?.time ?? last }
        return last
    }

    func forEachVersion(_ visit: (_ data: JSON, _ time: Timestamp) throws -> Void) throws {
        try forEachReading { reading, time, isEarlier in
            if !isEarlier { try visit(reading.data, time) }
        }
    }

    /// Also gives the versions before `start` that `past` can reach, as `isEarlier`.
    func forEachReading(_ visit: (Reading, _ time: Timestamp, _ isEarlier: Bool) throws -> Void) throws {
        var past = feed.recipe.emptyPast
        var pages = HistoryPages(client: client, feed: feed.name, path: "", since: startOfPast, until: end)
        while let points = try pages.next() {
            for point in points {
                guard let data = point.value else { continue }
                let context = Documents.Expression.Context(past: past, now: point.time)
                let reading = try feed.recipe.reshaping(data, by: reshaping, context: context)
                past.note(reading.data, at: point.time)
                try visit(reading, point.time, point.time < start ?? point.time)
            }
        }
    }
}
