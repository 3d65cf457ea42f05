import Config
import Documents
import Feeds
import HTTP
import Polling

/// What one poll brought back.
enum Fetched {
    case reply(HTTPResponse)
    /// The pages, joined, and the first one's headers.
    case pages(Reading, HTTPHeaders)
    case failure(PollError)
    /// No request was made.
    case withheld(Refusal)
    /// Something on the way ended a long poll's wait, which is neither news nor a failure.
    case cutOff
}

/// The requests of one poll: a place's coordinates and a token if need be, then each page.
final class Fetch {
    /// A long poll that ends sooner than this was not held.
    static let shortestHold = Duration.seconds(1)

    let transfer = Transfer()
    private(set) var template: RequestTemplate?
    private(set) var coordinates: Coordinates?
    private(set) var secrets = SecretGuard()
    /// The requests made for the feed's data, and when the last one left.
    private(set) var calls = 0
    private(set) var sentAt: Instant?

    private let feed: FeedConfig
    private let record: FeedRecord
    private let services: FetchServices
    private var done: ((Fetched) -> Void)?

    init(feed: FeedConfig, record: FeedRecord, template: RequestTemplate?, services: FetchServices) {
        self.feed = feed
        self.record = record
        self.template = template
        self.services = services
        coordinates = record.coordinates
    }

    private var heldFor: Duration { sentAt?.duration(to: services.world.scheduler.now) ?? .zero }

    /// Whether a gateway gave up on a held request. A quick 502 means instead that what is behind it is down.
    private func isGatewayTimeout(_ status: Int) -> Bool {
        [408, 504, 524].contains(status) || (status == 502 && heldFor >= .seconds(10))
    }

    func start(done: @escaping (Fetched) -> Void) {
        self.done = done
        services.dispatcher.backlog.whenThereIsRoom(begin)
    }

    private func begin() {
        attempt { () throws(PollError) in
            let template = if let template { template } else { try RequestTemplate(for: feed, at: coordinates) }
            secrets = template.secrets
            if let place = feed.recipe.options.place, coordinates == nil { return try locate(place, by: template) }
            self.template = template
            if let pages = feed.pages {
                return fetchPage(template.request, of: PageWalk(pages, template: template, feed: feed))
            }
            send(conditional(template.request)) { [self] _, response in finish(.reply(response)) }
        }
    }

    func cancel() {
        done = nil
        transfer.cancel()
    }

    private func finish(_ fetched: Fetched) {
        let done = done
        self.done = nil
        transfer.abort = nil
        done?(fetched)
    }

    /// Runs a step, unless the poll is over, and ends the poll if it throws.
    private func attempt(_ step: () throws(PollError) -> Void) {
        guard done != nil else { return }
        do { try step() } catch { finish(.failure(error)) }
    }

    private func locate(_ place: String, by template: RequestTemplate) throws(PollError) {
        let endpoint = Geocoding.endpoint(place: place, url: feed.geocodingURL, language: feed.recipe.options.language)
        guard let url = WebAddress(endpoint.url)?.setting(query: endpoint.query) else {
            throw PollError(.network, "geocoding_url is not an http or https address")
        }
        services.dispatcher.send(template.sideRequest(to: url), on: .init(), as: transfer) { [self] result in
            attempt { () throws(PollError) in
                let response = try result.mapError(\.pollError).get().response
                coordinates = try Geocoding.read(Reply(response, at: services.world.now), place: place)
                begin()
            }
        }
    }

    private func conditional(_ request: HTTPRequest) -> HTTPRequest {
        var request = request
        if let longPoll = feed.longPoll, let cursor = record.cursor {
            request.url = request.url.setting(query: [(longPoll.param, cursor)])
        }
        // On any other method, validators are preconditions, and a match is answered with 412.
        // And a message that equals the last one is still news.
        guard request.method == "GET", !feed.recipe.options.delta else { return request }
        if let etag = record.etag { request.headers.add("If-None-Match", etag) }
        if let lastModified = record.lastModified { request.headers.add("If-Modified-Since", lastModified) }
        return request
    }

    private func fetchPage(_ request: HTTPRequest, of walk: PageWalk) {
        send(request) { [self] url, response in
            let now = services.world.now
            services.world.comparing.run(bytes: walk.bytes + response.body.count) {
                Result { () throws(PollError) in try walk.take(response, from: url, at: now) }
            } then: { [self] step in
                attempt { () throws(PollError) in
                    switch try step.get() {
                    case .next(let request): fetchPage(request, of: walk)
                    case .end(let reading, let headers): finish(.pages(reading, headers))
                    }
                }
            }
        }
    }

    private typealias ReplyHandler = (WebAddress, HTTPResponse) -> Void

    /// Adds a token if the feed needs one. A 401 gets one more try, with a new token.
    private func send(_ request: HTTPRequest, mayRetry: Bool = true, then handle: @escaping ReplyHandler) {
        guard case .oauth(let client) = feed.auth, let template, request.url.origin == template.request.url.origin
        else {
            return dispatch(request, then: handle)
        }
        let tokens = services.tokens(for: client)
        tokens.token(for: template) { [self] result in
            attempt { () throws(PollError) in
                let token = try result.get()
                secrets.add(credential: token)
                var authorised = request
                authorised.headers.add("Authorization", "Bearer \(token.reveal())")
                dispatch(authorised) { [self] url, response in
                    guard response.status == 401, mayRetry else { return handle(url, response) }
                    tokens.forget(token)
                    send(request, mayRetry: false, then: handle)
                }
            }
        }
    }

    private func dispatch(_ request: HTTPRequest, then handle: @escaping ReplyHandler) {
        let terms = Dispatcher.Terms(
            budget: feed.budget, feed: feed.name, isLongPoll: feed.isLongPoll, secrets: secrets
        ) {
            [self] in
            calls += 1
            sentAt = services.world.scheduler.now
        }
        services.dispatcher.send(request, on: terms, as: transfer) { [self] result in
            let wasWaiting =
                terms.isLongPoll && (record.hasData || feed.recipe.options.delta) && heldFor >= Self.shortestHold
            switch result {
            case .success((_, let response)) where wasWaiting && isGatewayTimeout(response.status):
                finish(.cutOff)
            case .success((let url, let response)): handle(url, response)
            case .failure(.failed(let failure)) where wasWaiting && failure.wasCutOff: finish(.cutOff)
            case .failure(.refused(let refusal)) where calls == 0: finish(.withheld(refusal))
            case .failure(let error): finish(.failure(error.pollError))
            }
        }
    }
}

/// What the polls of all feeds share.
final class FetchServices {
    let world: Surroundings
    let dispatcher: Dispatcher
    private var tokenSources: [[Secret]: TokenSource] = [:]

    init(world: Surroundings, dispatcher: Dispatcher) {
        self.world = world
        self.dispatcher = dispatcher
    }

    func tokens(for client: OAuthClient) -> TokenSource {
        let key = [client.tokenURL, client.clientID, client.clientSecret] + client.scopes.map { Secret($0) }
        let source =
            tokenSources[key] ?? TokenSource(client: client, dispatcher: dispatcher, scheduler: world.scheduler)
        tokenSources[key] = source
        return source
    }
}
