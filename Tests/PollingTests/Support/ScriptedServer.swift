import Foundation
import HTTP

@testable import Polling

/// A server in virtual time, which stands in for a long poll's transport.
final class ScriptedServer {
    struct Reply {
        var status = 200
        var body = "0"
        var headers: [(String, String)] = []
        var after = Duration.zero
    }

    let clock: VirtualScheduler
    /// Each request as `?query@second`.
    private(set) var requests: [String] = []
    private var script: [Reply]

    /// The last reply is repeated for ever.
    init(clock: VirtualScheduler = VirtualScheduler(), _ script: Reply...) {
        self.clock = clock
        self.script = script
    }

    func publisher(
        interval: Duration, cursor: LongPollingPublisher<Int>.Cursor? = nil
    ) -> LongPollingPublisher<Int> {
        let url = URL(string: "http://127.0.0.1/") ?? URL(filePath: "/")
        var publisher = LongPollingPublisher<Int>(url: url, interval: interval, cursor: cursor, scheduler: clock)
        publisher.transport = { [self] request, prepare, completion in
            var request = request
            prepare(&request)
            requests.append(request.url.query.map { "?\($0.name)=\($0.value)" }.joined() + "@\(Int(clock.seconds))")
            let reply = script.count > 1 ? script.removeFirst() : script[0]
            let response = HTTPResponse(
                status: reply.status, headers: HTTPHeaders(reply.headers), body: Array(reply.body.utf8))
            return clock.schedule(at: clock.now + reply.after) { completion(.success(response)) }
        }
        return publisher
    }
}
