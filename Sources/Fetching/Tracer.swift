import Documents
import HTTP

/// Makes what `try -v` shows of each request and reply.
final class Tracer {
    private static let charactersShown = 1000
    /// More is masked than is shown, so that a secret which the cut would split is still known.
    private static let bytesMasked = 16 << 10

    private let show: (Trace) -> Void
    /// The cookies and tokens seen so far, which any later reply may quote.
    private var seen: Set<String> = []

    init(show: @escaping (Trace) -> Void) { self.show = show }

    func trace(_ request: HTTPRequest, secrets: SecretGuard) {
        seen.formUnion(TraceMask.credentials(in: request.url))
        let mask = TraceMask(secrets, and: seen)
        let headers = request.headers.fields.map { name, value in (name, mask.sent(header: name, value)) }
        let url = mask.address(request.url)
        show(.request(method: request.method, url: url, headers: headers, bodyBytes: request.body?.count))
    }

    func trace(_ result: Result<HTTPResponse, HTTPFailure>, from url: WebAddress, on terms: Dispatcher.Terms) {
        switch result {
        case .success(let response):
            show(reply(response, failure: nil, from: url, on: terms))
        case .failure(let failure):
            guard let part = failure.partialReply else {
                return show(.failure(TraceMask(terms.secrets, and: seen).text(failure.message)))
            }
            show(reply(part.response, failure: failure.message, from: url, on: terms))
        }
    }

    private func reply(_ response: HTTPResponse, failure: String?, from url: WebAddress, on terms: Dispatcher.Terms)
        -> Trace
    {
        let fields = response.headers.fields
        for (name, value) in fields { seen.formUnion(TraceMask.credentials(inHeader: name, value, from: url)) }
        let mask = TraceMask(terms.secrets, and: seen)
        let headers = fields.map { name, value in (name, mask.received(header: name, value, from: url)) }
        let text = Self.decodeStart(of: response.body, charset: terms.charset ?? response.headers.charset)
        let isShown = !terms.hasSecretReply && !text.utf8.contains(0)
        return .reply(
            status: response.status, headers: headers, bodyBytes: response.body.count,
            bodyStart: isShown ? Self.start(of: mask.text(text)) : nil, timings: response.timings,
            failure: failure.map(mask.text))
    }

    /// What is not valid in its charset is read as UTF-8, with marks for the bad bytes.
    private static func decodeStart(of body: [UInt8], charset: String?) -> String {
        let start = Array(body.prefix(bytesMasked))
        let encoding = try? TextEncoding(of: start, label: charset)
        // The cut may have left up to three bytes of a character.
        let mostLeftOver = body.count > start.count ? 3 : 0
        for leftOver in 0...mostLeftOver {
            guard let decoded = encoding?.decode(Array(start.dropLast(leftOver))), decoded.fault == nil else {
                continue
            }
            return String(decoding: decoded.text, as: UTF8.self)
        }
        return String(decoding: start, as: UTF8.self)
    }

    private static func start(of text: String) -> String {
        let head = text.unicodeScalars.prefix(charactersShown)
        return head.endIndex == text.endIndex ? text : String(head) + "…"
    }
}
