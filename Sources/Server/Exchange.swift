import CLinux
import CMicrohttpd
import Glibc
import Platform

/// One request and its answer, which may come later, or as a stream.
package final class Exchange {
    /// No route reads a body, so one is tolerated only while it is small.
    private static let maxUpload = 64 << 10
    private static let blockSize = 32 << 10

    package let method: String
    /// With its percent escapes undone.
    package let path: String
    /// Called once the answer is sent, or the client has gone.
    package var onEnd: (() -> Void)? {
        didSet { if connection == nil { onEnd.take()?() } }
    }

    private let server: Server
    private var connection: OpaquePointer?
    private var uploaded = 0
    private var isHandled = false
    private var isSuspended = false
    private var isWatched = false
    private var hasHungUp = false
    private var answer: (status: Int, response: OpaquePointer)?
    private var unsent: ArraySlice<UInt8> = [] {
        didSet { server.unsentBytes += unsent.count - oldValue.count }
    }
    /// Nil once the body is whole.
    private var onDemand: (() -> Void)?
    private var hasDemanded = false

    init(_ server: Server, _ connection: OpaquePointer, method: String, path: String) {
        self.server = server
        self.connection = connection
        self.method = method
        self.path = path
    }

    // MARK: The request

    package func header(_ name: String) -> String? {
        connection.flatMap { MHD_lookup_connection_value($0, .HEADER_KIND, name) }.map { String(cString: $0) }
    }

    package var query: [(name: String, value: String)] {
        var pairs: [(name: String, value: String)] = []
        guard let connection else { return pairs }
        withUnsafeMutablePointer(to: &pairs) { pairs in
            _ = MHD_get_connection_values(
                connection, .GET_ARGUMENT_KIND,
                { context, _, name, value in
                    context?.assumingMemoryBound(to: [(name: String, value: String)].self).pointee
                        .append((name.map { String(cString: $0) } ?? "", value.map { String(cString: $0) } ?? ""))
                    return .YES
                }, pairs)
        }
        return pairs
    }

    /// The user at the other end of a Unix socket.
    package var peerUser: uid_t? {
        var user: uid_t = 0
        return connection.flatMap { linux_peer_user(mhd_connection_descriptor($0), &user) == 0 ? user : nil }
    }

    // MARK: The answer. Each of these does nothing once the client has gone.

    package func respond(_ status: Int, type: String, body: [UInt8], headers: [(String, String)] = []) {
        guard connection != nil, answer == nil else { return }
        var response: OpaquePointer?
        if body.count <= Self.blockSize {
            response = body.withUnsafeBytes {
                MHD_create_response_from_buffer($0.count, .init(mutating: $0.baseAddress), .RESPMEM_MUST_COPY)
            }
        } else {
            unsent = body[...]
            response = pulledResponse(size: UInt64(body.count))
        }
        setAnswer(status, response, headers: [("Content-Type", type)] + headers)
    }

    /// Answers with a body that is written piece by piece. `onDemand` is called each time the last piece has gone out.
    package func stream(type: String, headers: [(String, String)] = [], onDemand: @escaping () -> Void) {
        guard connection != nil, answer == nil else { return }
        self.onDemand = onDemand
        let usual = [("Content-Type", type), ("Cache-Control", "no-store")]
        setAnswer(200, pulledResponse(size: .max), headers: usual + headers)
    }

    package func write(_ bytes: [UInt8]) {
        guard connection != nil else { return }
        unsent = unsent.isEmpty ? bytes[...] : unsent + bytes
        hasDemanded = false
        resume()
    }

    package func finishStream() {
        onDemand = nil
        resume()
    }

    // MARK: Called by libmicrohttpd

    /// False closes the connection.
    func advance(uploadSize: inout Int, handler: (Exchange) -> Void) -> Bool {
        guard uploadSize == 0 else {
            uploaded += uploadSize
            uploadSize = 0
            return uploaded <= Self.maxUpload
        }
        if !isHandled {
            isHandled = true
            handler(self)
        }
        guard !hasHungUp else { return false }
        guard let answer else {
            suspend()
            return true
        }
        return MHD_queue_response(connection, UInt32(answer.status), answer.response) == .YES
    }

    func end() {
        unwatch()
        if let answer { MHD_destroy_response(answer.response) }
        let onEnd = onEnd.take()
        connection = nil
        answer = nil
        unsent = []
        onDemand = nil
        onEnd?()
    }

    private func pulledResponse(size: UInt64) -> OpaquePointer? {
        MHD_create_response_from_callback(
            size, Self.blockSize,
            { context, _, buffer, room in
                guard let context else { return -2 }
                return Unmanaged<Exchange>.fromOpaque(context).takeUnretainedValue().fill(
                    .init(start: buffer, count: room))
            }, Unmanaged.passRetained(self).toOpaque(), { $0.map { Unmanaged<Exchange>.fromOpaque($0).release() } })
    }

    /// Returns the bytes given, -1 for the end, or -2 for an error.
    private func fill(_ buffer: UnsafeMutableRawBufferPointer) -> Int {
        if hasHungUp { return -2 }
        if unsent.isEmpty && !hasDemanded {
            hasDemanded = true
            onDemand?()
        }
        guard !unsent.isEmpty else {
            if onDemand == nil { return -1 }
            suspend()
            return 0
        }
        let count = min(unsent.count, buffer.count)
        unsent.prefix(count).withUnsafeBytes(buffer.copyMemory)
        unsent = count == unsent.count ? [] : unsent.dropFirst(count)
        return count
    }

    private func setAnswer(_ status: Int, _ response: OpaquePointer?, headers: [(String, String)]) {
        if let response {
            for (name, value) in headers { MHD_add_response_header(response, name, value) }
            answer = (status, response)
        } else {
            hasHungUp = true
        }
        resume()
    }

    private func suspend() {
        guard !isSuspended, let connection else { return }
        isSuspended = true
        MHD_suspend_connection(connection)
        guard !isWatched else { return }
        // libmicrohttpd does not watch a suspended connection, so it would never see the client leave.
        isWatched = true
        server.reactor.watch(mhd_connection_descriptor(connection), for: []) { [self] _ in
            hasHungUp = true
            unwatch()
            resume()
        }
    }

    private func resume() {
        guard isSuspended, let connection else { return }
        isSuspended = false
        MHD_resume_connection(connection)
        server.runSoon()
    }

    private func unwatch() {
        if isWatched, let connection { server.reactor.unwatch(mhd_connection_descriptor(connection)) }
        isWatched = false
    }
}
