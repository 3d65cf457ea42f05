import HTTP

/// One HTTP request on the shared event loop, which can be started and cancelled from any thread.
final class Fetch: Cancellable {
    typealias Reply = Result<HTTPResponse, HTTPFailure>

    // The client and the transfer are touched only on the shared loop's thread.
    nonisolated(unsafe) private static let client = HTTPClient(reactor: EventLoop.shared.reactor)
    private var transfer: Transfer?
    private let reply = Slot()

    init(_ request: HTTPRequest, replyingOn scheduler: any Scheduler, completion: @escaping (Reply) -> Void) {
        EventLoop.shared.schedule { [self] in
            transfer = Self.client.send(request) { [reply] result in
                reply.schedule(on: scheduler, at: scheduler.now) { completion(result) }
            }
        }
    }

    func cancel() {
        reply.cancel()
        EventLoop.shared.schedule { [self] in transfer?.cancel() }
    }
}
