import FoundationEssentials
import HTTP

/// Requests a URL again and again, for as long as there is demand, and publishes each reply, decoded from JSON.
///
/// The first request goes out with the first demand, and there is never more than one in flight. Cancelling aborts it.
/// A reply of 204 or 304 means that nothing is new, and gives no value. Each subscriber polls for itself.
///
/// The first failed poll ends the stream. To be told of failures and go on, use ``results(backoff:)``.
public struct LongPollingPublisher<Output>: Publisher {
    public typealias Failure = LongPollingError

    /// Nil if the URL is not HTTP or HTTPS.
    var request: HTTPRequest?
    let interval: Duration
    let cursor: Cursor?
    let scheduler: any Scheduler
    let decode: (Data) throws -> Output
    var makeHeaders: (@Sendable (_ wereRefused: Bool) async throws -> [String: String])?
    var isConditional = false
    var transport: (HTTPRequest, @escaping Fetch.Preparation, @escaping (Fetch.Reply) -> Void) -> any Cancellable

    /// Polls `url`, and makes a value of each reply with `decode`.
    ///
    /// - Parameters:
    ///   - url: An HTTP or HTTPS address. Certificates are always verified.
    ///   - interval: The least time from the start of one request to the start of the next. After a reply that the
    ///     server held for longer, the next request goes out at once.
    ///   - cursor: What to carry from each reply to the next request.
    ///   - headers: Sent with each request, and never on to another origin.
    ///   - timeout: The limit on one whole request, in real time. Make it longer than the server holds a request.
    ///   - scheduler: Times the requests, and is where replies are decoded and delivered.
    ///   - decode: Reads the body of a successful reply.
    @preconcurrency
    public init(
        url: URL, interval: Duration, cursor: Cursor? = nil, headers: [String: String] = [:],
        timeout: Duration = .seconds(90), scheduler: any Scheduler = EventLoop.shared,
        decode: @escaping @Sendable (Data) throws -> Output
    ) {
        self.init(url, interval, cursor, headers, timeout, scheduler, decode)
    }

    private init(
        _ url: URL, _ interval: Duration, _ cursor: Cursor?, _ headers: [String: String], _ timeout: Duration,
        _ scheduler: any Scheduler, _ decode: @escaping (Data) throws -> Output
    ) {
        request = WebAddress(url.absoluteString).map { address in
            var request = HTTPRequest(url: address)
            request.headers = HTTPHeaders(headers.map { ($0.key, $0.value) })
            request.timeout = timeout
            return request
        }
        self.interval = interval
        self.cursor = cursor
        self.scheduler = scheduler
        self.decode = decode
        transport = { Fetch($0, prepare: $1, replyingOn: scheduler, completion: $2) }
    }

    /// Polls `url`, and decodes each reply as JSON. The other parameters are those of the initialiser with `decode`.
    public init(
        url: URL, interval: Duration, cursor: Cursor? = nil, headers: [String: String] = [:],
        timeout: Duration = .seconds(90), decoder: JSONDecoder = JSONDecoder(),
        scheduler: any Scheduler = EventLoop.shared
    ) where Output: Decodable {
        self.init(url, interval, cursor, headers, timeout, scheduler) { try decoder.decode(Output.self, from: $0) }
    }

    /// Polls `url` with times in seconds, and makes a value of each reply with `decode`.
    @preconcurrency @_disfavoredOverload
    public init(
        url: URL, interval: Double, cursor: Cursor? = nil, headers: [String: String] = [:], timeout: Double = 90,
        scheduler: any Scheduler = EventLoop.shared, decode: @escaping @Sendable (Data) throws -> Output
    ) {
        self.init(
            url: url, interval: Duration(clampingSeconds: interval), cursor: cursor, headers: headers,
            timeout: Duration(clampingSeconds: timeout), scheduler: scheduler, decode: decode)
    }

