import Platform
import Timekeeping

/// One daemon's part in choosing the active one. Every call blocks, and connects again if it has to.
///
/// Only the database's clock is ever compared with the lease. The lease decides who may try to write; what makes that
/// safe is the epoch, which each takeover raises and each write checks.
package final class PostgresLease: Sendable {
    /// The daemon that has the lease.
    package struct Holder: Sendable {
        package let name: String
        /// As it gave them to `claim` or `renew`.
        package let feeds: String
        package let timeLeft: Duration
    }

    /// How far a standby has read.
    package struct Position: Sendable {
        fileprivate let epoch: Int64
        fileprivate let turn: Int64
        fileprivate let newestEvent: Int64
    }

    package struct Look: Sendable {
        /// Nil if the lease may be claimed.
        package let holder: Holder?
        package let news: StoreNews
        package let position: Position
    }

    private struct State {
        var connection: PostgresConnection?
        /// Known once the schema has been checked.
        var storeID: String?
        var epoch: Int64 = 0
    }

    /// More events than this are left for each reader to fetch.
    private static let eventsInNews = (count: 2000, bytes: 512 << 10)

    /// For reading, whether or not this daemon has the lease.
    package let store: PostgresStore
    private let address: PostgresAddress
    private let name: String
    private let length: Duration
    /// Tells this process from any other, whatever their names.
    private let token = String(UInt64.random(in: .min ... .max), radix: 16)
    private let state = Monitor(State())

    package init(address: PostgresAddress, name: String, length: Duration) {
        self.address = address
        self.name = name
        self.length = length
        store = PostgresStore(address: address)
    }

    /// Connects, and makes or checks the tables. An error's kind is `away` only if waiting may mend it.
    package func open() throws(StoreError) {
        do throws(StoreError) {
            return try connected { _, _ throws(StoreError) in }
        } catch {
            guard error.kind == .away, address.isServerUp else { throw error }
        }
        // The server may have come up only now. If not, it is refusing us, as for a wrong password.
        let connection: PostgresConnection
        do throws(StoreError) {
            connection = try connect()
        } catch {
            throw StoreError("\(error). Check daemon.store")
        }
        state.withLock { $0.connection = connection }
        try connected { _, _ throws(StoreError) in }
    }

    // MARK: As a standby

    /// Waits until something is written or handed over, but no longer than `limit`.
    package func waitForNews(atMost limit: Duration) throws(StoreError) {
        try connected { connection, _ throws(StoreError) in
            try connection.waitForNotification(atMost: limit)
        }
    }

    /// What has been written since `position`. With none, all of the notes of the `kinds`.
    package func look(at kinds: [NoteKind], since position: Position?) throws(StoreError) -> Look {
        try connected { connection, state throws(StoreError) in
            connection.queue("LISTEN pollerd")
            try connection.exchange()
            defer { connection.rollBack() }
            return try look(with: PostgresReader(connection: connection), at: kinds, since: position, id: state.storeID)
        }
    }

    private func look(with reader: PostgresReader, at kinds: [NoteKind], since position: Position?, id: String?)
        throws(StoreError) -> Look
    {
        let rows = try reader.connection.rows(
            """
            SELECT format, id, pollerd.epoch, turn, pruned_through, newest, bytes, holder, feeds,
                CASE WHEN token <> $1 THEN ceil(extract(epoch FROM until - clock_timestamp()) * 1000)::bigint END
            FROM pollerd, lease
            """, .text(token))
        guard let row = rows.first else { throw reader.damage(to: "it has no id") }
        try PostgresSchema.check(format: row.integer(0), of: address.label)
        guard row.text(1) == id else {
            throw StoreError("\(address.label) now holds another store. Restart pollerd to go on with that one")
        }
        let span = EventSpan(prunedThrough: row.integer(4), newest: row.integer(5))
        let reached = Position(epoch: row.integer(2), turn: row.integer(3), newestEvent: span.newest)
        var news = StoreNews(storeID: row.text(1), span: span, bytes: Int(row.integer(6)))
        // A server that was restored, or that failed over, may have gone back on what we saw.
        let known = position.flatMap { $0.epoch == reached.epoch && $0.turn <= reached.turn ? $0 : nil }
        if known?.turn != reached.turn {
            let notes = try reader.connection.rows(
                "SELECT kind, name, value FROM notes WHERE kind = ANY($1) AND turn > $2", .texts(kinds.map(\.rawValue)),
                .integer(known?.turn ?? -1))
            for note in notes {
                if let kind = NoteKind(rawValue: note.text(0)) {
                    news.notes[kind, default: [:]][note.text(1)] = note.bytes(2)
                }
            }
        }
        if let known, known.newestEvent < span.newest {
            news.events = try reader.events(
                after: known.newestEvent, through: span.newest, matching: EventFilter(), limit: Self.eventsInNews.count,
                bytes: Self.eventsInNews.bytes)
        }
        let holder = Holder(name: row.text(7), feeds: row.text(8), timeLeft: .milliseconds(row.integer(9)))
        return Look(holder: holder.timeLeft > .zero ? holder : nil, news: news, position: reached)
    }

    /// Takes the lease if it has run out, or is still this daemon's from an earlier term. Read the state only afterwards.
    package func claim(feeds: String) throws(StoreError) -> PostgresStore? {
        // A plan that was made while a table was small would go on reading all of it.
        let writing = try PostgresConnection(
            to: address, patience: PostgresStore.patience, settings: ["enable_seqscan": "off"])
        return try connected { connection, state throws(StoreError) -> PostgresStore? in
            let id = state.storeID ?? ""
            let won = try connection.rows(
                """
                UPDATE lease SET epoch = epoch + 1, token = $1, holder = $2, feeds = $3,
                    until = clock_timestamp() + $4 * interval '1 millisecond'
                WHERE (until <= clock_timestamp() OR token IS NULL OR token = $1)
                    AND EXISTS (SELECT FROM pollerd WHERE id = $5 AND format = $6)
                RETURNING epoch
                """, .text(token), .text(name), .text(feeds), .integer(length.milliseconds), .text(id),
                .integer(PostgresSchema.format))
            guard let epoch = won.first?.integer(0), try fence(at: epoch, on: connection) else { return nil }
            state.epoch = epoch
            return PostgresStore(id: id, readingAs: store, connection: writing, epoch: epoch)
        }
    }

    /// Shuts out every earlier term. False if there is a later one already.
    private func fence(at epoch: Int64, on connection: PostgresConnection) throws(StoreError) -> Bool {
        // A daemon that froze in the middle of a write still has the row locked.
        connection.queue(
            """
            SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE relation = 'pollerd'::regclass AND database = datid AND datname = current_database()
                AND mode = 'RowExclusiveLock' AND usename = current_user AND pid <> pg_backend_pid()
                AND (SELECT epoch FROM pollerd) < $1
            """, .integer(epoch))
        connection.queue("NOTIFY pollerd")
        // The active daemon takes no notifications, and they would pile up.
        connection.queue("UNLISTEN pollerd")
        return try !connection.rows("UPDATE pollerd SET epoch = $1 WHERE epoch < $1 RETURNING 1", .integer(epoch))
            .isEmpty
    }

    // MARK: As the active daemon

    /// Reads on the lease's own connection, which has just been seen to work.
    package func read<Output>(_ body: (any StoreReader) throws(StoreError) -> Output) throws(StoreError) -> Output {
        try connected { connection, _ throws(StoreError) in
            defer { connection.rollBack() }
            return try body(PostgresReader(connection: connection))
        }
    }

    /// Makes the lease last its whole length from now. False if it is no longer this daemon's.
    package func renew(feeds: String) throws(StoreError) -> Bool {
        try connected { connection, state throws(StoreError) in
            let rows = try connection.rows(
                """
                UPDATE lease SET feeds = $3, until = clock_timestamp() + $4 * interval '1 millisecond'
                WHERE token = $1 AND epoch = $2 RETURNING 1
                """, .text(token), .integer(state.epoch), .text(feeds), .integer(length.milliseconds))
            return !rows.isEmpty
        }
    }

    // MARK: The connection

    private func connect() throws(StoreError) -> PostgresConnection {
        // Whatever ended the last connection has probably ended those too.
        store.closeIdleReaders()
        // Silence must be noticed well within the lease, but the state of many feeds may take longer to arrive.
        return try PostgresConnection(
            to: address, patience: min(max(length / 4, .seconds(1)), PostgresStore.patience),
            settings: ["statement_timeout": "\(PostgresStore.patience.milliseconds)"])
    }

    private func connected<Output>(_ body: (PostgresConnection, inout State) throws(StoreError) -> Output)
        throws(StoreError) -> Output
    {
        try state.withLock { state throws(StoreError) in
            let connection = if let open = state.connection { open } else { try connect() }
            // It is kept only if all goes well: a server that has become a replica refuses us, but stays connected.
            state.connection = nil
            if state.storeID == nil {
                try PostgresSchema.prepare(on: connection)
                connection.queue("COMMIT")
                state.storeID = try connection.rows("SELECT id FROM pollerd").first?.text(0)
            }
            let output = try body(connection, &state)
            state.connection = connection
            return output
        }
    }
}
