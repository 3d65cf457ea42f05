import HTTP
import Platform

/// One HTTP request and its redirects on the shared event loop, which can be started and cancelled from any thread.
final class Fetch: Cancellable {
    typealias Reply = Result<HTTPResponse, HTTPFailure>
    typealias Preparation = (inout HTTPRequest) -> Void

    // The client and the hop are touched only on the shared loop's thread.
    nonisolated(unsafe) private static let client = RenewingClient(reactor: EventLoop.shared.reactor)
    private var hop: Cancellation?
    private let reply = Slot()

    /// `prepare` adds to each request that goes out, be it the first or one that follows a redirect.
    init(
        _ request: HTTPRequest, prepare: @escaping Preparation, replyingOn scheduler: any Scheduler,
        completion: @escaping (Reply) -> Void
    ) {
        EventLoop.shared.schedule { [self] in
            let follower = RedirectFollower(request) { [reply] result in
                reply.schedule(on: scheduler, at: scheduler.now) { completion(result.map(\.response)) }
            }
            follower.start { [self] follower in
                var request = follower.request
                prepare(&request)
                hop = Self.client.send(request, completion: follower.take)
            }
        }
    }

    func cancel() {
        reply.cancel()
        EventLoop.shared.schedule { [self] in hop?.cancel() }
    }
}
