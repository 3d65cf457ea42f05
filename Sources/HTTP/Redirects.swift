/// A reply, and the address that it came from after any redirects.
package struct HTTPExchange: Sendable {
    package let url: WebAddress
    package let response: HTTPResponse
}

/// Follows redirects over any way of sending single requests. libcurl's own following is not used, because it would
/// forward custom headers, such as a key, to another origin.
package struct RedirectFollower {
    /// Sends one request. If it never calls back, the following ends there.
    package typealias Hop = (HTTPRequest, @escaping (Result<HTTPResponse, HTTPFailure>) -> Void) -> Void
    package typealias Completion = (Result<HTTPExchange, HTTPFailure>) -> Void

    private static let maxRedirects = 10

    private let vet: (WebAddress) throws(HTTPFailure) -> WebAddress
    private let hop: Hop

    /// `vet` may change or refuse each address that a redirect names.
    package init(vet: @escaping (WebAddress) throws(HTTPFailure) -> WebAddress = { $0 }, hop: @escaping Hop) {
        self.vet = vet
        self.hop = hop
    }

    package func send(_ request: HTTPRequest, completion: @escaping Completion) {
        send(request, original: request, redirects: 0, completion: completion)
    }

    private func send(_ request: HTTPRequest, original: HTTPRequest, redirects: Int, completion: @escaping Completion) {
        hop(request) { result in
            do throws(HTTPFailure) {
                let response = try result.get()
                guard let location = response.redirectLocation else {
                    return completion(.success(HTTPExchange(url: request.url, response: response)))
                }
                guard redirects < Self.maxRedirects else {
                    throw HTTPFailure(.limit, "more than \(Self.maxRedirects) redirects")
                }
                var next = try self.request(after: request, to: location, status: response.status)
                next.cookies = response.cookies
                next.restoreCookieHeader(of: original)
                send(next, original: original, redirects: redirects + 1, completion: completion)
            } catch {
                completion(.failure(error))
            }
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
