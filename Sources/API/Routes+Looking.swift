import Config
import Documents
import Engine
import Feeds
import Platform
import Server
import Timekeeping

/// The routes behind diffs, plots and paged lists.
extension Routes {
    private static let usualVersions: Int64 = 500
    private static let mostVersions: Int64 = 10_000
    private static let mostCurves = 16

    /// The feeds that the query asks for, and how many there are before `offset` and `limit`.
    func chosenFeeds(_ query: Query) throws(Problem) -> (feeds: [FeedRunner], total: Int) {
        var feeds = engine.feeds
        if let states = query.list("state") {
            let tests = try states.map(Self.test)
            feeds.removeAll { feed in !tests.contains { $0(feed) } }
        }
        if let text = query["search"]?.lowercased() {
            feeds.removeAll { !$0.config.name.lowercased().includes(text) }
        }
        let offset = Int(try query.integer("offset", atLeast: 0) ?? 0)
        let limit = Int(try query.integer("limit", atLeast: 1) ?? .max)
        return (Array(feeds.dropFirst(offset).prefix(limit)), feeds.count)
    }

    private static func test(forState name: String) throws(Problem) -> (FeedRunner) -> Bool {
        if let state = FeedState(rawValue: name) { return { $0.state == state } }
        if name == "stale" { return { $0.isStale } }
        if name == "alert" { return { !$0.alertsInForce.isEmpty } }
        throw Problem(400, "There is no state \(JSON(name)). They are ok, failing, pending, paused, stale and alert.")
    }

    func difference(_ exchange: Exchange, of feed: FeedRunner, query: Query) throws(Problem) {
        let (since, until) = try Self.period(query)
        guard [nil, "true", "false"].contains(query["all"]) else {
            throw Problem(400, "The parameter all must be true or false.")
        }
        let name = feed.config.name
        let reading = feed.readDifference(since: since, until: until, includingQuiet: query["all"] == "true") {
            difference -> Result<[UInt8], Problem> in
            guard let difference else {
                let time = until.map { " from \($0.wholeSeconds)" } ?? ""
                return .failure(Problem(410, "No snapshot of \(name)\(time) is kept."))
            }
            return difference.json.map(\.bytes)
        } done: { [self] result in
            answer(exchange, with: result.mapError(Problem.init).flatMap { $0 })
        }
        exchange.onEnd = reading.cancel
    }

    func curves(_ exchange: Exchange, of feed: FeedRunner, query: Query) throws(Problem) {
        let limit = try query.integer("limit", atLeast: 1) ?? Self.usualVersions
        var request = Curves.Request(limit: Int(min(limit, Self.mostVersions)))
        (request.since, request.until) = try Self.period(query)
        request.choose = Int(try query.integer("choose", atLeast: 1) ?? 1)
        for (name, text) in exchange.query where name == "path" && !text.isEmpty {
            guard let path = try? DataPath(text), path.isSingular else {
                throw Problem(400, "A path must name one value, as /rates/USD and rates.USD do.")
            }
            request.paths.append(path)
        }
        guard max(request.paths.count, request.choose) <= Self.mostCurves else {
            throw Problem(400, "Ask for \(Self.mostCurves) curves at most.")
        }
        let reading = feed.readCurves(request, \.json.bytes) { [self] result in
            answer(exchange, with: result.mapError(Problem.init))
        }
        exchange.onEnd = reading.cancel
    }

    private static func period(_ query: Query) throws(Problem) -> (since: Timestamp?, until: Timestamp?) {
        let since = try query.time("since")
        let until = try query.time("until")
        if let since, let until, since > until { throw Problem(400, "The time asked for ends before it starts.") }
        return (since, until)
    }
}

extension Difference {
    fileprivate var json: Result<JSON, Problem> {
        let list = changes.map { JSON(array: $0.lazy.flatMap(\.json.eachElement)) }
        return list.map { JSON(object: ["from": JSON(from.description), "to": JSON(to.description), "changes": $0]) }
            .mapError { Problem(422, "The versions cannot be compared: \($0.message).") }
    }
}

extension Curves {
    fileprivate var json: JSON {
        JSON(object: ["curves": JSON(array: curves.map(\.json)), "thinned": JSON(isThinned)])
    }
}

extension Curves.Curve {
    fileprivate var json: JSON {
        let list = points.map { JSON(object: ["time": JSON($0.time.description), "value": $0.value.map { JSON($0) }]) }
        return JSON(object: [
            "path": JSON(path.text), "unit": unit.map { JSON($0) }, "levels": JSON(array: levels.map { JSON($0) }),
            "points": JSON(array: list),
        ])
    }
}
