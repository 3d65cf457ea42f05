import Config
import Documents
import Engine
import Feeds
import HTTP
import Polling

/// One poll of an HTTP feed: it looks up the place if need be, gets the reply or each page, and gives the outcome.
///
/// This is the one place that decides what the next checkpoint holds.
final class HTTPPoll: Cancellable {
    private let source: HTTPSource
    private let previous: PreviousPolls
    private let requests: PollRequests
    private let stored: HTTPCheckpoint
    /// The stored checkpoint, with the place once that is found. It holds even if the poll then fails.
    private var located: HTTPCheckpoint
    /// Nil once the poll is over.
    private var done: ((Fetched) -> Void)?

    init(source: HTTPSource, previous: PreviousPolls, done: @escaping (Fetched) -> Void) {
        self.source = source
        self.previous = previous
        self.done = done
        requests = PollRequests(feed: source.feed, fetcher: source.fetcher)
        stored = HTTPCheckpoint(previous.checkpoint)
        located = stored
    }

    private var feed: FeedConfig { source.feed }
    private var environment: Environment { source.fetcher.environment }

    func start() {
        attempt { () throws(PollError) in
            let template = try source.template(at: located.coordinates)
            requests.secrets = template.secrets
            if let place = feed.recipe.options.ofKind?.placeQuery, located.coordinates == nil {
                try locate(place, by: template)
            } else if let pages = feed.pages {
                fetchPage(template.request, of: PageWalk(pages, template: template, feed: feed))
            } else {
                fetchReply(by: template)
            }
        }
    }

    func cancel() {
        done = nil
        requests.cancel()
    }

    // MARK: The place

    private func locate(_ place: PlaceQuery, by template: RequestTemplate) throws(PollError) {
        let endpoint = Geocoding.endpoint(place: place.name, url: feed.geocodingURL, language: place.language)
        guard let url = WebAddress(endpoint.url)?.setting(query: endpoint.query) else {
            throw PollError(.network, "geocoding_url is not an http or https address")
        }
        requests.sendAside(template.sideRequest(to: url)) { [self] result in
            attempt { () throws(PollError) in
                let response = try result.mapError(\.pollError).get().response
                located.coordinates = try Geocoding.read(Reply(response, at: environment.now), place: place.name)
                start()
            }
        }
    }

    // MARK: Pages

    private func fetchPage(_ request: HTTPRequest, of walk: PageWalk) {
        send(request, by: walk.template) { [self] exchange in
            environment.compute(on: walk.bytes + exchange.response.body.count) { [now = environment.now] in
                Result { () throws(PollError) in try walk.step(after: exchange, at: now) }
            } then: { [self] step in
                attempt { () throws(PollError) in
                    switch try step.get() {
                    case .next(let request, let walk): fetchPage(request, of: walk)
                    case .end(let reading, let headers):
                        var next = located
                        next.validators = Validators()
                        next.cursor = nil
                        finish(Fetched(.reading(reading, bodyDigest: nil)), headers: headers, next: next)
                    }
                }
            }
        }
    }

    // MARK: A single reply

    /// On any other method than GET, validators are preconditions, and a match is answered with 412. And where each
    /// reply is a message, one that equals the last is still to be sent.
    private var usesValidators: Bool { feed.cache != .off && feed.method == "GET" && !feed.recipe.options.delta }

    private var position: CursorPosition? {
        feed.longPoll.map { CursorPosition(parameter: $0.param, value: stored.cursor) }
    }

    private func fetchReply(by template: RequestTemplate) {
        var request = template.request
        position?.add(to: &request)
        let firstURL = request.url
        let isConditional = usesValidators && !previous.needsWholeReply && source.validatorTrial.allowsValidators
        let known = isConditional ? stored.validators : Validators()
        func mark(of url: WebAddress) -> ResourceMark { url == firstURL ? template.mark : template.mark(of: url) }
        func validators(for url: WebAddress) -> Validators {
            known.valid(for: mark(of: url), isRedirected: url != firstURL)
        }
        send(request, by: template, preparingEachHop: { validators(for: $0.url).add(to: &$0) }) { [self] exchange in
            let url = exchange.url
            let sent = validators(for: url)
            source.validatorTrial.record(exchange.response, hadValidators: !sent.isEmpty)
            let received = sent.updated(by: exchange.response, from: mark(of: url), at: environment.now)
            var next = located
            next.validators = usesValidators ? received : Validators()
            next.cursor = position?.value
            take(exchange.response, next: next)
        }
    }

