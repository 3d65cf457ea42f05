import CMicrohttpd
import Glibc
import Platform

/// An HTTP/1.1 server on libmicrohttpd, driven by a reactor. Use it from that reactor's thread only.
package final class Server {
    package static let maxConnections = 2048
    /// A client that neither sends nor reads for this long is dropped. One that waits for an answer is not.
    private static let idleSeconds: UInt32 = 60
    /// Holds the request's line and headers.
    private static let connectionMemory = 32 << 10

    let reactor: Reactor
    /// The bytes of answers that clients have yet to read.
    package internal(set) var unsentBytes = 0
    package private(set) var openExchanges = 0

    private let handler: (Exchange) -> Void
    private var daemon: OpaquePointer?
    private var alarm: Alarm?

    /// Serves on `listener`, a socket that is already listening, for as long as the process lives.
    package init(listener: Int32, reactor: Reactor, handler: @escaping (Exchange) -> Void) throws(SystemError) {
        self.reactor = reactor
        self.handler = handler
        _ = fcntl(listener, F_SETFL, O_NONBLOCK)
        daemon = mhd_start(
            listener, UInt32(Self.maxConnections), Self.idleSeconds, Self.connectionMemory,
            Unmanaged.passRetained(self).toOpaque(),
            { context, connection, path, method, _, _, uploadSize, slot in
                guard let context, let connection, let path, let method, let uploadSize, let slot else { return .NO }
                let server = Unmanaged<Server>.fromOpaque(context).takeUnretainedValue()
                guard let known = slot.pointee else {
                    server.openExchanges += 1
                    let exchange = Exchange(
                        server, connection, method: String(cString: method), path: String(cString: path))
                    slot.pointee = Unmanaged.passRetained(exchange).toOpaque()
                    return .YES
                }
                let exchange = Unmanaged<Exchange>.fromOpaque(known).takeUnretainedValue()
                return exchange.advance(uploadSize: &uploadSize.pointee, handler: server.handler) ? .YES : .NO
            },
            { context, _, slot, _ in
                guard let context, let known = slot?.pointee else { return }
                slot?.pointee = nil
                Unmanaged<Server>.fromOpaque(context).takeUnretainedValue().openExchanges -= 1
                Unmanaged<Exchange>.fromOpaque(known).takeRetainedValue().end()
            })
        guard daemon != nil else { throw SystemError("cannot start the HTTP server") }
        reactor.watch(mhd_epoll_descriptor(daemon), for: .readable) { [unowned self] _ in run() }
    }

    func runSoon() {
        if alarm?.deadline != 0 { setAlarm(at: 0) }
    }

    private func run() {
        setAlarm(at: nil)
        MHD_run(daemon)
        var milliseconds: UInt64 = 0
        guard alarm == nil, MHD_get_timeout(daemon, &milliseconds) == .YES else { return }
        setAlarm(at: Reactor.now + Int64(min(milliseconds, 3_600_000)) * 1_000_000)
    }

    private func setAlarm(at deadline: Int64?) {
        if let alarm { reactor.disarm(alarm) }
        alarm = deadline.map { Alarm(deadline: $0) { [unowned self] in run() } }
        if let alarm { reactor.arm(alarm) }
    }

    /// A listening TCP socket on a numeric address. Port 0 takes a free one.
    package static func listen(host: String, port: UInt16) throws(SystemError) -> (listener: Int32, port: UInt16) {
        let action = "cannot listen on \(host):\(port)"
        var hints = addrinfo()
        hints.ai_flags = AI_NUMERICHOST | AI_PASSIVE
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var found: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(host, String(port), &hints, &found) == 0, var address = found?.pointee else {
            throw SystemError(action, code: EINVAL)
        }
        defer { freeaddrinfo(found) }
        let listener = try systemCall(action) {
            socket(address.ai_family, address.ai_socktype | Int32(SOCK_CLOEXEC.rawValue), 0)
        }
        var isOn: Int32 = 1
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &isOn, socklen_t(MemoryLayout<Int32>.size))
        try systemCall(action) { bind(listener, address.ai_addr, address.ai_addrlen) }
        try systemCall(action) { Glibc.listen(listener, 128) }
        try systemCall(action) { getsockname(listener, address.ai_addr, &address.ai_addrlen) }
        // The port is at the same offset in an IPv6 address.
        return (
            listener,
            address.ai_addr.withMemoryRebound(to: sockaddr_in.self, capacity: 1) { $0.pointee.sin_port.bigEndian }
        )
    }
}
