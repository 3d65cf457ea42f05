import Config
import Documents
import Engine
import Platform
import Server
import Timekeeping

extension Routes {
    func pastSnapshot(_ exchange: Exchange, of feed: FeedRunner, at time: Timestamp) {
        let gone = Problem(410, "No snapshot of \(feed.config.name) from \(time.wholeSeconds) is kept.")
        snapshots.read(feed, at: time) { [self] result in
            switch result {
            case .success(let snapshot?): answer(exchange, with: .success(snapshot))
            case .success(nil): exchange.respond(gone)
            case .failure(let error): exchange.respond(Problem(error))
            }
        }
    }

    func history(_ exchange: Exchange, of feed: FeedRunner, query: Query) throws(Problem) {
        let select = try Self.selector(query["path"] ?? "")
        let since = try query.time("since")
        let until = try query.time("until")
        let reading = feed.readHistory(of: select, since: since, until: until, \.json.bytes) { [self] result in
            answer(exchange, with: result.mapError(Problem.init))
        }
        exchange.onEnd = reading.cancel
    }

    private static func selector(_ text: String) throws(Problem) -> @Sendable (JSON) -> JSON? {
        if let pointer = Pointer(text) { return { pointer.resolve(in: $0) } }
        guard let path = try? JSONPath(relaxed: text), path.isSingular else {
            throw Problem(400, "The path must name one value, as /rates/USD and rates.USD do.")
        }
        return { try? path.values(in: $0).first }
    }
}

extension HistoryPage {
    fileprivate var json: JSON {
        let list = points.map { point in
            JSON(object: [
                "time": JSON(point.time.description), "value": point.value, "break": point.isBreak ? true : nil,
            ])
        }
        return JSON(object: ["points": JSON(array: list), "next": next.map { JSON($0.description) }])
    }
}
