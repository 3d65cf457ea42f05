import Client
import Config
import Documents
import Feeds
import Timekeeping

/// The versions of a feed's data that the daemon has stored, as the config on disk would have got them.
struct StoredHistory {
    /// The time of the first version, or a time before it.
    let start: Timestamp?
    /// Fixed, so that each pass sees the same versions.
    let end = Timestamp.now
    /// When the feed last started afresh, if that cut the time asked for short. What came before is other data.
    let freshStart: Timestamp?

    private let feed: FeedConfig
    private let client: DaemonClient
    private let pathsToIgnore: [JSONPath]

    /// It begins with the version that was in force at `since`.
    init(of feed: FeedConfig, since: Timestamp?, client: DaemonClient) throws {
        self.feed = feed
        self.client = client
        guard feed.keepsHistory else {
            throw Failure(
                message: "\(feed.name) has history = false, so there is no past to go through",
                advice: "Save some replies, and give each with --file.", status: .failed)
        }
        let stored = DataMarks(json: try client.dataMarks(of: feed.name))
        do {
            pathsToIgnore = try stored.pathsLeftToIgnore(by: feed)
        } catch {
            throw Failure(
                message: "\(feed.name): its `\(error.key)` differs from the daemon's, so the stored data cannot show "
                    + "what it would get",
                advice: "Save some replies, and give each with --file.", status: .failed)
        }

        var lastInitial: Timestamp?
        try EventLog(client: client, feeds: [feed.name], types: ["initial"]).read(after: nil, since: since) { events in
            lastInitial = events.last?["time"]?.timestamp
        }
        freshStart = lastInitial
        let versionInForce = since.flatMap { try? client.snapshot(of: feed.name, at: $0).changedAt }
        start = lastInitial ?? versionInForce ?? since
    }

    func forEachVersion(_ visit: (_ data: JSON, _ time: Timestamp) throws -> Void) throws {
        var pages = HistoryPages(client: client, feed: feed.name, path: "", since: start, until: end)
        while let points = try pages.next() {
            for point in points {
                guard let data = point.value else { continue }
                try visit(feed.recipe.reshaping(data, ignoring: pathsToIgnore), point.time)
            }
        }
    }
}
