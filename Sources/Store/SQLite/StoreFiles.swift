import Glibc

/// The files that an open store consists of. SQLite would go on writing to them after they are deleted.
struct StoreFiles {
    private struct Identity: Equatable {
        let device: dev_t
        let inode: ino_t

        init?(of path: String) {
            var status = stat()
            guard stat(path, &status) == 0 else { return nil }
            device = status.st_dev
            inode = status.st_ino
        }
    }

    private let files: [(path: String, identity: Identity?)]

    init(path: String) {
        files = [path, path + "-wal"].map { ($0, Identity(of: $0)) }
    }

    /// The size of the file and its write-ahead log.
    var bytes: Int {
        files.reduce(0) { total, file in
            var status = stat()
            return total + (stat(file.path, &status) == 0 ? status.st_size : 0)
        }
    }

    /// Throws unless the next start would find these same files.
    func ensureInPlace() throws(StoreError) {
        for file in files where Identity(of: file.path) != file.identity {
            throw StoreError(
                "\(file.path) was deleted, moved or replaced while pollerd was running. Move it back, or restart "
                    + "pollerd to go on with what the state folder holds now",
                kind: .gone)
        }
    }
}
