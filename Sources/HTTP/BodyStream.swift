/// The body of a stream of server-sent events, which is read as it comes and may never end. Use it from the transport's
/// thread only.
///
/// Only a little waits here. While that is unread the transport reads no more, so the server has to slow down.
package final class BodyStream {
    package static let mediaType = "text/event-stream"

    private static let capacity = 32 << 10

    /// The reply without its body, once it has begun.
    package private(set) var head: HTTPResponse?
    /// Is called when the head or more bytes have come. That is inside libcurl, so it must leave any work for later.
    package var onArrival: () -> Void = {}

    private var unread: [UInt8] = []
    private var resume: (() -> Void)?

    package init() {}

    /// Hands over the bytes that have come since the last call.
    package func take() -> [UInt8] {
        let bytes = unread
        unread = []
        resume.take()?()
        return bytes
    }

    // MARK: For the transport

    /// Returns false for a redirect or an error, which is then received like any other reply.
    package func begin(with head: HTTPResponse) -> Bool {
        guard head.status == 200 else { return false }
        self.head = head
        onArrival()
        return true
    }

    /// Returns false if there is no room. The bytes are then to be offered again once `whenEmpty` has been called.
    package func offer(_ bytes: some Collection<UInt8>, whenEmpty: @escaping () -> Void) -> Bool {
        guard unread.count < Self.capacity else {
            resume = whenEmpty
            return false
        }
        unread += bytes
        onArrival()
        return true
    }
}

extension HTTPRequest {
    /// Adds what a request for a stream has. It asks for no packing, which could make a few bytes into any number.
    package mutating func askForStream(after lastEventID: String) {
        let usual = [("Accept", BodyStream.mediaType), ("Accept-Encoding", "identity"), ("Cache-Control", "no-cache")]
        for (name, value) in usual where headers[name] == nil { headers.add(name, value) }
        guard !lastEventID.isEmpty else { return }
        headers.remove("Last-Event-ID")
        headers.add("Last-Event-ID", lastEventID)
    }
}

extension HTTPResponse {
    package var isEventStream: Bool { headers["Content-Type"]?.lowercased().hasPrefix(BodyStream.mediaType) == true }
}
