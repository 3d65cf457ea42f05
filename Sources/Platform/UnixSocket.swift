import Glibc

package enum UnixSocket {
    /// A blocking connection to the socket at `path`.
    package static func connect(to path: String) throws(SystemError) -> Int32 {
        try open(path, action: "cannot connect to \(path)") { Glibc.connect($0, $1, $2) }
    }

    /// A listening socket at `path`, which its owner and group may use.
    package static func listen(at path: String) throws(SystemError) -> Int32 {
        try open(path, action: "cannot listen on \(path)") { descriptor, address, size in
            guard bind(descriptor, address, size) == 0, chmod(path, 0o660) == 0 else { return -1 }
            return Glibc.listen(descriptor, 4096)
        }
    }

    private static func open(
        _ path: String, action: String, with call: (Int32, UnsafePointer<sockaddr>, socklen_t) -> Int32
    ) throws(SystemError) -> Int32 {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        guard path.utf8.count < MemoryLayout.size(ofValue: address.sun_path) else {
            throw SystemError(action, code: ENAMETOOLONG)
        }
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
        let descriptor = try systemCall(action) {
            socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        }
        do {
            try systemCall(action) {
                withUnsafePointer(to: address) {
                    $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                        call(descriptor, $0, socklen_t(MemoryLayout<sockaddr_un>.size))
                    }
                }
            }
        } catch {
            close(descriptor)
            throw error
        }
        return descriptor
    }
}
