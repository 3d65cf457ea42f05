import Config
import Engine
import Feeds
import HTTP
import Platform
import Polling

/// Sends the requests of one poll, one after another: it adds any access token, and counts what was sent.
final class PollRequests {
    /// The feed's secrets, and any token that this poll has used.
    var secrets = SecretGuard()
    /// The requests that were sent for the feed's data, redirects included.
    private(set) var count = 0
    private(set) var lastSentAt: Instant?

    private let feed: FeedConfig
    private let fetcher: Fetcher
    private let cancellation = Cancellation()
    private var isCancelled = false

    init(feed: FeedConfig, fetcher: Fetcher) {
        self.feed = feed
        self.fetcher = fetcher
    }

    /// How long the last request has been with the server.
    var waited: Duration { lastSentAt?.duration(to: fetcher.environment.scheduler.now) ?? .zero }

    func cancel() {
        isCancelled = true
        cancellation.cancel()
    }

    /// Sends a request that only serves the feed, such as for its place. It is not counted and spends no budget.
    func sendAside(_ request: HTTPRequest, completion: @escaping Dispatcher.Completion) {
        fetcher.dispatcher.send(request, on: Dispatcher.Terms(), cancellation: cancellation, completion: completion)
    }

    /// Sends a request for the feed's data. If that needs a token, a 401 gets one more try, with a new one.
    func send(
        _ request: HTTPRequest, by template: RequestTemplate,
        preparingEachHop prepare: @escaping (inout HTTPRequest) -> Void, mayRetry: Bool = true,
        completion: @escaping Dispatcher.Completion, onTokenFailure: @escaping (PollError) -> Void
    ) {
        guard case .oauth(let client) = feed.auth, request.url.origin == template.request.url.origin else {
            return dispatch(request, preparingEachHop: prepare, completion: completion)
        }
        let tokens = fetcher.tokens(for: client)
        tokens.token(for: template) { [self] result in
            guard !isCancelled else { return }
            switch result {
            case .failure(let error):
                onTokenFailure(error)
            case .success(let token):
                secrets.add(credential: token)
                var authorised = request
                authorised.headers.add("Authorization", "Bearer \(token.reveal())")
                dispatch(authorised, preparingEachHop: prepare) { [self] result in
                    guard mayRetry, (try? result.get())?.response.status == 401 else { return completion(result) }
                    tokens.forget(token)
                    send(
                        request, by: template, preparingEachHop: prepare, mayRetry: false, completion: completion,
                        onTokenFailure: onTokenFailure)
                }
            }
        }
    }

    private func dispatch(
        _ request: HTTPRequest, preparingEachHop prepare: @escaping (inout HTTPRequest) -> Void,
        completion: @escaping Dispatcher.Completion
    ) {
        var terms = Dispatcher.Terms(budget: feed.budget, secrets: secrets)
        terms.feed = feed.name
        terms.isLongPoll = feed.isLongPoll
        terms.willSend = { [self] hop in
            prepare(&hop)
            count += 1
            lastSentAt = fetcher.environment.scheduler.now
        }
        fetcher.dispatcher.send(request, on: terms, cancellation: cancellation, completion: completion)
    }
}