    /// Polls `url` with times in seconds, and decodes each reply as JSON.
    @_disfavoredOverload
    public init(
        url: URL, interval: Double, cursor: Cursor? = nil, headers: [String: String] = [:], timeout: Double = 90,
        decoder: JSONDecoder = JSONDecoder(), scheduler: any Scheduler = EventLoop.shared
    ) where Output: Decodable {
        self.init(
            url: url, interval: Duration(clampingSeconds: interval), cursor: cursor, headers: headers,
            timeout: Duration(clampingSeconds: timeout), decoder: decoder, scheduler: scheduler)
    }

    /// The same polls with another method than GET, and a body. Give the body's `Content-Type` in `headers`.
    public func sending(method: String, body: Data? = nil) -> Self {
        var polls = self
        polls.request?.method = method.uppercased()
        polls.request?.body = body.map(Array.init)
        return polls
    }

    /// The same polls, with headers that `make` gives before each request, such as a token that expires.
    ///
    /// They replace fixed headers of the same name. After a 401, `make` is told that its headers were refused, and the
    /// request is sent once more. An error that it throws fails the poll as ``LongPollingError/network(_:)``.
    public func renewingHeaders(
        _ make: @escaping @Sendable (_ wereRefused: Bool) async throws -> [String: String]
    ) -> Self {
        var polls = self
        polls.makeHeaders = make
        return polls
    }

    /// The same polls, sending back the last reply's `ETag` and `Last-Modified`, so that the server can answer 304.
    ///
    /// They go only to the URL that gave them, and only with GET.
    public func conditional() -> Self {
        var polls = self
        polls.isConditional = true
        return polls
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        let values = results().setFailureType(to: Failure.self).transform(state: ()) { _, result in
            switch result {
            case .success(let value): Step.send(value)
            case .failure(let error): Step.end(.failure(error))
            }
        }
        values.receive(subscriber: subscriber)
    }

    /// The same polls, with each failure as a value. It keeps its cursor through a failure, and never ends.
    ///
    /// After a failure it waits for the longest of the interval, `backoff`, and a `Retry-After` of up to a day.
    public func results(backoff: Backoff = Backoff()) -> AnyPublisher<Result<Output, LongPollingError>, Never> {
        AnyPublisher { subscriber in
            let session = PollingSession(self, backoff: backoff)
            LongPollingPublisher<Result<Output, LongPollingError>?>
                .Results(scheduler: scheduler, nextStart: { session.nextStart }, poll: session.poll)
                .compactMap { $0 }
                .receive(subscriber: subscriber)
        }
    }
}

// Unchecked: the caller's closures are `@Sendable`, and its own capture only the scheduler and the decoder.
extension LongPollingPublisher: @unchecked Sendable {}

/// Why a poll failed.
public enum LongPollingError: Error, CustomStringConvertible {
    /// The URL is not an HTTP or HTTPS address.
    case invalidURL
    /// The server could not be reached, the connection broke, or the request could not be made.
    case network(String)
    /// The request took longer than its limit.
    case timeout
    /// The server's certificate or the handshake was refused.
    case tls(String)
    /// The body was over 32 MiB, or a redirect was one too many or left HTTP.
    case limit(String)
    /// The server answered with an error. Its body is never decoded as data.
    case http(status: Int, body: Data)
    /// The body of a successful reply did not decode.
    case decoding(any Error)

    init(_ failure: HTTPFailure) {
        switch failure.kind {
        case .network: self = .network(failure.message)
        case .timeout: self = .timeout
        case .tls: self = .tls(failure.message)
        case .limit: self = .limit(failure.message)
        }
    }

    public var description: String {
        switch self {
        case .invalidURL: "the URL is not an http or https address"
        case .network(let message), .tls(let message), .limit(let message): message
        case .timeout: "the request timed out"
        case .http(let status, _): "the server answered with status \(status)"
        case .decoding(let error): "the reply did not decode: \(error)"
        }
    }
}
