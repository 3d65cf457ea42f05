import Documents
import Glibc
import HTTP
import Platform
import Timekeeping

/// The daemon's routes as blocking calls.
package struct DaemonClient: Sendable {
    package enum Action: String, Sendable {
        case refresh, pause, resume, reset
    }

    /// Parameters of a request. Those without a value are left out.
    typealias Query = [(name: String, value: String?)]

    static let usualPatience = Duration.seconds(30)

    package let socket: String

    /// Without `socket`, uses `$POLLERD_SOCKET`, else the user's running daemon, else the system's.
    package init(socket: String?) {
        self.socket = socket ?? environmentValue("POLLERD_SOCKET") ?? Self.runningUserSocket ?? Locations.systemSocket
    }

    package func status() throws(ClientError) -> JSON {
        try json("/v1/status")
    }

    /// Every feed's snapshot, without its data.
    package func feeds() throws(ClientError) -> [Snapshot] {
        try (json("/v1/feeds")["feeds"]?.elements ?? []).map(Snapshot.init)
    }

    package func snapshot(of feed: String, at time: Timestamp? = nil) throws(ClientError) -> Snapshot {
        try Snapshot(json(Self.route(feed), [("at", time?.description)]))
    }

    /// Every point from `since` to `until`.
    package func history(
        of feed: String, path: String, since: Timestamp?, until: Timestamp? = nil
    ) throws(ClientError) -> [HistoryPoint] {
        var points: [HistoryPoint] = []
        var pages = HistoryPages(client: self, feed: feed, path: path, since: since, until: until)
        while let page = try pages.next() { points += page }
        return points
    }

    /// What decides the data that the daemon stores for the feed.
    package func dataMarks(of feed: String) throws(ClientError) -> JSON {
        try json(Self.route(feed) + "/marks")
    }

    package func perform(_ action: Action, on feed: String) throws(ClientError) -> Snapshot {
        // A refresh lasts as long as its poll, which the feed's own settings bound.
        let patience = action == .refresh ? nil : Self.usualPatience
        return try Snapshot(json("\(Self.route(feed))/\(action.rawValue)", method: "POST", patience: patience))
    }

    package func reload() throws(ClientError) -> JSON {
        try json("/v1/reload", method: "POST", patience: nil)
    }

    package func translate(_ text: String, to: String, from: String?) throws(ClientError) -> JSON {
        try json("/v1/translate", [("text", text), ("to", to), ("from", from)], patience: nil)
    }

    package func artwork(of feed: String, id: String) throws(ClientError) -> (type: String?, image: [UInt8]) {
        let request = try open("\(Self.route(feed))/artwork/\(id.percentEncoded)", accept: "*/*", patience: nil)
        return (request.headers["Content-Type"], try readBody(of: request))
    }

    func json(
        _ path: String, _ query: Query = [], method: String = "GET", patience: Duration? = usualPatience
    ) throws(ClientError) -> JSON {
        let request = try open(path, query, method: method, accept: "application/json", patience: patience)
        return try parse(readBody(of: request))
    }

    func parse(_ bytes: [UInt8]) throws(ClientError) -> JSON {
        do { return try JSON(parsingEnvelope: bytes) } catch { throw .notUnderstood(socket: socket) }
    }

    /// A request that has succeeded, and whose body is yet to be read.
    func open(
        _ path: String, _ query: Query = [], method: String = "GET", accept: String, patience: Duration?
    ) throws(ClientError) -> SocketRequest {
        let pairs = query.compactMap { name, value in value.map { "\(name)=\($0.percentEncoded)" } }
        let target = pairs.isEmpty ? path : path + "?" + pairs.joined(separator: "&")
        let request: SocketRequest
        do {
            request = try SocketRequest(
                socket: socket, method: method, target: target, accept: accept, patience: patience)
        } catch {
            throw ClientError(error, socket: socket)
        }
        guard request.status == 200 else {
            let document = try? parse(readBody(of: request))
            throw .refused(Problem(status: request.status, json: document ?? .null))
        }
        return request
    }

    /// The next part of the body, or nil at its end.
    func readPart(of request: SocketRequest) throws(ClientError) -> [UInt8]? {
        do { return try request.readPart() } catch { throw ClientError(error, socket: socket) }
    }

    private func readBody(of request: SocketRequest) throws(ClientError) -> [UInt8] {
        do { return try request.readBody() } catch { throw ClientError(error, socket: socket) }
    }

    static func route(_ feed: String) -> String { "/v1/feeds/" + feed.percentEncoded }

    private static var runningUserSocket: String? {
        guard let descriptor = try? UnixSocket.connect(to: Locations.userSocket) else { return nil }
        close(descriptor)
        return Locations.userSocket
    }
}

extension JSON {
    package var timestamp: Timestamp? { string.flatMap { Timestamp(rfc3339: $0) } }
}
