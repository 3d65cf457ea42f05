import Platform

/// An HTTP client that leaves its connections behind when they may be dead. Use it from the reactor's thread only.
///
/// When an HTTP/2 request times out, libcurl ends only its stream, and would send the next request down the same
/// connection. It has no way to retire one connection, so new requests go to a new client, and the old one goes once
/// its requests have ended.
package final class RenewingClient: HTTPTransport {
    private let reactor: Reactor
    private let area: DownloadArea?
    private var client: HTTPClient
    private var renewals = 0

    package init(reactor: Reactor, area: DownloadArea? = nil) {
        self.reactor = reactor
        self.area = area
        client = HTTPClient(reactor: reactor, area: area)
    }

    package func send(_ request: HTTPRequest, into stream: BodyStream?, completion: @escaping HTTPClient.Completion)
        -> Cancellation
    {
        // HTTP/2 is spoken only over TLS, and not for streams.
        guard request.url.scheme == "https", stream == nil else {
            return client.send(request, into: stream, completion: completion)
        }
        return client.send(request) { [self, renewalsAtStart = renewals] result in
            if case .failure(let failure) = result, failure.kind == .timeout, failure.wasSent,
                renewals == renewalsAtStart
            {
                renewConnections()
            }
            completion(result)
        }
    }

    /// No later request uses a connection that is open now.
    package func renewConnections() {
        client = HTTPClient(reactor: reactor, area: area)
        renewals += 1
    }
}
