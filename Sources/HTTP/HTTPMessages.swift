import Platform

/// PEM files for a private certificate authority and a client certificate.
package struct TLSFiles: Hashable, Sendable {
    package var ca: String?
    package var cert: String?
    package var key: String?

    package init(ca: String? = nil, cert: String? = nil, key: String? = nil) {
        self.ca = ca
        self.cert = cert
        self.key = key
    }
}

package struct HTTPRequest: Sendable {
    private static let harmlessHeaders = ["User-Agent", "If-None-Match", "If-Modified-Since"]

    package var url: WebAddress
    package var method = "GET"
    package var headers = HTTPHeaders()
    package var body: [UInt8]?
    package var timeout = Duration.seconds(30)
    /// The most bytes that the reply may hold once unpacked.
    package var maxBody = 32 << 20
    package var tls: TLSFiles?
    /// Nil obeys the environment's proxy variables.
    package var proxy: String?
    package var unixSocket: String?
    /// Those that earlier replies of this poll have set. Each is sent only if it is meant for `url`.
    package var cookies = CookieJar()
    /// Whether its reply is to have `timings`.
    package var isTimed = false

    package init(url: WebAddress) { self.url = url }

    /// The same request for another URL. Whatever was meant for this origin alone stays behind when it leaves it.
    package func moved(to target: WebAddress) -> HTTPRequest {
        var next = self
        if target.origin == url.origin {
            next.url = target.inheritingUserInfo(from: url)
        } else {
            next.url = target
            next.headers = HTTPHeaders(Self.harmlessHeaders.compactMap { name in headers[name].map { (name, $0) } })
            next.tls = tls?.ca.map { TLSFiles(ca: $0) }
            next.unixSocket = nil
            next.body = nil
            next.method = "GET"
        }
        return next
    }
}

package struct HTTPResponse: Sendable {
    package var status: Int
    package var headers: HTTPHeaders
    package var body: [UInt8]
    /// In place of `body`, if that is large and the client has a `DownloadArea`.
    package var pendingBody: PendingBody?
    /// The request's cookies, as this reply has left them.
    package var cookies = CookieJar()
    package var timings: Timings?

    package init(status: Int, headers: HTTPHeaders = HTTPHeaders(), body: [UInt8] = []) {
        self.status = status
        self.headers = headers
        self.body = body
    }

    /// To a long poll, whether the server has nothing new.
    package var hasNoNews: Bool { status == 204 || status == 304 }

    package var isSuccess: Bool { (200..<300).contains(status) }

    /// The outcome if the body cannot be had. A redirect or an error says enough without its page.
    package func withoutBody(after failure: HTTPFailure) -> Result<HTTPResponse, HTTPFailure> {
        if isSuccess { return .failure(failure) }
        var bare = self
        bare.body = []
        return .success(bare)
    }
}

/// Why a request got no whole reply.
package struct HTTPFailure: Error, Equatable {
    package enum Kind: Sendable { case network, timeout, tls, limit }

    package let kind: Kind
    package let message: String
    /// The server had taken the request, and then hung up or never finished its reply.
    package let wasCutOff: Bool
    /// False if it failed before any of the request left, as when there is no route or the port is closed.
    package let wasSent: Bool
    /// Kept only for a request that `isTimed`, and only if the reply's head had come.
    package var partialReply: PartialReply?

    package init(_ kind: Kind, _ message: String, wasCutOff: Bool = false, wasSent: Bool = true) {
        self.wasSent = wasSent
        self.wasCutOff = wasCutOff
        self.kind = kind
        self.message = message
    }

    static func tooLarge(_ maxBody: Int) -> HTTPFailure {
        HTTPFailure(.limit, "the reply is over the limit of \(maxBody) bytes")
    }

    package static func noRoom(_ error: SystemError) -> HTTPFailure {
        HTTPFailure(.limit, "there is no room for the reply in memory, nor on disk: \(error)")
    }
}

/// Something that sends single requests, and follows no redirect.
package protocol HTTPTransport: AnyObject {
    /// `completion` is never called before this returns, nor once the request has been cancelled.
    ///
    /// If `stream` takes the reply, the body goes there, and the request's timeout ends with the reply's head.
    func send(_ request: HTTPRequest, into stream: BodyStream?, completion: @escaping HTTPClient.Completion)
        -> Cancellation
}

extension HTTPTransport {
    package func send(_ request: HTTPRequest, completion: @escaping HTTPClient.Completion) -> Cancellation {
        send(request, into: nil, completion: completion)
    }
}
