/// A reply, and the address that it came from after any redirects.
package struct HTTPExchange: Sendable {
    package let url: WebAddress
    package let response: HTTPResponse
}

/// Follows redirects over any way of sending single requests. libcurl's own following is not used, because it would
/// forward custom headers, such as a key, to another origin.
package final class RedirectFollower {
    private static let maxRedirects = 10

    /// The request to send now.
    package private(set) var request: HTTPRequest
    /// How many redirects led to it.
    package private(set) var redirects = 0

    private let vet: (WebAddress) throws(HTTPFailure) -> WebAddress
    private let completion: (Result<HTTPExchange, HTTPFailure>) -> Void
    private var send: (RedirectFollower) -> Void = { _ in }
    /// The first request, once it has been redirected.
    private var original: HTTPRequest?

    /// `vet` may change or refuse each address that a redirect names.
    package init(
        _ request: HTTPRequest, vet: @escaping (WebAddress) throws(HTTPFailure) -> WebAddress = { $0 },
        completion: @escaping (Result<HTTPExchange, HTTPFailure>) -> Void
    ) {
        self.request = request
        self.vet = vet
        self.completion = completion
    }

    /// `send` is called for each request, and gives its outcome to `take`. If it never does, the following ends there.
    package func start(sendingBy send: @escaping (RedirectFollower) -> Void) {
        self.send = send
        send(self)
    }

    package func take(_ result: Result<HTTPResponse, HTTPFailure>) {
        do throws(HTTPFailure) {
            let response = try result.get()
            guard let location = response.redirectLocation else {
                return completion(.success(HTTPExchange(url: request.url, response: response)))
            }
            guard redirects < Self.maxRedirects else {
                throw HTTPFailure(.limit, "more than \(Self.maxRedirects) redirects")
            }
            let first = original ?? request
            original = first
            request = try request(after: request, to: location, status: response.status)
            request.cookies = response.cookies
            request.restoreCookieHeader(of: first)
            redirects += 1
            send(self)
        } catch {
            completion(.failure(error))
        }
    }

    private func request(after request: HTTPRequest, to location: String, status: Int) throws(HTTPFailure)
        -> HTTPRequest
    {
        guard let target = request.url.resolving(location) else {
            throw HTTPFailure(.limit, "redirected to an address that is not http or https")
        }
        var next = request.moved(to: target)
        if request.becomesGET(after: status) {
            next.method = "GET"
            next.removeBody()
        } else if request.body != nil && next.body == nil {
            throw HTTPFailure(
                .limit, "redirected to \(target.host), but the request's body goes to its own origin only")
        } else {
            next.method = request.method
        }
        next.url = try vet(next.url)
        return next
    }
}

extension HTTPRequest {
    private static let bodyHeaders = ["Content-Type", "Content-Length", "Content-Encoding", "Content-Language"]

    fileprivate func becomesGET(after status: Int) -> Bool {
        switch status {
        case 301, 302: method == "POST"
        case 303: method != "HEAD"
        default: false
        }
    }

    fileprivate mutating func removeBody() {
        body = nil
        for name in Self.bodyHeaders { headers.remove(name) }
    }

    /// Like any cookie, a configured one is sent again when redirects lead back to its origin.
    fileprivate mutating func restoreCookieHeader(of original: HTTPRequest) {
        guard url.origin == original.url.origin, headers["Cookie"] == nil else { return }
        if let configured = original.headers["Cookie"] { headers.add("Cookie", configured) }
    }
}

extension HTTPResponse {
    fileprivate var redirectLocation: String? {
        [301, 302, 303, 307, 308].contains(status) ? headers["Location"] : nil
    }
}
