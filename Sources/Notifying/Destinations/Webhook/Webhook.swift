import Config
import Documents
import Engine
import Fetching
import HTTP
import Platform
import Polling

/// One `format` of webhook: how a service wants a letter posted.
protocol Service {
    /// Where to post, given the sink's `url`.
    func address(from url: WebAddress) -> WebAddress
    func post(for letter: Letter) -> Post
}

extension Service {
    func address(from url: WebAddress) -> WebAddress { url }
}

struct Post {
    var mediaType = "application/json"
    /// Their values may be any text. The sink's own `headers` overrule them.
    var headers: [(String, String)] = []
    var body: [UInt8]
}

/// Posts each letter to a URL.
final class Webhook: Outlet {
    let type = "webhook"

    private let url: WebAddress?
    private let target: WebhookTarget
    private let headers: HTTPHeaders
    private let service: any Service
    private let isForPeople: Bool
    private let context: SinkContext
    private var secrets = SecretGuard()

    init(sink: SinkConfig, target: WebhookTarget, context: SinkContext) {
        self.target = target
        self.context = context
        service = Self.service(for: target, settings: sink.message)
        isForPeople = sink.isForPeople
        headers = HTTPHeaders(target.headers.map { ($0.name, $0.value.reveal()) })
        let given = WebAddress(target.url.reveal())
        url = given.map(service.address)
        // The path of a webhook is its password, however the config gives it.
        if let given {
            secrets = SecretGuard(url: given, isReference: true)
            secrets.add(masked: Secret(given.path))
            // Telegram's token stands in the path as `botID:KEY`, and may be quoted without its start.
            for part in given.path.split(whereSeparator: "/:".contains) { secrets.add(masked: Secret(String(part))) }
        }
        for header in target.headers { secrets.add(header.value, named: header.name) }
    }

    private static func service(for target: WebhookTarget, settings: MessageSettings) -> any Service {
        if target.body != nil { return OwnBody(mediaType: target.mediaType) }
        return switch target.format {
        case .json: EventJSON()
        case .text: PlainText(settings: settings)
        case .slack: Slack(plain: PlainText(settings: settings))
        case .ntfy: Ntfy()
        case .discord: Discord()
        case .telegram: Telegram(chat: target.chat ?? "")
        }
    }

    func send(_ letter: Letter, attempt: Int, done: @escaping (Answer) -> Void) -> (any Cancellable)? {
        guard let url else {
            done(Answer(delivery: .failed("the url is not an http or https address")))
            return nil
        }
        let cancellation = Cancellation()
        post(letter, to: url, cancellation: cancellation, done: done)
        return cancellation
    }

    func preview(of letter: Letter) -> String {
        let post = service.post(for: letter)
        let given = target.headers.map { "\($0.name): \(Secret.mask)" }
        let own = ownHeaders(of: post, about: letter).map { "\($0): \($1)" }
        let head = ["POST \(url?.origin ?? "")/…"] + given + own
        return head.joined(separator: "\n") + "\n\n" + String(decoding: post.body, as: UTF8.self)
    }

    private func post(
        _ letter: Letter, to url: WebAddress, cancellation: Cancellation, done: @escaping (Answer) -> Void
    ) {
        var post = service.post(for: letter)
        post.headers = post.headers.map { name, value in (name, value.asHeaderText(separator: " ")) }
        var request = HTTPRequest(url: url)
        request.method = "POST"
        request.body = post.body
        request.headers = headers
        request.headers.add(HTTPHeaders(ownHeaders(of: post, about: letter)))
        request.timeout = SinkContext.deliveryTimeout
        let sending = context.transport.send(request) { [self] result in
            cancellation.action = nil
            switch result {
            case .success(let response) where response.status == 400 && isForPeople && letter.message.hasLinks:
                // A service may refuse a link that a feed has given, which must not cost the message.
                var bare = letter
                bare.message = letter.message.withoutLinks
                self.post(bare, to: url, cancellation: cancellation, done: done)
            case .success(let response):
                done(answer(in: response))
            case .failure(let failure):
                done(Answer(delivery: .failed(secrets.mask(failure.message))))
            }
        }
        cancellation.action = sending.cancel
    }

    private func ownHeaders(of post: Post, about letter: Letter) -> [(String, String)] {
        var own = [
            ("Content-Type", post.mediaType), ("User-Agent", context.userAgent()),
            ("Pollerd-Event-Id", String(letter.eventID)),
        ]
        if let id = letter.distinctID { own.append(("Pollerd-Message-Id", id)) }
        return (own + post.headers).filter { headers[$0.0] == nil }
    }

    private func answer(in response: HTTPResponse) -> Answer {
        switch response.status {
        case 200..<300:
            Answer(delivery: .taken, pause: wait(askedBy: response) ?? .zero) { [self] in cause(of: response) }
        // Following it could turn the POST into a GET, which looks like success and delivers nothing.
        case 300..<400:
            Answer(delivery: .failed("HTTP \(response.status), a redirect; set url to the address that it names"))
        case 400..<500 where response.status != 408 && response.status != 429:
            Answer(delivery: .rejected(cause(of: response)))
        default:
            Answer(delivery: .failed(cause(of: response), wait: wait(askedBy: response)))
        }
    }

    /// Discord says in its headers when no call is left, and Telegram says only in its body how long to wait.
    private func wait(askedBy response: HTTPResponse) -> Duration? {
        let now = context.environment.now
        guard isForPeople else { return response.isSuccess ? nil : response.headers.retryAfter(at: now) }
        if let wait = response.requestedWait(now: now.milliseconds / 1000) { return wait }
        guard response.status == 429, response.body.count < 64 << 10, let json = try? JSON(parsing: response.body),
            let seconds = (json["parameters"] ?? json)["retry_after"]?.number?.double, seconds > 0
        else { return nil }
        return .seconds(min(seconds, Double(HTTPHeaders.longestWait.components.seconds)))
    }

    private func cause(of response: HTTPResponse) -> String {
        guard let reason = response.reason(masking: secrets) else { return "HTTP \(response.status)" }
        return "HTTP \(response.status): \(reason)"
    }
}
