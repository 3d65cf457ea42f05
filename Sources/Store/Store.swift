import CLinux
import Glibc
import Platform

/// The state folder: one SQLite file, which one daemon owns. Any thread may read; a `StoreWriter` writes.
package final class Store: Sendable {
    /// Made with the database, so that readers can tell when the state was wiped.
    package let id: String
    package let path: String
    private let lock: Int32
    private let idleReaders = Monitor<[StoreReader]>([])

    /// Locks the folder, creating it and the store if need be.
    package static func open(folder: String) throws(StoreError) -> (Store, StoreWriter) {
        let lock = try takeLock(on: folder)
        do throws(StoreError) {
            let database = try Database(path: folder + "/pollerd.db", readOnly: false)
            try Schema.prepare(database)
            guard let id = try database.first("SELECT id FROM store", as: { $0.text(0) }) else {
                throw StoreError.damaged(database.path, "it has no id")
            }
            return (Store(id: id, path: database.path, lock: lock), try StoreWriter(database))
        } catch {
            close(lock)
            throw error
        }
    }

    private init(id: String, path: String, lock: Int32) {
        self.id = id
        self.path = path
        self.lock = lock
    }

    deinit { close(lock) }

    /// Runs `body` on one consistent view of the store.
    package func read<Output>(_ body: (StoreReader) throws(StoreError) -> Output) throws(StoreError) -> Output {
        let idle = idleReaders.withLock { $0.popLast() }
        let reader = if let idle { idle } else { try StoreReader(path: path) }
        defer { idleReaders.withLock { $0.append(reader) } }
        return try reader.database.transaction { () throws(StoreError) in try body(reader) }
    }

    /// The size of the file and its write-ahead log.
    package var bytesOnDisk: Int {
        [path, path + "-wal"].reduce(0) { total, file in
            var status = stat()
            return total + (stat(file, &status) == 0 ? status.st_size : 0)
        }
    }

    /// SQLite alone would admit a second daemon.
    private static func takeLock(on folder: String) throws(StoreError) -> Int32 {
        let descriptor: Int32
        do {
            try File.makeFolder(folder, mode: 0o700)
            let action = "cannot write to the state folder \(folder)"
            for path in [folder, folder + "/pollerd.db"] where File.exists(path) {
                try systemCall(action) { access(path, W_OK) }
            }
            // Made here, since SQLite would let everyone read it. Its other files copy this one's mode.
            if !File.exists(folder + "/pollerd.db") {
                close(
                    try systemCall(action) { Glibc.open(folder + "/pollerd.db", O_RDONLY | O_CREAT | O_CLOEXEC, 0o600) }
                )
            }
            descriptor = try systemCall(action) { Glibc.open(folder + "/lock", O_RDWR | O_CREAT | O_CLOEXEC, 0o600) }
        } catch {
            throw StoreError("\(error). Make it writable, or choose another with --state-dir")
        }
        guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else {
            close(descriptor)
            throw StoreError(
                "another pollerd is already running on the state folder \(folder). Stop it, or use --state-dir")
        }
        return descriptor
    }
}
