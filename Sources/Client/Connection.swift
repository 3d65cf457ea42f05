import Documents
import Glibc
import Platform

/// One HTTP/1.1 request and its answer on the daemon's socket. It blocks, and needs no libcurl set-up.
final class Connection {
    private enum Framing {
        case length(remaining: Int)
        case chunked(remaining: Int)
        case untilClosed
    }

    private static let longestLine = 1 << 16

    private(set) var status = 0
    private(set) var contentType: String?
    private let descriptor: Int32
    private let socket: String
    private var buffer: ArraySlice<UInt8> = []
    private var framing = Framing.untilClosed

    /// Sends the request and reads the head of the answer. `patience` bounds each silence of the daemon.
    init(socket: String, method: String, target: String, accept: String, patience: Duration?) throws(ClientError) {
        do { descriptor = try UnixSocket.connect(to: socket) } catch { throw .unreachable(socket: socket, error) }
        self.socket = socket
        if let patience {
            var limit = timeval(tv_sec: Int(patience.components.seconds), tv_usec: 0)
            setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, socklen_t(MemoryLayout<timeval>.size))
        }
        let length = method == "POST" ? "Content-Length: 0\r\n" : ""
        send(
            "\(method) \(target) HTTP/1.1\r\nHost: localhost\r\nAccept: \(accept)\r\nConnection: close\r\n\(length)\r\n"
        )
        try readHead()
    }

    deinit { close(descriptor) }

    /// The next part of the body, or nil at its end.
    func readPart() throws(ClientError) -> ArraySlice<UInt8>? {
        switch framing {
        case .untilClosed:
            if buffer.isEmpty, try !receive() { return nil }
            return try take(atMost: .max)
        case .length(0):
            return nil
        case .length(let remaining):
            let part = try take(atMost: remaining)
            framing = .length(remaining: remaining - part.count)
            return part
        case .chunked(0):
            let size = try readChunkSize()
            framing = size == 0 ? .length(remaining: 0) : .chunked(remaining: size)
            return try readPart()
        case .chunked(let remaining):
            let part = try take(atMost: remaining)
            framing = .chunked(remaining: remaining - part.count)
            return part
        }
    }

    func readBody() throws(ClientError) -> [UInt8] {
        var body: [UInt8] = []
        while let part = try readPart() { body += part }
        return body
    }

    /// A daemon that stops reading has either answered already or gone, and reading tells which.
    private func send(_ request: String) {
        var rest = Array(request.utf8)[...]
        while !rest.isEmpty {
            let count = try? systemCall("cannot send") {
                rest.withUnsafeBytes { Glibc.send(descriptor, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL)) }
            }
            rest.removeFirst(count ?? rest.count)
        }
    }

    private func readHead() throws(ClientError) {
        let words = try readLine().split(separator: " ")
        guard words.count >= 2, words[0].hasPrefix("HTTP/1."), let code = Int(words[1]) else {
            throw .notUnderstood(socket: socket)
        }
        status = code
        while case let line = try readLine(), !line.isEmpty {
            guard let colon = line.firstIndex(of: ":") else { throw .notUnderstood(socket: socket) }
            let value = String(line[colon...].dropFirst()).trimmed
            switch line[..<colon].lowercased() {
            case "content-type": contentType = value
            case "transfer-encoding": framing = .chunked(remaining: 0)
            case "content-length":
                guard let length = Int(value), length >= 0 else { throw .notUnderstood(socket: socket) }
                framing = .length(remaining: length)
            default: break
            }
        }
    }

    private func readChunkSize() throws(ClientError) -> Int {
        var line = try readLine()
        if line.isEmpty { line = try readLine() }  // the line break that ends the chunk before
        guard let size = Int(line.prefix(while: \.isHexDigit), radix: 16) else { throw .notUnderstood(socket: socket) }
        return size
    }

    private func readLine() throws(ClientError) -> String {
        while true {
            if let end = buffer.firstIndex(of: UInt8(ascii: "\n")) {
                defer { buffer = buffer[(end + 1)...] }
                return String(decoding: buffer[..<end], as: UTF8.self).trimmed
            }
            guard buffer.count < Self.longestLine else { throw .notUnderstood(socket: socket) }
            guard try receive() else { throw .disconnected }
        }
    }

    private func take(atMost count: Int) throws(ClientError) -> ArraySlice<UInt8> {
        if buffer.isEmpty, try !receive() { throw .disconnected }
        let part = buffer.prefix(count)
        buffer.removeFirst(part.count)
        return part
    }

    /// Adds to the buffer. False once the daemon has closed its end.
    private func receive() throws(ClientError) -> Bool {
        var (count, code) = (0, Int32(0))
        let bytes = [UInt8](unsafeUninitializedCapacity: 1 << 16) { [descriptor] room, filled in
            repeat {
                count = read(descriptor, room.baseAddress, room.count)
                code = errno
            } while count < 0 && code == EINTR
            filled = max(count, 0)
        }
        if count < 0 { throw code == EAGAIN ? .timedOut(socket: socket) : .disconnected }
        buffer = buffer.isEmpty ? bytes[...] : (Array(buffer) + bytes)[...]
        return count > 0
    }
}
