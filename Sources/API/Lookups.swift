import Config
import Documents
import Engine
import Feeds
import Fetching
import HTTP
import Platform

/// Translations and covers: fetched when first asked for, then served from the store's size-capped cache.
final class Lookups {
    enum Failure: Error {
        case refused(Refusal)
        case failed(PollError)
        /// Only the active daemon makes requests.
        case standingBy
    }

    typealias Completion = (Result<[UInt8], Failure>) -> Void

    /// Makes what is cached from a reply.
    private typealias Reader = (Reply) throws(PollError) -> [UInt8]

    private static let largestReply = 4 << 20

    private let dispatcher: Dispatcher
    private let store: AsyncStore
    private let environment: Environment
    /// Those who ask for the same thing at once share one request.
    private var waiters: [String: [Completion]] = [:]
    private var requests: [String: Cancellation] = [:]

    init(dispatcher: Dispatcher, store: AsyncStore, environment: Environment) {
        self.dispatcher = dispatcher
        self.store = store
        self.environment = environment
    }

    /// Gives `{text, from, to, cached}`.
    func translate(
        _ text: String, to target: String, from source: String?, with translator: TranslatorConfig,
        done: @escaping (Result<JSON, Failure>) -> Void
    ) {
        let call = translator.service.request(
            text: text, to: target, from: source, key: translator.apiKey?.reveal(), url: translator.url?.reveal())
        guard let url = WebAddress(call.url) else {
            return done(.failure(.failed(PollError(.network, "the translator's url is not an http or https address"))))
        }
        var request = HTTPRequest(url: url)
        request.method = "POST"
        request.body = call.body.bytes
        request.headers = HTTPHeaders(call.headers)
        if request.headers["Content-Type"] == nil { request.headers.add("Content-Type", "application/json") }
        var secrets = SecretGuard(url: url, isReference: translator.url?.isReference == true)
        if let key = translator.apiKey { secrets.add(credential: key) }
        let question = [translator.service.rawValue, source?.lowercased() ?? "", target.lowercased(), text].joined(
            separator: "\n")
        var isCached = true
        look(
            up: "translation \(Digest(of: question))", by: request,
            on: .init(budget: translator.budget, secrets: secrets)
        ) {
            reply throws(PollError) in
            isCached = false
            let answer = try translator.service.read(reply)
            return JSON(object: ["text": JSON(answer.text), "from": (answer.detected ?? source).map { JSON($0) }]).bytes
        } done: { result in
            done(
                result.map { bytes in
                    let answer = try? JSON(parsing: bytes)
                    return JSON(object: [
                        "text": answer?["text"], "from": answer?["from"] ?? .null, "to": JSON(target),
                        "cached": JSON(isCached),
                    ])
                })
        }
    }

    /// Fetches a cover through its feed's proxy, with none of that feed's credentials.
    func artwork(at address: String, of feed: FeedConfig, done: @escaping Completion) {
        guard let url = WebAddress(address) else {
            return done(.failure(.failed(PollError(.shape, "the artwork is not at an http or https address"))))
        }
        var request = HTTPRequest(url: url)
        request.proxy = feed.proxy?.reveal()
        request.tls = feed.tls?.ca.map { TLSFiles(ca: $0) }
        look(up: "artwork \(Digest(of: address))", by: request, on: .init()) { reply throws(PollError) in
            guard (200..<300).contains(reply.status) else {
                throw PollError(.http, "HTTP \(reply.status)", status: reply.status)
            }
            guard Self.mediaType(ofImage: reply.body) != nil else {
                throw PollError(.shape, "the reply is not an image")
            }
            return reply.body
        } done: {
            done($0)
        }
    }

    /// Calls off every request, since the daemon has become a standby.
    func abandon() {
        for (key, request) in requests {
            request.cancel()
            answer(key, with: .failure(.standingBy))
        }
    }

    static func mediaType(ofImage bytes: [UInt8]) -> String? {
        let signatures: [(type: String, offset: Int, bytes: [UInt8])] = [
            ("jpeg", 0, [0xFF, 0xD8]), ("png", 1, Array("PNG".utf8)), ("gif", 0, Array("GIF8".utf8)),
            ("webp", 8, Array("WEBP".utf8)), ("avif", 4, Array("ftypavif".utf8)),
        ]
        return signatures.first { bytes.dropFirst($0.offset).starts(with: $0.bytes) }.map { "image/\($0.type)" }
    }

    private func look(
        up key: String, by request: HTTPRequest, on terms: Dispatcher.Terms, read: @escaping Reader,
        done: @escaping Completion
    ) {
        waiters[key, default: []].append(done)
        guard waiters[key]?.count == 1 else { return }
        store.cached(key) { [self] cached in
            if let cached {
                answer(key, with: .success(cached))
            } else {
                fetch(key, by: request, on: terms, read: read)
            }
        }
    }

    private func fetch(_ key: String, by request: HTTPRequest, on terms: Dispatcher.Terms, read: @escaping Reader) {
        guard !store.isStandingBy else { return answer(key, with: .failure(.standingBy)) }
        let cancellation = Cancellation()
        requests[key] = cancellation
        var request = request
        request.maxBody = Self.largestReply
        dispatcher.send(request, on: terms, cancellation: cancellation) { [self] result in
            if case .failure(.refused(let refusal)) = result { return answer(key, with: .failure(.refused(refusal))) }
            do throws(PollError) {
                let response = try result.mapError(\.pollError).get().response
                let value = try read(Reply(response, at: environment.now))
                store.cache(value, as: key) { [self] in answer(key, with: .success(value)) }
            } catch {
                answer(key, with: .failure(.failed(terms.secrets.mask(error))))
            }
        }
    }

    private func answer(_ key: String, with result: Result<[UInt8], Failure>) {
        requests[key] = nil
        for waiter in waiters.removeValue(forKey: key) ?? [] { waiter(result) }
    }
}
