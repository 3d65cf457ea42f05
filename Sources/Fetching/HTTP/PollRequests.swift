import Config
import Engine
import Feeds
import HTTP
import Platform
import Polling

/// Sends the requests of one poll, one after another: it adds any access token and validators, and counts what was sent.
final class PollRequests: HopObserver {
    /// The feed's secrets, and any token that this poll has used.
    var secrets = SecretGuard()
    /// The validators that may be sent, each to the resource that gave it.
    var validators = Validators()
    /// For a stream: where its body goes, and the id that it resumes after.
    var stream: (body: BodyStream, lastEventID: String)?
    /// The requests that were sent for the feed's data, redirects included.
    private(set) var count = 0
    private(set) var lastSentAt: Instant?
    /// What the last request asked for, and the validators that it had.
    private(set) var lastResource = ResourceMark(value: 0)
    private(set) var lastValidators = Validators()
    /// The address of the last request, if a redirect named it.
    private(set) var lastRedirect: WebAddress?

    private let feed: FeedConfig
    private let fetcher: Fetcher
    private let cancellation = Cancellation()
    private var template: RequestTemplate?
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

    /// Sends a request for the feed's data.
    func send(_ request: HTTPRequest, by template: RequestTemplate, completion: @escaping Dispatcher.Completion) {
        self.template = template
        guard case .oauth(let client) = feed.auth, request.url.origin == template.request.url.origin else {
            return dispatch(request, completion: completion)
        }
        send(request, by: template, with: fetcher.tokens(for: client), mayRetry: true, completion: completion)
    }

    func willSend(_ request: inout HTTPRequest, isRedirect: Bool) {
        guard let template else { return }
        lastResource = isRedirect ? template.mark(of: request.url) : template.mark
        lastValidators = validators.valid(for: lastResource, isRedirect: isRedirect)
        lastValidators.add(to: &request)
        if let stream { request.askForStream(after: stream.lastEventID) }
        lastRedirect = isRedirect ? request.url : nil
        count += 1
        lastSentAt = fetcher.environment.scheduler.now
    }

    /// Adds to a poll's result what its errors need, and tells the budget what a poll costs.
    func account(for fetched: inout Fetched) {
        fetched.redirectedTo = lastRedirect.map { String($0.redacted.prefix(300)) }
        fetched.mask = { [secrets] in secrets.mask($0) }
        if feed.budget != nil, count > 0 { fetcher.dispatcher.budgets.callsPerPoll[feed.name] = count }
    }

    /// A 401 gets one more try, with a new token.
    private func send(
        _ request: HTTPRequest, by template: RequestTemplate, with tokens: TokenSource, mayRetry: Bool,
        completion: @escaping Dispatcher.Completion
    ) {
        tokens.token(for: template) { [self] result in
            guard !isCancelled else { return }
            switch result {
            case .failure(let error):
                completion(.failure(.noToken(error)))
            case .success(let token):
                secrets.add(credential: token)
                var authorised = request
                authorised.headers.add("Authorization", "Bearer \(token.reveal())")
                dispatch(authorised) { [self] result in
                    guard mayRetry, (try? result.get())?.response.status == 401 else { return completion(result) }
                    tokens.forget(token)
                    send(request, by: template, with: tokens, mayRetry: false, completion: completion)
                }
            }
        }
    }

    private func dispatch(_ request: HTTPRequest, completion: @escaping Dispatcher.Completion) {
        var terms = Dispatcher.Terms(budget: feed.budget, secrets: secrets)
        terms.feed = feed.name
        terms.isLongPoll = feed.isLongPoll
        terms.charset = feed.recipe.options.charset
        terms.observer = self
        terms.stream = stream?.body
        fetcher.dispatcher.send(request, on: terms, cancellation: cancellation, completion: completion)
    }
}
