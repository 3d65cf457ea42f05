import Config
import Documents
import Engine
import Fetching
import Platform
import Server

/// The socket's routes and its access rules.
package final class Routes {
    /// Some connections are always left for quick questions.
    private static let maxHeldRequests = Server.maxConnections - 256
    /// Once clients have left this much unread, large answers are refused.
    private static let maxUnsentBytes = 64 << 20
    private static let largeAnswer = 32 << 10

    let engine: Engine
    let dispatcher: Dispatcher
    let supervisor: any Supervisor
    let snapshots: Snapshots
    let lookups: Lookups
    var commands: [Command] = []
    private var server: Server?

    package init(engine: Engine, dispatcher: Dispatcher, supervisor: any Supervisor) {
        self.engine = engine
        self.dispatcher = dispatcher
        self.supervisor = supervisor
        snapshots = Snapshots(engine: engine)
        lookups = Lookups(dispatcher: dispatcher, store: engine.store, environment: engine.environment)
    }

    /// Serves every route on a socket that is already listening, for as long as the process lives.
    package func serve(on listener: Int32, reactor: Reactor) throws(SystemError) {
        server = try Server(listener: listener, reactor: reactor, handler: handle)
    }

    package func serveMetrics(at address: ListenAddress, reactor: Reactor) throws(SystemError) {
        let listener = try Server.listen(host: address.host, port: address.port).listener
        _ = try Server(listener: listener, reactor: reactor, handler: handleMetricsOnly)
    }

    private func handle(_ exchange: Exchange) {
        do { try route(exchange) } catch { exchange.respond(error) }
    }

    private func handleMetricsOnly(_ exchange: Exchange) {
        if exchange.path == "/metrics" {
            handle(exchange)
        } else {
            exchange.respond(Problem(404, "Only /metrics is served here."))
        }
    }

    private func route(_ exchange: Exchange) throws(Problem) {
        try admit(exchange)
        switch exchange.path {
        case "/v1/status":
            try exchange.expectGet()
            exchange.respond(status)
        case "/v1/feeds":
            try listFeeds(exchange, query: exchange.expectGet("state", "search", "offset", "limit"))
        case "/v1/events":
            try events(exchange, query: exchange.expectGet("after", "feed", "type", "limit", "wait", "store", "since"))
        case "/v1/reload":
            try exchange.expectPost()
            reload(exchange)
        case "/v1/translate":
            try translate(exchange, query: exchange.expectGet("text", "to", "from"))
        case "/metrics":
            try exchange.expectGet()
            metrics(exchange)
        default:
            let parts = exchange.path.utf8.split(
                separator: UInt8(ascii: "/"), maxSplits: 5, omittingEmptySubsequences: false
            )
            .map { String(decoding: $0, as: UTF8.self) }
            if parts.count == 5, parts.starts(with: ["", "v1", "sinks"]), parts[4] == "test" {
                return try test(exchange, sink: parts[3], query: exchange.expectPost("event", "dry_run"))
            }
            guard parts.count >= 4, parts.starts(with: ["", "v1", "feeds"]) else { throw exchange.noSuchRoute }
            try route(
                exchange, feed: feed(named: parts[3]), action: parts.dropFirst(4).first, rest: parts.dropFirst(5).first)
        }
    }

    private func route(_ exchange: Exchange, feed: FeedRunner, action: String?, rest: String?) throws(Problem) {
        switch (action, rest) {
        case (nil, _):
            try snapshot(exchange, of: feed, at: exchange.expectGet("at").time("at"))
        case ("data", _):
            try exchange.expectGet()
            try data(exchange, of: feed, at: rest.map { "/" + $0 } ?? "")
        case ("history", nil):
            try history(exchange, of: feed, query: exchange.expectGet("path", "since", "until"))
        case ("curves", nil):
            try curves(exchange, of: feed, query: exchange.expectGet("path", "choose", "since", "until", "limit"))
        case ("diff", nil):
            try difference(exchange, of: feed, query: exchange.expectGet("since", "until", "all"))
        case ("marks", nil):
            try exchange.expectGet()
            exchange.respond(feed.config.dataMarks.json(withEdits: feed.valueEditTimes))
        case ("artwork", let id?):
            try exchange.expectGet()
            try artwork(exchange, of: feed, item: id)
        case (let action?, nil) where ["refresh", "pause", "resume", "reset"].contains(action):
            try exchange.expectPost()
            try control(exchange, feed: feed, action: action)
        default:
            throw exchange.noSuchRoute
        }
    }

    func feed(named name: String) throws(Problem) -> FeedRunner {
        if let feed = engine.feed(named: name) { return feed }
        let nearest = name.utf8.count <= 64 ? name.nearest(in: engine.feeds.prefix(5000).map(\.config.name)) : nil
        throw Problem(
            404, "There is no feed named \(JSON(name))." + (nearest.map { " Did you mean \(JSON($0))?" } ?? ""))
    }

    /// Call before holding a request open.
    func ensureRoomToWait() throws(Problem) {
        let open = server?.openExchanges ?? 0
        guard open <= Self.maxHeldRequests else {
            throw Problem(503, "\(Self.maxHeldRequests) requests are waiting already.", headers: [("Retry-After", "5")])
        }
    }

    func hasRoom(for bytes: [UInt8]) -> Bool {
        let unsent = server?.unsentBytes ?? 0
        return bytes.count <= Self.largeAnswer || unsent <= Self.maxUnsentBytes
    }

    /// Sends an answer that may be large.
    func answer(_ exchange: Exchange, with result: Result<[UInt8], Problem>, type: String = "application/json") {
        switch result {
        case .success(let body) where !hasRoom(for: body):
            exchange.respond(
                Problem(503, "Other clients have yet to read their large answers.", headers: [("Retry-After", "5")]))
        case .success(let body): exchange.respond(200, type: type, body: body)
        case .failure(let problem): exchange.respond(problem)
        }
    }

    private func reload(_ exchange: Exchange) {
        supervisor.reload { [engine] result in
            switch result {
            case .success(let report):
                let reload = report.feeds
                exchange.respond(
                    JSON(object: [
                        "feeds": JSON(engine.feeds.count), "added": JSON(reload.added), "changed": JSON(reload.changed),
                        "removed": JSON(reload.removed), "warnings": JSON(array: report.warnings.map { JSON($0) }),
                    ]))
            case .failure(let errors as ConfigErrors):
                let mistakes = JSON(array: errors.mistakes.map { JSON($0.description) })
                exchange.respond(
                    Problem(
                        422, "The config has mistakes, so the old one keeps running.", members: [("mistakes", mistakes)]
                    ))
            case .failure(let error):
                exchange.respond(Problem(503, "The config was not reloaded: \(error)."))
            }
        }
    }

    private func translate(_ exchange: Exchange, query: Query) throws(Problem) {
        guard let translator = supervisor.configuration.translator else {
            throw Problem(404, "There is no translator. Add a [translator] table to the config, then reload.")
        }
        try ensureRoomToWait()
        lookups.translate(
            try query.required("text"), to: try query.required("to"), from: query["from"], with: translator
        ) {
            [self] in answer(exchange, with: $0.map(\.bytes).mapError(Problem.init))
        }
    }
}
