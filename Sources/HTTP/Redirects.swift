/// A reply, and the request that got it, which is the last of any redirects.
package struct HTTPExchange: Sendable {
    package let request: HTTPRequest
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
        send(request, redirects: 0, completion: completion)
    }

    private func send(_ request: HTTPRequest, redirects: Int, completion: @escaping Completion) {
        hop(request) { result in
            do throws(HTTPFailure) {
                let response = try result.get()
                guard let location = response.redirectLocation else {
                    return completion(.success(HTTPExchange(request: request, response: response)))
                }
                guard redirects < Self.maxRedirects else {
                    throw HTTPFailure(.limit, "more than \(Self.maxRedirects) redirects")
                }
                let next = try self.request(after: request, to: location, status: response.status)
                send(next, redirects: redirects + 1, completion: completion)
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
        if status < 307 {
            next.method = "GET"
            next.body = nil
        } else if request.body != nil && next.body == nil {
            throw HTTPFailure(
                .limit, "redirected to \(target.host), but the request's body goes to its own origin only")
        }
        next.url = try vet(target)
        return next
    }
}

extension HTTPResponse {
    fileprivate var redirectLocation: String? {
        [301, 302, 303, 307, 308].contains(status) ? headers["Location"] : nil
    }
}
