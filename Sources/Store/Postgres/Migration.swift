import Platform

/// Copies a state folder into a PostgreSQL database. It is one transaction, so a kill leaves the database as it was.
package struct Migration {
    /// Rows are sent when about this much of them has gathered.
    private static let batchBytes = 1 << 20
    private static let patience = Duration.seconds(600)

    package let feeds: Int
    package let events: Int
    package let versions: Int

    package static func copy(folder: String, to address: PostgresAddress) throws(StoreError) -> Migration {
        guard File.exists(folder + "/pollerd.db") else {
            throw StoreError("there is no store in \(folder), or it cannot be read. Name the folder with --state-dir")
        }
        // Its lock keeps a daemon from writing meanwhile.
        let source = try SQLiteStore.open(folder: folder)
        defer { source.close() }
        let database = try Database(path: source.path, readOnly: true)
        let connection = try PostgresConnection(to: address, patience: patience)
        try PostgresSchema.prepare(on: connection)
        try refuseIfUsed(connection)
        try refuseIfCopyOfAnother(than: source.id, connection)

        var counts: [PostgresTable: Int] = [:]
        for table in PostgresTable.allCases {
            // An earlier copy that no daemon has used may be out of date.
            connection.queue("DELETE FROM \(table.rawValue)")
            counts[table] = try copy(table, from: database, to: connection)
        }
        let span = try database.eventSpan()
        connection.queue(
            "UPDATE pollerd SET id = $1, pruned_through = $2, newest = $3, bytes = \(PostgresTable.totalBytes)",
            .text(source.id), .integer(span.prunedThrough), .integer(span.newest))
        for table in PostgresTable.allCases { connection.queue("ANALYZE \(table.rawValue)") }
        let feeds = try database.integer("SELECT count(*) FROM notes WHERE kind = 'feed'")
        connection.queue("COMMIT")
        try connection.exchange()
        return Migration(feeds: Int(feeds), events: counts[.events] ?? 0, versions: counts[.versions] ?? 0)
    }

    /// The lock on the lease keeps a daemon from beginning to use it.
    private static func refuseIfUsed(_ connection: PostgresConnection) throws(StoreError) {
        let used = try connection.rows("SELECT epoch, holder, until > clock_timestamp() FROM lease FOR UPDATE")
        guard let lease = used.first, lease.integer(0) > 0 else { return }
        let use = lease.integer(2) == 1 ? "is in use by" : "holds the state of a daemon, last that of"
        throw StoreError(
            "\(connection.label) \(use) \(lease.text(1)), so nothing was copied. Migrate to an empty database")
    }

    private static func refuseIfCopyOfAnother(than id: String, _ connection: PostgresConnection) throws(StoreError) {
        let other = try connection.rows(
            "SELECT 1 FROM pollerd WHERE id <> $1 AND EXISTS (SELECT FROM notes)", .text(id))
        guard !other.isEmpty else { return }
        throw StoreError(
            "\(connection.label) holds a copy of another state folder, so nothing was copied. Only one machine's "
                + "state can be kept")
    }

    private static func copy(_ table: PostgresTable, from database: Database, to connection: PostgresConnection)
        throws(StoreError) -> Int
    {
        let (query, columns) = source(of: table)
        let insertion =
            "INSERT INTO \(table.rawValue) VALUES (\(columns.indices.map { "$\($0 + 1)" }.joined(separator: ", ")))"
        var count = 0
        var gathered = 0
        var failure: StoreError?
        try database.scan(query, []) { row in
            let values = zip(columns, 0...).map { $0.value(in: row, at: $1) }
            connection.queue(insertion, values)
            count += 1
            gathered += values.reduce(100) { $0 + ($1.bytes?.count ?? 0) }
            guard gathered >= batchBytes else { return true }
            gathered = 0
            do throws(StoreError) { try connection.exchange() } catch { failure = error }
            return failure == nil
        }
        if let failure { throw failure }
        return count
    }

    private enum Column {
        case integer, text, blob

        func value(in row: Database.Row, at index: Int32) -> PostgresValue {
            switch self {
            case .integer: .integer(row.isNull(index) ? nil : row.integer(index))
            case .text: .text(row.text(index))
            case .blob: .blob(row.bytes(index))
            }
        }
    }

    private static func source(of table: PostgresTable) -> (query: StaticString, columns: [Column]) {
        switch table {
        case .events:
            ("SELECT id, time, feed, type, json FROM events ORDER BY id", [.integer, .integer, .text, .text, .blob])
        case .bases:
            ("SELECT feed, time, json, parent FROM bases", [.text, .integer, .blob, .integer])
        case .versions:
            (
                "SELECT feed, time, base, spent, checksum, delta FROM versions",
                [.text, .integer, .integer, .integer, .integer, .blob]
            )
        case .notes:
            ("SELECT kind, name, value FROM notes", [.text, .text, .blob])
        case .cache:
            ("SELECT key, value FROM cache ORDER BY rowid", [.text, .blob])
        case .departures:
            (
                "SELECT feed, list, item, time, tally, story FROM departures",
                [.text, .integer, .blob, .integer, .integer, .blob]
            )
        }
    }
}
