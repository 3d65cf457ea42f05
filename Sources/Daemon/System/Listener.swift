import Glibc
import Platform

/// The daemon's Unix socket: systemd's if it passed one, else our own.
struct Listener {
    let descriptor: Int32
    let path: String
    private let isOurs: Bool

    init(path: String) throws {
        if let activated = ServiceManager.activatedSocket {
            var address = sockaddr_un()
            var size = socklen_t(MemoryLayout<sockaddr_un>.size)
            withUnsafeMutableBytes(of: &address) {
                _ = getsockname(activated, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), &size)
            }
            self.path = withUnsafeBytes(of: address.sun_path) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
            descriptor = activated
            isOurs = false
            return
        }
        try File.makeFolder(File.folder(of: path), mode: 0o755)
        try Self.removeLeftover(at: path)
        descriptor = try UnixSocket.listen(at: path)
        self.path = path
        isOurs = true
    }

    func remove() {
        if isOurs { unlink(path) }
    }

    /// Removes only a socket that nobody listens on, such as a killed daemon leaves.
    private static func removeLeftover(at path: String) throws {
        var status = stat()
        guard lstat(path, &status) == 0 else { return }
        guard status.st_mode & S_IFMT == S_IFSOCK else {
            throw StartError("\(path) exists and is not a socket. Choose another path with --socket")
        }
        do {
            close(try UnixSocket.connect(to: path))
        } catch {
            guard error.code == ECONNREFUSED else { throw error }
            unlink(path)
            return
        }
        throw StartError(
            "another pollerd is already listening on \(path). Stop it, or choose another path with --socket")
    }
}

struct StartError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}
