import Config
import Documents
import Engine
import Fetching
import HTTP
import Polling
import Store

/// Posts each event to a URL.
final class Webhook: Destination {
    let type = "webhook"
    let batchSize = 1

    private let url: WebAddress?
    private let headers: HTTPHeaders
    private let format: WebhookFormat
    private let context: SinkContext
    private var secrets = SecretGuard()

    init(target: WebhookTarget, context: SinkContext) {
        url = WebAddress(target.url.reveal())
        headers = HTTPHeaders(target.headers.map { ($0.name, $0.value.reveal()) })
        format = target.format
        self.context = context
        // The path of a webhook is its password, however the config gives it.
        if let url {
            secrets = SecretGuard(url: url, isReference: true)
            secrets.add(masked: Secret(url.path))
        }
        for header in target.headers { secrets.add(header.value, named: header.name) }
    }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        guard let url, let event = events.first else {
            done(.failed("the url is not an http or https address"))
            return nil
        }
        var request = HTTPRequest(url: url)
        let (mediaType, body) = content(of: event)
        request.method = "POST"
        request.body = body
        request.headers = headers
        request.timeout = SinkContext.deliveryTimeout
        let defaults = [
            ("Content-Type", mediaType), ("User-Agent", context.userAgent()),
            ("Pollerd-Event-Id", String(event.id)),
        ]
        request.headers.add(HTTPHeaders(defaults.filter { headers[$0.0] == nil }))
        return context.transport.send(request) { [self] result in
            switch result {
            case .success(let response): done(outcome(of: response))
            case .failure(let failure): done(.failed(secrets.mask(failure.message)))
            }
        }
    }

    func close() {}

    private func content(of event: Event) -> (mediaType: String, body: [UInt8]) {
        switch format {
        case .json:
            return ("application/json", event.bytes)
        case .text:
            return ("text/plain; charset=utf-8", Array(event.summary.utf8))
        case .slack:
            // Unescaped, a feed's <!channel> would page everyone.
            let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;"]
            let text = event.summary.unicodeScalars.map { entities[$0] ?? String($0) }.joined()
            return ("application/json", JSON(object: ["text": JSON(text), "mrkdwn": false]).bytes)
        }
    }

    private func outcome(of response: HTTPResponse) -> Delivery {
        switch response.status {
        case 200..<300: .taken
        // Following it could turn the POST into a GET, which looks like success and delivers nothing.
        case 300..<400: .failed("HTTP \(response.status), a redirect; set url to the address that it names")
        case 400..<500 where response.status != 408 && response.status != 429: .rejected(cause(of: response))
        default: .failed(cause(of: response), wait: response.headers.retryAfter(at: context.environment.now))
        }
    }

    private func cause(of response: HTTPResponse) -> String {
        guard let reason = response.reason(masking: secrets) else { return "HTTP \(response.status)" }
        return "HTTP \(response.status): \(reason)"
    }
}
