import CCurl
import Glibc
import Platform

/// One request to a server on a Unix socket, for a thread that can wait. The body can be read as it arrives.
package final class SocketRequest {
    package enum Failure: Error {
        case cannotConnect(SystemError)
        /// The server hung up before the end of its reply.
        case disconnected
        /// The server was silent for longer than the request's patience.
        case timedOut
        case notHTTP
    }

    private static let longestWait = Duration.seconds(3600)

    private let handle: EasyHandle
    private let multi: UnsafeMutableRawPointer
    private let socket: String
    private let patience: Duration?
    /// How the transfer ended, once it has.
    private var outcome: CURLcode?

    /// Sends the request and waits for the head of the reply. `target` is a path and query, and is sent as it is.
    /// `patience` bounds each silence of the server, not the whole reply.
    package init(socket: String, method: String, target: String, accept: String, patience: Duration?) throws(Failure) {
        guard let url = WebAddress("http://localhost/"), let handle = EasyHandle(), let multi = curl_multi_init() else {
            throw .cannotConnect(SystemError("libcurl cannot start", code: ENOMEM))
        }
        self.handle = handle
        self.multi = multi
        self.socket = socket
        self.patience = patience

        var request = HTTPRequest(url: url)
        request.unixSocket = socket
        request.method = method
        request.headers = HTTPHeaders([("Accept", accept), ("Connection", "close")])
        request.maxBody = .max
        handle.prepare(for: request)
        curl_set_text(handle.pointer, CURLOPT_REQUEST_TARGET, target)
        curl_set_number(handle.pointer, CURLOPT_TIMEOUT_MS, 0)
        curl_multi_add_handle(multi, handle.pointer)

        try run(until: { handle.hasHead })
        if !handle.hasHead { throw failure ?? .disconnected }
    }

    deinit {
        curl_multi_remove_handle(multi, handle.pointer)
        curl_multi_cleanup(multi)
    }

    package var status: Int { handle.status }
    package var headers: HTTPHeaders { handle.response.headers }

    /// The next part of the body, or nil at its end.
    package func readPart() throws(Failure) -> [UInt8]? {
        try run(until: { !handle.response.body.isEmpty })
        let part = handle.takeBody()
        if !part.isEmpty { return part }
        if let failure { throw failure }
        return nil
    }

    /// The rest of the body.
    package func readBody() throws(Failure) -> [UInt8] {
        try run(until: { false })
        if let failure { throw failure }
        return handle.takeBody()
    }

    /// Lets libcurl work until `isDone` holds or the transfer ends.
    private func run(until isDone: () -> Bool) throws(Failure) {
        var lastHeard = SuspendingClock.now
        while outcome == nil, !isDone() {
            let patienceLeft = patience.map { $0 - lastHeard.duration(to: .now) } ?? Self.longestWait
            if waitForSocket(atMost: patienceLeft) {
                lastHeard = .now
            } else if patienceLeft <= .zero {
                throw .timedOut
            }
            var count: Int32 = 0
            guard curl_multi_perform(multi, &count) == CURLM_OK else { throw .disconnected }
            outcome = curl_multi_info_read(multi, &count)?.pointee.data.result
        }
    }

    /// Whether the socket is ready. It returns early when libcurl has work of its own to do.
    private func waitForSocket(atMost limit: Duration) -> Bool {
        let wait = min(max(limit, .zero), Self.longestWait)
        let milliseconds = Int32((wait / .milliseconds(1)).rounded(.up))
        var readyCount: Int32 = 0
        curl_multi_poll(multi, nil, 0, milliseconds, &readyCount)
        return readyCount > 0
    }

    /// Why the transfer ended, if it ended badly.
    private var failure: Failure? {
        guard let outcome, outcome != CURLE_OK else { return nil }
        let systemCode = Int32(truncatingIfNeeded: curl_get_number(handle.pointer, CURLINFO_OS_ERRNO))
        switch outcome {
        case CURLE_COULDNT_CONNECT:
            return .cannotConnect(SystemError("cannot connect to \(socket)", code: systemCode))
        case CURLE_COULDNT_RESOLVE_HOST:
            // No name is looked up, so this can only mean that the path does not fit a socket's address.
            return .cannotConnect(SystemError("cannot connect to \(socket)", code: ENAMETOOLONG))
        case CURLE_GOT_NOTHING, CURLE_PARTIAL_FILE, CURLE_SEND_ERROR:
            return .disconnected
        case CURLE_RECV_ERROR:
            // libcurl gives the same code for a malformed chunk, where no system call has failed.
            return systemCode == 0 ? .notHTTP : .disconnected
        case CURLE_OPERATION_TIMEDOUT:
            return .timedOut
        default:
            return .notHTTP
        }
    }
}
