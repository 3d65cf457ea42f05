import Glibc

package enum File {
    /// The whole file. One of more than `limit` bytes fails with `EFBIG`.
    package static func read(_ path: String, limit: Int) throws(SystemError) -> [UInt8] {
        let descriptor = try systemCall("cannot read \(path)") { open(path, O_RDONLY | O_CLOEXEC) }
        defer { close(descriptor) }
        var contents: [UInt8] = []
        var chunk = [UInt8](repeating: 0, count: 1 << 16)
        while true {
            let count = try systemCall("cannot read \(path)") { Glibc.read(descriptor, &chunk, 1 << 16) }
            if count == 0 { return contents }
            guard count <= limit - contents.count else { throw SystemError("cannot read \(path)", code: EFBIG) }
            contents += chunk[..<count]
        }
    }

    /// Writes all of `bytes`, waiting for room if need be.
    package static func write(_ bytes: [UInt8], to descriptor: Int32) throws(SystemError) {
        var offset = 0
        while offset < bytes.count {
            do {
                offset += try systemCall("cannot write") {
                    bytes[offset...].withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
                }
            } catch {
                guard error.code == EAGAIN else { throw error }
                var wanted = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
                poll(&wanted, 1, -1)
            }
        }
    }

    /// The names in a folder, sorted.
    package static func names(in folder: String) throws(SystemError) -> [String] {
        guard let stream = opendir(folder) else { throw SystemError("cannot list \(folder)") }
        defer { closedir(stream) }
        var names: [String] = []
        while let entry = readdir(stream) {
            let start = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
            let name = String(cString: start.assumingMemoryBound(to: CChar.self))
            if name != "." && name != ".." { names.append(name) }
        }
        return names.sorted()
    }

    package static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

    /// Makes a folder and its missing parents.
    package static func makeFolder(_ path: String, mode: mode_t) throws(SystemError) {
        if path.isEmpty || exists(path) { return }
        try makeFolder(folder(of: path), mode: 0o755)
        if mkdir(path, mode) != 0 && errno != EEXIST { throw SystemError("cannot create \(path)") }
    }

    /// The path less its last component.
    package static func folder(of path: String) -> String {
        guard let slash = path.lastIndex(of: "/") else { return "." }
        return slash == path.startIndex ? "/" : String(path[..<slash])
    }
}
