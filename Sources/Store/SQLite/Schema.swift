import Documents

/// The store's tables, and the check that a file really is a store that this version can use.
enum Schema {
    /// "poll", in the file's header.
    static let applicationID: Int64 = 0x706F_6C6C

    /// Each script raises `user_version` by one. A released script never changes: add another.
    static let migrations = [
        """
        CREATE TABLE store (id TEXT NOT NULL, pruned_through INTEGER NOT NULL);
        INSERT INTO store VALUES (lower(hex(randomblob(16))), 0);
        CREATE TABLE events (
            id INTEGER PRIMARY KEY, time INTEGER NOT NULL, feed TEXT NOT NULL, type TEXT NOT NULL, json BLOB NOT NULL);
        CREATE TABLE bases (feed TEXT NOT NULL, time INTEGER NOT NULL, json BLOB NOT NULL, UNIQUE (feed, time));
        CREATE TABLE versions (
            feed TEXT NOT NULL, time INTEGER NOT NULL, base INTEGER NOT NULL, spent INTEGER NOT NULL,
            checksum INTEGER NOT NULL, delta BLOB NOT NULL, PRIMARY KEY (feed, time)) WITHOUT ROWID;
        CREATE TABLE notes (kind TEXT NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL, UNIQUE (kind, name));
        CREATE TABLE cache (key TEXT NOT NULL UNIQUE, value BLOB NOT NULL);
        """,
        // What format 1 keeps in a feed's memory note moves to its new place with that feed's next comparison.
        """
        ALTER TABLE bases ADD COLUMN parent INTEGER;
        CREATE TABLE departures (
            feed TEXT NOT NULL, list INTEGER NOT NULL, item BLOB NOT NULL, time INTEGER NOT NULL,
            tally INTEGER NOT NULL, story BLOB NOT NULL, PRIMARY KEY (feed, list, item, time, tally)) WITHOUT ROWID;
        CREATE TABLE event_index (
            block INTEGER NOT NULL, feed TEXT NOT NULL, type TEXT NOT NULL, latest INTEGER NOT NULL,
            offsets TEXT NOT NULL, UNIQUE (block, feed, type));
        """,
    ]

    /// No part of the format: any release can use a store with them or without, and SQLite keeps them up to date.
    private static let indexes = "CREATE INDEX IF NOT EXISTS fresh_starts ON events (feed, time) WHERE type = 'initial'"

    /// A commit writes whole pages, and changes a few bytes in each. Still smaller ones cost more CPU in system calls.
    /// A store keeps the size that it was made with, which in format 1 is 4,096.
    private static let pageBytes = 2048

    /// Reading a larger file through would delay the start; its damage shows when a page or a checksum is read.
    private static let largestFileToVerify: Int64 = 128 << 20

    /// Changes nothing in a file that it refuses.
    static func prepare(_ database: Database) throws(StoreError) {
        let version = Int(try database.integer("PRAGMA user_version"))
        if version > migrations.count {
            throw StoreError(
                "the store \(database.path) was written by a newer pollerd (format \(version); this one reads up to "
                    + "\(migrations.count)). Upgrade pollerd, or give it another state folder")
        }
        let isEmpty = try database.integer("SELECT count(*) FROM sqlite_schema") == 0 && version == 0
        guard try (database.integer("PRAGMA application_id") == applicationID && version > 0) || isEmpty else {
            throw StoreError("\(database.path) is not a pollerd store. Move it aside, or choose another state folder")
        }
        if try database.fileBytes() <= largestFileToVerify,
            let verdict = try database.first("PRAGMA quick_check(1)", as: { $0.text(0) }), verdict != "ok"
        {
            throw .damaged(database.path, verdict.printable)
        }
        if isEmpty { try database.execute("PRAGMA page_size = \(pageBytes); PRAGMA auto_vacuum = INCREMENTAL") }
        try database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY")
        // Some builds of SQLite overwrite what is deleted, for which a full disk has no room.
        try database.execute("PRAGMA secure_delete = FAST")
        for (index, script) in migrations.enumerated().dropFirst(version) {
            try database.transaction { () throws(StoreError) in
                try database.execute(
                    "\(script) PRAGMA user_version = \(index + 1); PRAGMA application_id = \(applicationID)")
            }
        }
        try addIndexes(to: database)
    }

    /// A store that has no room for them is only slower to read, and gets them later.
    private static func addIndexes(to database: Database) throws(StoreError) {
        do throws(StoreError) {
            try database.change { () throws(StoreError) in
                try database.execute(indexes)
                try EventIndex(database: database).addCompleteBlocks()
            }
        } catch {
            guard error.kind == .diskFull else { throw error }
        }
        try? database.checkpoint()
    }
}

extension Database {
    func fileBytes() throws(StoreError) -> Int64 { try integer("PRAGMA page_count") * integer("PRAGMA page_size") }

    /// The file's size less its free pages.
    func usedBytes() throws(StoreError) -> Int64 {
        try fileBytes() - integer("PRAGMA freelist_count") * integer("PRAGMA page_size")
    }

    /// The ids of the events that are kept. They have no gap, and one that was pruned is never used again.
    func eventSpan() throws(StoreError) -> EventSpan {
        let pruned = try integer("SELECT pruned_through FROM store")
        return EventSpan(prunedThrough: pruned, newest: max(pruned, try integer("SELECT max(id) FROM events")))
    }
}
