import Documents
import Timekeeping

/// One number of a feed over time, with what a plot of it needs.
package struct Curve: Sendable {
    package var path: String
    package var unit: String?
    /// Those whose crossing the feed reports.
    package var levels: [Number] = []
    /// Oldest first. One without a value starts a gap.
    package var points: [(time: Timestamp, value: Number?)] = []
    /// Whether the history was too long to be read whole, so that a brief spike may be missing.
    package var isThinned = false

    package init(path: String) { self.path = path }
}

/// What differs between two stored versions of a feed's data.
package struct Difference: Sendable {
    package let json: JSON

    /// The times of the two versions.
    package var from: Timestamp? { json["from"]?.timestamp }
    package var to: Timestamp? { json["to"]?.timestamp }
    package var changes: JSON { json["changes"] ?? [] }
}

extension DaemonClient {
    /// A part of the feeds whose name has `search` and that are in any of `states`, and how many there are in all.
    package func feeds(
        search: String? = nil, states: [String], offset: Int = 0, limit: Int
    ) throws(ClientError) -> (feeds: [Snapshot], total: Int) {
        var query: Query = [("search", search), ("offset", "\(offset)"), ("limit", "\(limit)")]
        query += states.map { ("state", $0) }
        let answer = try json("/v1/feeds", query)
        return ((answer["feeds"]?.elements ?? []).map(Snapshot.init), answer["total"]?.int ?? 0)
    }

    /// Without `since`, from the version before. `includingQuiet` also compares what the feed never reports.
    package func difference(
        in feed: String, since: Timestamp?, until: Timestamp?, includingQuiet: Bool
    ) throws(ClientError) -> Difference {
        let query: Query = [
            ("since", since?.description), ("until", until?.description), ("all", includingQuiet ? "true" : nil),
        ]
        return try Difference(json: json(Self.route(feed) + "/diff", query))
    }

    /// The curves at `paths`, or with none those of the first `choose` numbers, from about `limit` versions at most.
    package func curves(
        of feed: String, paths: [String], choose: Int = 1, since: Timestamp?, until: Timestamp? = nil, limit: Int
    ) throws(ClientError) -> [Curve] {
        var query: Query = [("since", since?.description), ("until", until?.description)]
        query += [("choose", "\(choose)"), ("limit", "\(limit)")]
        query += paths.map { ("path", $0.isEmpty ? "$" : $0) }
        let answer = try json(Self.route(feed) + "/curves", query)
        return (answer["curves"]?.elements ?? []).map { json in
            var curve = Curve(path: json["path"]?.string ?? "")
            curve.unit = json["unit"]?.string
            curve.levels = json["levels"]?.elements?.compactMap(\.number) ?? []
            curve.points = (json["points"]?.elements ?? []).compactMap { point in
                point["time"]?.timestamp.map { ($0, point["value"]?.number) }
            }
            curve.isThinned = answer["thinned"] == true
            return curve
        }
    }
}
