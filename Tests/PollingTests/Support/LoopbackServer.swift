import Foundation
import Testing

/// An HTTP server on a free loopback port, which a test serves by hand, one request at a time.
final class LoopbackServer: Sendable {
    final class Connection {
        private let descriptor: Int32

        fileprivate init(_ descriptor: Int32) {
            self.descriptor = descriptor
        }

        deinit {
            close(descriptor)
        }

        /// The request line and header lines of the next request.
        @discardableResult
        func readRequest() throws -> [String] {
            var head: [UInt8] = []
            while !head.reversed().starts(with: "\r\n\r\n".utf8.reversed()) {
                head.append(try #require(try readByte()))
            }
            return String(decoding: head, as: UTF8.self).components(separatedBy: "\r\n")
        }

        func reply(_ body: String, status: Int = 200, headers: [String] = []) {
            let head = ["HTTP/1.1 \(status) Status", "Content-Length: \(body.utf8.count)"] + headers
            write(head.joined(separator: "\r\n") + "\r\n\r\n" + body)
        }

        func write(_ text: String) {
            #expect(send(descriptor, text, text.utf8.count, Int32(MSG_NOSIGNAL)) == text.utf8.count)
        }

        /// Sends spaces until the client hangs up.
        func flood() {
            let spaces = [UInt8](repeating: 0x20, count: 1 << 16)
            while send(descriptor, spaces, spaces.count, Int32(MSG_NOSIGNAL)) > 0 {}
        }

        /// Waits for a byte. Nil means that the client has closed the connection.
        func readByte() throws -> UInt8? {
            try #require(isReadable(descriptor, milliseconds: patience))
            var byte: UInt8 = 0
            return read(descriptor, &byte, 1) == 1 ? byte : nil
        }
    }

    let url: URL
    private let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)

    /// With `isListening` false the port is reserved, and refuses connections.
    init(isListening: Bool = true) throws {
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var length = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isBound = withUnsafeMutablePointer(to: &address) { [listener] in
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(listener, $0, length) == 0 && getsockname(listener, $0, &length) == 0
            }
        }
        url = try #require(URL(string: "http://127.0.0.1:\(address.sin_port.bigEndian)/feed"))
        try #require(isBound)
        if isListening { try #require(listen(listener, 256) == 0) }
    }

    deinit {
        close(listener)
    }

    var hasWaitingClient: Bool { isReadable(listener, milliseconds: 0) }

    func accept() throws -> Connection {
        try #require(isReadable(listener, milliseconds: patience))
        return Connection(Glibc.accept(listener, nil, nil))
    }

    /// Accepts a connection, and reads its first request.
    func acceptRequest() throws -> Connection {
        let connection = try accept()
        try connection.readRequest()
        return connection
    }
}

/// Only keeps a broken test from hanging. It is long since an async test may wait behind the whole suite for a thread.
private let patience: Int32 = 600_000

private func isReadable(_ descriptor: Int32, milliseconds: Int32) -> Bool {
    var entry = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    while poll(&entry, 1, milliseconds) < 0, errno == EINTR {}
    return entry.revents != 0
}