    private func take(_ response: HTTPResponse, next checkpoint: HTTPCheckpoint) {
        let saysUnchanged = response.status == 304 || feed.longPoll?.isEmptyWait(response) == true
        let isUnchanged = saysUnchanged && previous.hasData
        let reply = Reply(response, at: environment.now)
        var fetched = Fetched(isUnchanged ? .unchanged : .reply(reply))
        var next = checkpoint
        if let longPoll = feed.longPoll, var position, isUnchanged || response.isSuccess {
            switch longPoll.cursor {
            case .header(let name):
                position.move(toHeader: response.headers[name], adding: longPoll.add)
                next.cursor = position.value
                // To a server that sends only what is new, the same body under a new cursor is a new message.
                fetched.isNewMessage = longPoll.delta && next.cursor != stored.cursor
            case .path(let path) where !isUnchanged:
                return readCursor(at: path, in: reply, headers: response.headers, adding: longPoll.add, next: next)
            case .path:
                break
            }
        }
        finish(fetched, headers: response.headers, next: next)
    }

    private func readCursor(
        at path: JSONPath, in reply: Reply, headers: HTTPHeaders, adding step: Int, next checkpoint: HTTPCheckpoint
    ) {
        environment.compute(on: reply.body.count) { [recipe = feed.recipe] in
            Result { () throws(PollError) in
                let reading = try recipe.read(reply)
                return (reading: reading, match: try reading.lastMatch(of: path), digest: reply.bodyDigest)
            }
        } then: { [self] result in
            attempt { () throws(PollError) in
                let read = try result.get()
                var position = position
                position?.move(toMatch: read.match, adding: step)
                var next = checkpoint
                next.cursor = position?.value
                finish(Fetched(.reading(read.reading, bodyDigest: read.digest)), headers: headers, next: next)
            }
        }
    }

    // MARK: Sending and ending

    /// Calls `handle` with a reply of any status, or ends the poll if there is none.
    private func send(
        _ request: HTTPRequest, by template: RequestTemplate,
        preparingEachHop prepare: @escaping (inout HTTPRequest) -> Void = { _ in },
        then handle: @escaping (HTTPExchange) -> Void
    ) {
        requests.send(request, by: template, preparingEachHop: prepare) { [self] result in
            let wasWaitingForNews = previous.hasData || feed.recipe.options.delta
            if let longPoll = feed.longPoll, wasWaitingForNews, longPoll.wasCutOff(result, after: requests.waited) {
                return finish(Fetched(.cutOff))
            }
            switch result {
            case .success(let exchange): handle(exchange)
            case .failure(.refused(let refusal)) where requests.count == 0: finish(Fetched(.withheld(refusal)))
            case .failure(let error): finish(Fetched(.failure(error.pollError)))
            }
        } onTokenFailure: { [self] error in
            finish(Fetched(.failure(error)))
        }
    }

    /// Runs a step, unless the poll is over, and ends the poll if it throws.
    private func attempt(_ step: () throws(PollError) -> Void) {
        guard done != nil else { return }
        do { try step() } catch { finish(Fetched(.failure(error))) }
    }

    private func finish(_ outcome: Fetched, headers: HTTPHeaders, next: HTTPCheckpoint) {
        var fetched = outcome
        if next != stored { fetched.checkpoint = next.stored }
        fetched.hasAdvanced = next.cursor != nil && next.cursor != stored.cursor
        if feed.obeysCache { fetched.freshFor = headers.freshness(at: environment.now) }
        finish(fetched)
    }

    private func finish(_ outcome: Fetched) {
        var fetched = outcome
        if located != stored { fetched.checkpointOnFailure = located.stored }
        fetched.startedAt = requests.lastSentAt
        fetched.mask = { [secrets = requests.secrets] in secrets.mask($0) }
        if requests.count > 0 { source.callsPerPoll = requests.count }
        requests.cancel()
        done.take()?(fetched)
    }
}
