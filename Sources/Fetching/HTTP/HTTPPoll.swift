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
    private let feed: FeedConfig
    private let previous: PreviousPolls
    private let requests: PollRequests
    /// The checkpoint that the poll began with.
    private let before: HTTPCheckpoint
    /// What holds even if the poll fails: that checkpoint, with a place once found, and less a refused cursor.
    private var fallback: HTTPCheckpoint
    /// Nil once the poll is over.
    private var done: ((Fetched) -> Void)?

    init(source: HTTPSource, previous: PreviousPolls, done: @escaping (Fetched) -> Void) {
        self.source = source
        self.previous = previous
        self.done = done
        feed = source.feed
        requests = PollRequests(feed: feed, fetcher: source.fetcher)
        before = HTTPCheckpoint(previous.checkpoint)
        fallback = before
    }

    private var environment: Environment { source.fetcher.environment }

    func start() {
        attempt { () throws(PollError) in
            let template = try source.template(at: fallback.coordinates)
            requests.secrets = template.secrets
            if let place = feed.recipe.options.ofKind?.placeQuery, fallback.coordinates == nil {
                try locate(place, by: template)
            } else if let pages = feed.pages {
                let walk = PageWalk(pages, template: template, feed: feed, spool: source.fetcher.spool)
                fetchPage(template.request, of: walk)
            } else if let second = template.secondRequest, !feed.isLongPoll {
                fetchReply(by: template, andThen: second)
            } else {
                if usesValidators && !previous.needsWholeReply && source.validatorTrial.allowsValidators {
                    requests.validators = before.validators
                }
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
                fallback.coordinates = try Geocoding.read(Reply(response, at: environment.now), place: place.name)
                start()
            }
        }
    }

    // MARK: Pages

    private func fetchPage(_ request: HTTPRequest, of walk: PageWalk) {
        requests.send(request, by: walk.template) { [self] result in
            guard let exchange = exchangeOrEnd(result) else { return }
            let body = exchange.response.body
            let share = environment.backlog.add(bytes: body.count)
            environment.compute(source.costs.reading(body), in: share) { [now = environment.now] in
                Result { () throws(PollError) in try walk.step(after: exchange, at: now) }
            } then: { [self] step in
                attempt { () throws(PollError) in
                    let (walk, next) = try step.get()
                    if let next { fetchPage(next, of: walk) } else { joinPages(of: walk, in: share) }
                }
            }
        }
    }

    private func joinPages(of walk: PageWalk, in share: Backlog.Share) {
        environment.compute(source.costs.joining(bytes: walk.bytes), in: share) {
            Result { () throws(PollError) in try walk.joined() }
        } then: { [self] reading in
            attempt { () throws(PollError) in
                var next = fallback
                next.validators = Validators()
                next.forgetPosition()
                finish(.reading(try reading.get(), bodyDigest: nil), headers: walk.firstHeaders, next: next)
            }
        }
    }

    // MARK: Two replies

    /// Neither request has validators, since the data is made of both bodies.
    private func fetchReply(by template: RequestTemplate, andThen second: HTTPRequest) {
        var next = fallback
        next.validators = Validators()
        next.forgetPosition()
        requests.send(template.request, by: template) { [self, next] result in
            guard let response = exchangeOrEnd(result)?.response else { return }
            var reply = Reply(response, at: environment.now)
            guard reply.isSuccess else { return finish(.reply(reply), headers: response.headers, next: next) }
            requests.send(second, by: template) { [self] result in
                switch result {
                case .success(let exchange): reply.second = .reply(Reply(exchange.response, at: environment.now))
                case .failure(let error): reply.second = .failure(error.pollError)
                }
                finish(.reply(reply), headers: response.headers, next: next)
            }
        }
    }

    // MARK: A single reply

    /// On any other method than GET, a match is answered with 412. And a `delta` feed sends none, because a 304 would
    /// drop a message that repeats the last.
    private var usesValidators: Bool { feed.cache != .off && feed.method == "GET" && !feed.recipe.options.delta }

    private var longPolling: LongPolling? {
        guard feed.isLongPoll, let settings = feed.longPoll else { return nil }
        return LongPolling(settings: settings, feed: feed, previous: previous, before: before)
    }

    private func fetchReply(by template: RequestTemplate) {
        var request = template.request
        longPolling?.prepare(&request)
        requests.send(request, by: template) { [self] result in
            guard let exchange = exchangeOrEnd(result) else { return }
            if source.validatorTrial.judge(exchange.response, hadValidators: !requests.lastValidators.isEmpty) {
                requests.validators = Validators()
                return fetchReply(by: template)
            }
            var next = fallback
            next.validators = Validators()
            if usesValidators {
                next.validators = requests.lastValidators.updated(
                    by: exchange.response, from: requests.lastResource, at: environment.now)
            }
            if let longPolling { return take(exchange, by: longPolling, next: next) }
            next.forgetPosition()
            let response = exchange.response
            let isUnchanged = response.status == 304 && previous.hasData && wasConditional(template)
            finish(
                isUnchanged ? .unchanged : .reply(Reply(exchange, of: feed, at: environment.now)),
                headers: response.headers,
                next: next)
        }
    }

    /// A 304 to any other request says nothing, and taking it as "unchanged" would freeze the feed.
    private func wasConditional(_ template: RequestTemplate) -> Bool {
        if !requests.lastValidators.isEmpty { return true }
        return ["If-None-Match", "If-Modified-Since"].contains { template.request.headers[$0] != nil }
    }

    /// A long poll's reply is read here, since the next checkpoint may be in it.
    private func take(_ exchange: HTTPExchange, by rules: LongPolling, next: HTTPCheckpoint) {
        let response = exchange.response
        if rules.refusesCursor(response) {
            fallback.forgetPosition()
            fallback.validators = Validators()
            fallback.hasGap = true
            environment.report(.warning, "\(feed.name): HTTP \(response.status) for the cursor, which is dropped")
        }
        let reply = Reply(exchange, of: feed, at: environment.now)
        let share = environment.backlog.add(bytes: response.body.count)
        environment.compute(source.costs.reading(response.body), in: share) {
            Result { () throws(PollError) in try rules.step(after: exchange, as: reply, next: next) }
        } then: { [self] result in
            attempt { () throws(PollError) in
                let step = try result.get()
                finish(step.outcome, headers: response.headers, next: step.next, isNewMessage: step.isNewMessage)
            }
        }
    }

    // MARK: Ending

    /// Returns a reply of any status, or ends the poll if there is none.
    private func exchangeOrEnd(_ result: Result<HTTPExchange, FetchError>) -> HTTPExchange? {
        if let outcome = longPolling?.outcome(ofSilence: result, after: requests.waited) {
            finish(outcome)
            return nil
        }
        switch result {
        case .success(let exchange): return exchange
        case .failure(.refused(let refusal)) where requests.count == 0: finish(.withheld(refusal))
        case .failure(let error): finish(.failure(error.pollError))
        }
        return nil
    }

    /// Runs a step, unless the poll is over, and ends the poll if it throws.
    private func attempt(_ step: () throws(PollError) -> Void) {
        guard done != nil else { return }
        do { try step() } catch { finish(.failure(error)) }
    }

    /// `headers` and `next` come with a reply.
    private func finish(
        _ outcome: Fetched.Outcome, headers: HTTPHeaders? = nil, next: HTTPCheckpoint? = nil, isNewMessage: Bool = false
    ) {
        var fetched = Fetched(outcome)
        if let next {
            if next != before { fetched.checkpoint = next.forEngine }
            fetched.hasAdvanced = next.cursor != nil && next.cursor != before.cursor
        }
        if fallback != before { fetched.checkpointOnFailure = fallback.forEngine }
        if feed.obeysCache { fetched.freshFor = headers?.freshness(at: environment.now) }
        fetched.isNewMessage = isNewMessage
        fetched.startedAt = requests.lastSentAt
        requests.account(for: &fetched)
        requests.cancel()
        done.take()?(fetched)
    }
}
