import Glibc
import Platform
import Timekeeping

/// The state in a PostgreSQL database that several daemons share. Any of them may read it, but only a store that came
/// from `PostgresLease.claim` can write, and only until the next claim.
package final class PostgresStore: Store {
    /// How long a read or a write may wait for the server.
    static let patience = Duration.seconds(30)

    /// Empty in one that only reads, which may be made while the database is away.
    package let id: String
    private let address: PostgresAddress
    private let idleReaders: Monitor<[PostgresConnection]>
    private let writer: Monitor<PostgresWriter>?
    /// A copy of the writer's socket, which stays open whatever libpq does with its own.
    private let writerSocket: Int32?

    /// One that only reads. It connects when it is first asked something.
    package init(address: PostgresAddress) {
        id = ""
        self.address = address
        idleReaders = Monitor([])
        writer = nil
        writerSocket = nil
    }

    init(id: String, readingAs other: PostgresStore, connection: PostgresConnection, epoch: Int64) {
        self.id = id
        address = other.address
        idleReaders = other.idleReaders
        writerSocket = fcntl(connection.socket, F_DUPFD_CLOEXEC, 0)
        writer = Monitor(PostgresWriter(connection: connection, epoch: epoch))
    }

    deinit {
        if let writerSocket { Glibc.close(writerSocket) }
    }

    package var bytesOnDisk: Int { writer?.withLock { $0.bytes } ?? 0 }

    package func read<Output>(_ body: (any StoreReader) throws(StoreError) -> Output) throws(StoreError) -> Output {
        if let idle = idleReaders.withLock({ $0.popLast() }) {
            do throws(StoreError) {
                return try read(on: idle, body)
            } catch {
                guard idle.isBroken else { throw error }
                // The server may have restarted since these were last used.
                closeIdleReaders()
            }
        }
        // The best plan for events depends on the feeds that are asked for.
        let settings = ["plan_cache_mode": "force_custom_plan"]
        return try read(on: PostgresConnection(to: address, patience: Self.patience, settings: settings), body)
    }

    func closeIdleReaders() { idleReaders.withLock { $0 = [] } }

    private func read<Output>(on connection: PostgresConnection, _ body: (any StoreReader) throws(StoreError) -> Output)
        throws(StoreError) -> Output
    {
        defer {
            connection.rollBack()
            if !connection.isBroken { idleReaders.withLock { $0.append(connection) } }
        }
        return try body(PostgresReader(connection: connection))
    }

    package func write(_ commits: [Commit], within limits: StoreLimits, at now: Timestamp) throws(StoreError) -> Receipt
    {
        guard let writer else { throw StoreError("a standby cannot write", kind: .deposed) }
        return try writer.withLock { writer throws(StoreError) in try writer.write(commits, within: limits, at: now) }
    }

    /// Lets a standby take over at once.
    package func close() {
        writer?.withLock { try? $0.handOver() }
    }

    /// Whether the server has hung up on the writer, as it does in a restart. It does not block.
    package var hasLostWriter: Bool {
        guard let writerSocket else { return false }
        // POLLRDHUP, which Glibc's module lacks. A reset or an error is reported without being asked for.
        var watched = pollfd(fd: writerSocket, events: 0x2000, revents: 0)
        return poll(&watched, 1, 0) > 0
    }

    /// Ends any write that is waiting for the server, and refuses all later ones. It does not block.
    package func abandon() {
        if let writerSocket { shutdown(writerSocket, Int32(SHUT_RDWR)) }
    }
}
