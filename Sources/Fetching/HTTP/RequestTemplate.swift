import Config
import Documents
import Feeds
import FoundationEssentials
import HTTP
import Timekeeping

/// A feed's request as its config describes it, before validators, a cursor or a token are added.
final class RequestTemplate: Sendable {
    /// Those found for the feed's `place`.
    let coordinates: Coordinates?
    let request: HTTPRequest
    /// For the provider's `secondURL`, if it has one.
    let secondRequest: HTTPRequest?
    let secrets: SecretGuard
    /// Stands for what `request` asks for.
    let mark: ResourceMark
    /// The provider's key, if it goes in the query, for next-page links that leave it out.
    private let keyParameter: [(String, String)]

    init(for feed: FeedConfig, at coordinates: Coordinates?, now: Timestamp, isTraced: Bool = false) throws(PollError) {
        let endpoint = feed.recipe.endpoint(url: feed.url(at: now), at: coordinates, hasKey: feed.apiKey != nil)
        guard let url = WebAddress(endpoint.url) else {
            throw PollError(.network, "the url is not an http or https address")
        }
        let draft = Draft(for: feed, at: endpoint, url: url, now: now)
        self.coordinates = coordinates
        request = draft.request
        secondRequest = endpoint.secondURL.flatMap(draft.secondRequest)
        secrets = isTraced ? draft.secrets : draft.secrets.untraced
        keyParameter = draft.keyParameter
        // Headers and the account may choose what is sent. And a feed that becomes a long poll has to see a whole
        // reply, to find its cursor.
        let user = url.userInfo.map { String($0.prefix { $0 != ":" }) }
        let choices = [feed.longPoll?.param, feed.apiKey?.reveal(), feed.auth?.account ?? user, feed.tls?.cert].map {
            $0 ?? ""
        }
        mark = ResourceMark(
            of: [request.url.withoutUserInfo] + choices + feed.headers.map { "\($0.name): \($0.value.reveal())" })
    }

    /// Stands for what the request asks for once it has been redirected to `url`.
    func mark(of url: WebAddress) -> ResourceMark { ResourceMark(of: [String(mark.value), url.withoutUserInfo]) }

    /// The request for a URL that a reply has named.
    func request(following url: WebAddress) throws(HTTPFailure) -> HTTPRequest {
        if url.origin == request.url.origin { return request.moved(to: url.setting(query: keyParameter)) }
        return request.moved(to: try secrets.vet(url))
    }

    /// A request that serves this feed, such as for its token: it takes the same route, but not its headers or user.
    func sideRequest(to url: WebAddress) -> HTTPRequest {
        var side = request.moved(to: url)
        side.url = url
        side.method = "GET"
        side.body = nil
        side.headers = HTTPHeaders()
        side.maxBody = 1 << 20
        return side
    }
}

/// A request while the feed's keys are put into it, and the secrets among them.
private struct Draft {
    var request: HTTPRequest
    var secrets: SecretGuard
    var keyParameter: [(String, String)] = []

    init(for feed: FeedConfig, at endpoint: Endpoint, url: WebAddress, now: Timestamp) {
        request = HTTPRequest(url: url)
        secrets = SecretGuard(url: url, isReference: feed.url?.isReference == true)
        request.method = feed.method
        request.timeout = feed.timeout + (feed.longPoll?.wait ?? .zero)
        request.maxBody = feed.maxBody
        request.tls = feed.tls
        request.proxy = feed.proxy?.reveal()
        request.unixSocket = feed.unixSocket
        request.headers = HTTPHeaders(feed.headers.map { ($0.name, $0.value.reveal()) })
        if let type = endpoint.accept, feed.stream == nil, request.headers["Accept"] == nil {
            request.headers.add("Accept", type)
        }
        for member in feed.headers + feed.query { secrets.add(member.value, named: member.name) }
        if let proxy = feed.proxy, proxy.isReference || proxy.reveal().contains("@") { secrets.add(credential: proxy) }
        if let body = feed.body { attach(body: Secret(feed.text(of: body, at: now), isReference: body.isReference)) }
        if let key = feed.apiKey { attach(key, as: endpoint.key) }
        if let auth = feed.auth { attach(auth) }
        let ownQuery = feed.query.map { ($0.name, feed.text(of: $0.value, at: now)) }
        request.url = url.setting(query: endpoint.query).setting(query: ownQuery + keyParameter)
        if let pages = feed.pages { request.url = request.url.setting(query: pages.query(forPageAt: 0)) }
    }

    /// It has the first one's query, and so its key. Its reply is small enough to add little to the cost of reading.
    func secondRequest(to address: String) -> HTTPRequest? {
        guard let url = request.url.resolving(address) else { return nil }
        var second = request.moved(to: url.setting(query: request.url.query))
        second.maxBody = min(request.maxBody, Cost.largestSmall)
        return second
    }

    private mutating func attach(body: Secret) {
        request.body = Array(body.reveal().utf8)
        secrets.add(body: body)
        // libcurl would call every body a form.
        if request.headers["Content-Type"] == nil, (try? JSON(parsing: body.reveal())) != nil {
            request.headers.add("Content-Type", "application/json")
        }
    }

    private mutating func attach(_ key: Secret, as placement: KeyPlacement?) {
        secrets.add(credential: key)
        switch placement {
        case .query(let name): keyParameter = [(name, key.reveal())]
        case .header(let name): request.headers.add(name, key.reveal())
        case nil: break
        }
    }

    private mutating func attach(_ auth: Auth) {
        switch auth {
        case .basic(let user, let password):
            let encoded = Secret.basic(user: user, password: password.reveal())
            request.headers.add("Authorization", "Basic \(encoded.reveal())")
            for secret in [password, encoded] { secrets.add(credential: secret) }
        case .bearer(let token):
            request.headers.add("Authorization", "Bearer \(token.reveal())")
            secrets.add(credential: token)
        case .oauth(let client):
            client.addSecrets(to: &secrets)
        }
    }
}

extension Auth {
    /// Tells one account from another, without a password.
    fileprivate var account: String {
        switch self {
        case .basic(let user, _): user
        case .bearer(let token): token.reveal()
        case .oauth(let client): client.clientID.reveal()
        }
    }
}

extension Secret {
    static func basic(user: String, password: String) -> Secret {
        Secret(Data("\(user):\(password)".utf8).base64EncodedString())
    }
}

extension FeedConfig {
    /// With any dates in it still to be filled in, which is enough to tell its host.
    func endpoint(at coordinates: Coordinates?) -> Endpoint {
        recipe.endpoint(url: url?.reveal(), at: coordinates, hasKey: self.apiKey != nil)
    }
}
