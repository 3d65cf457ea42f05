import CLinux
import Glibc
import Platform
import Timekeeping

/// The state folder: one SQLite file, which one daemon owns.
package final class SQLiteStore: Store {
    package let id: String
    let path: String
    let writer: Monitor<SQLiteWriter>
    private let files: StoreFiles
    private let lock: Int32
    private let idleReaders = Monitor<[SQLiteReader]>([])

    /// Locks the folder, creating it and the store if need be.
    package static func open(folder: String) throws(StoreError) -> SQLiteStore {
        let lock = try takeLock(on: folder)
        do throws(StoreError) {
            let path = folder + "/pollerd.db"
            // Opening takes a little room too. The first write sets it aside again.
            var reserve = Reserve(besideStore: path)
            reserve.release()
            let database = try Database(path: path, readOnly: false)
            try Schema.prepare(database)
            guard let id = try database.first("SELECT id FROM store", as: { $0.text(0) }) else {
                throw StoreError.damaged(database.path, "it has no id")
            }
            return SQLiteStore(id: id, path: database.path, writer: try SQLiteWriter(database), lock: lock)
        } catch {
            Glibc.close(lock)
            throw error
        }
    }

    private init(id: String, path: String, writer: SQLiteWriter, lock: Int32) {
        self.id = id
        self.path = path
        self.writer = Monitor(writer)
        self.lock = lock
        files = StoreFiles(path: path)
    }

    deinit { Glibc.close(lock) }

    package func read<Output>(_ body: (any StoreReader) throws(StoreError) -> Output) throws(StoreError) -> Output {
        let idle = idleReaders.withLock { $0.popLast() }
        let reader = if let idle { idle } else { try openReader() }
        defer { idleReaders.withLock { $0.append(reader) } }
        return try reader.database.transaction { () throws(StoreError) in try body(reader) }
    }

    private func openReader() throws(StoreError) -> SQLiteReader {
        try files.ensureInPlace()
        return try SQLiteReader(path: path)
    }

    package func write(_ commits: [Commit], within limits: StoreLimits, at now: Timestamp) throws(StoreError) -> Receipt
    {
        try writer.withLock { writer throws(StoreError) in
            try files.ensureInPlace()
            try writer.apply(limits)
            let events = try writer.write(commits, makingRoomAt: now)
            let isPruning = writer.prune(at: now)
            return Receipt(
                events: events, span: writer.span, bytesOnDisk: bytesOnDisk, isPruning: isPruning,
                warnings: writer.takeWarnings())
        }
    }

    /// Leaves the store as one file.
    package func close() {
        writer.withLock { try? $0.checkpoint() }
    }

    package var bytesOnDisk: Int { files.bytes }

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
                let file = try systemCall(action) {
                    Glibc.open(folder + "/pollerd.db", O_RDONLY | O_CREAT | O_CLOEXEC, 0o600)
                }
                Glibc.close(file)
            }
            descriptor = try systemCall(action) { Glibc.open(folder + "/lock", O_RDWR | O_CREAT | O_CLOEXEC, 0o600) }
        } catch {
            throw StoreError("\(error). Make it writable, or choose another with --state-dir")
        }
        guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else {
            Glibc.close(descriptor)
            throw StoreError(
                "another pollerd is already running on the state folder \(folder). Stop it, or use --state-dir")
        }
        return descriptor
    }
}
