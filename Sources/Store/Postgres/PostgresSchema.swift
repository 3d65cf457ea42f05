/// A table that holds the state. It has the columns of SQLite's, which `pollerd migrate` relies on.
enum PostgresTable: String, CaseIterable {
    case events, bases, versions, notes, cache, departures

    /// SQL for the bytes of a row that count towards `max_store`. Pages cannot be counted: a deletion frees none.
    var rowBytes: String {
        let column =
            switch self {
            case .events, .bases: "json"
            case .versions: "delta"
            case .notes, .cache: "value"
            case .departures: "story"
            }
        return "(length(\(column)) + 100::bigint)"
    }

    /// SQL for the bytes of all rows of all tables.
    static var totalBytes: String {
        allCases.map { "(SELECT coalesce(sum(\($0.rowBytes)), 0)::bigint FROM \($0))" }.joined(separator: " + ")
    }
}

/// The store's tables, and the check that a schema really is a store that this version can use.
enum PostgresSchema {
    static let format: Int64 = 1

    /// Documents are `bytea`, since `jsonb` would reorder members and respell numbers. Times are in milliseconds.
    private static let statements = [
        // `epoch` is the one term that may write. `turn` counts the writes.
        """
        CREATE TABLE pollerd (
            format bigint NOT NULL, id text NOT NULL, epoch bigint NOT NULL DEFAULT 0, turn bigint NOT NULL DEFAULT 0,
            newest bigint NOT NULL DEFAULT 0, pruned_through bigint NOT NULL DEFAULT 0, bytes bigint NOT NULL DEFAULT 0)
        """,
        "INSERT INTO pollerd (format, id) VALUES (\(format), replace(gen_random_uuid()::text, '-', ''))",
        // A row of its own, so that a long write does not hold up a renewal.
        "CREATE TABLE lease (epoch bigint NOT NULL, until timestamptz NOT NULL, token text, holder text, feeds text)",
        "INSERT INTO lease (epoch, until) VALUES (0, 'epoch')",
        """
        CREATE TABLE events (
            id bigint PRIMARY KEY, time bigint NOT NULL, feed text COLLATE "C" NOT NULL, type text NOT NULL,
            json bytea NOT NULL)
        """,
        "CREATE INDEX ON events (feed, id)",
        "CREATE INDEX ON events (time)",
        "CREATE INDEX ON events (type, feed, time) WHERE type <> 'changed'",
        """
        CREATE TABLE bases (
            feed text COLLATE "C", time bigint, json bytea NOT NULL, parent bigint, PRIMARY KEY (feed, time))
        """,
        """
        CREATE TABLE versions (
            feed text COLLATE "C", time bigint, base bigint NOT NULL, spent bigint NOT NULL, checksum bigint NOT NULL,
            delta bytea NOT NULL, PRIMARY KEY (feed, time))
        """,
        // The `turn` that wrote a note tells a standby which ones are new.
        """
        CREATE TABLE notes (
            kind text COLLATE "C", name text COLLATE "C", value bytea NOT NULL, turn bigint NOT NULL DEFAULT 0,
            PRIMARY KEY (kind, name)) WITH (fillfactor = 50)
        """,
        """
        CREATE TABLE cache (
            key text COLLATE "C" PRIMARY KEY, value bytea NOT NULL, position bigint GENERATED ALWAYS AS IDENTITY)
        """,
        """
        CREATE TABLE departures (
            feed text COLLATE "C", list bigint, item bytea, time bigint, tally bigint, story bytea NOT NULL,
            PRIMARY KEY (feed, list, item, time, tally))
        """,
    ]

    /// Makes the tables in an empty schema, and checks any other. It begins a transaction, for the caller to end.
    static func prepare(on connection: PostgresConnection) throws(StoreError) {
        connection.queue("BEGIN")
        // Two daemons may start at once, or one during a migration.
        connection.queue("SELECT pg_advisory_xact_lock(hashtext('pollerd'), hashtext(current_schema()))")
        let tables = try connection.rows(
            """
            SELECT relname::text, EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'pruned_through'),
                (SELECT bool_and(has_table_privilege(c.oid, needed))
                    FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS needed)
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = current_schema() AND relkind IN ('r', 'p')
                AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
            ORDER BY 1
            """
        ).map { (name: $0.text(0), hasMark: $0.integer(1) == 1, isPermitted: $0.integer(2) == 1) }
        guard let first = tables.first else {
            for statement in statements { connection.queue(statement) }
            try connection.exchange()
            return
        }
        guard tables.contains(where: { $0.name == "pollerd" && $0.hasMark }) else {
            throw StoreError(
                "\(connection.label) is not a pollerd store: it has other tables, such as \(first.name). "
                    + "Give pollerd an empty database")
        }
        let ownNames = PostgresTable.allCases.map(\.rawValue) + ["pollerd", "lease"]
        if let denied = tables.first(where: { ownNames.contains($0.name) && !$0.isPermitted }) {
            throw StoreError(
                "cannot use \(connection.label): pollerd's role needs SELECT, INSERT, UPDATE and DELETE on the table "
                    + denied.name)
        }
        try check(format: connection.rows("SELECT format FROM pollerd").first?.integer(0), of: connection.label)
    }

    static func check(format found: Int64?, of label: String) throws(StoreError) {
        guard let found else { throw damage(to: "it has no id", in: label) }
        guard found > format else { return }
        throw StoreError(
            "\(label) was written by a newer pollerd (format \(found); this one reads up to \(format)). Upgrade pollerd"
        )
    }

    static func damage(to part: String, in label: String) -> StoreError {
        StoreError("\(label) is damaged (\(part)). Restore it from a backup, or give pollerd an empty database")
    }
}
