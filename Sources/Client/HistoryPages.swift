import Documents
import Timekeeping

/// Reads the history of one value a page at a time, so that a long one need not fit in memory.
package struct HistoryPages {
    private let client: DaemonClient
    private let route: String
    private let query: DaemonClient.Query
    private var start: String?
    private var lastValue: JSON?
    private var isAtEnd = false

    /// An empty `path` stands for the whole data.
    package init(client: DaemonClient, feed: String, path: String, since: Timestamp?, until: Timestamp?) {
        self.client = client
        route = DaemonClient.route(feed) + "/history"
        query = [("path", path), ("until", until?.description)]
        start = since?.description
    }

    /// Nil after the last page.
    package mutating func next() throws(ClientError) -> [HistoryPoint]? {
        if isAtEnd { return nil }
        let page = try client.json(route, query + [("since", start)])
        let next = page["next"]?.string
        isAtEnd = next == nil || next == start
        start = next
        var points = (page["points"]?.elements ?? []).compactMap(HistoryPoint.init(json:))
        // A page may begin with the value that the one before ended on.
        if let first = points.first, !first.isBreak, first.value == lastValue { points.removeFirst() }
        if let last = points.last { lastValue = last.value }
        return points
    }
}
