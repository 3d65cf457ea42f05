import Documents
import Timekeeping

/// The feeds that have left the config. Each has a note of when it left, and is kept whole until it is erased.
struct RemovedFeeds {
    struct Feed {
        let name: String
        let removedAt: Timestamp
        /// The newest event at that time.
        let eventID: Int64
    }

    let database: Database
    /// Nil if that is not known, and then no feed counts as removed.
    let feedsInUse: Set<String>?

    /// Notes the feeds that have left, and forgets the notes of those that are back.
    func update(at now: Timestamp) throws(StoreError) {
        guard let feedsInUse else { return }
        let noted = Set(try database.all("SELECT name FROM notes WHERE kind = 'removed'") { $0.text(0) })
        for name in noted where feedsInUse.contains(name) {
            try database.run("DELETE FROM notes WHERE kind = 'removed' AND name = ?", .text(name))
        }
        let newestEvent = try database.eventSpan().newest
        let stored = try database.all("SELECT name FROM notes WHERE kind = 'feed'") { $0.text(0) }
        for name in stored where !feedsInUse.contains(name) && !noted.contains(name) {
            // It cannot have left before its last version, whatever the clock says.
            let lastVersion = try database.first("SELECT max(time) FROM versions WHERE feed = ?", .text(name)) {
                $0.integer(0)
            }
            let time = max(now.milliseconds, lastVersion ?? 0)
            let note = JSON(object: ["time": JSON(time), "event": JSON(newestEvent)])
            try database.run("INSERT INTO notes VALUES ('removed', ?, ?)", .text(name), .blob(note.bytes))
        }
    }

    /// Those that left first come first.
    func all() throws(StoreError) -> [Feed] {
        guard let feedsInUse else { return [] }
        let feeds = try database.all("SELECT name, value FROM notes WHERE kind = 'removed'") { row in
            let note = try? JSON(parsing: row.bytes(1))
            let time = Timestamp(milliseconds: Int64(note?["time"]?.int ?? 0))
            return Feed(name: row.text(0), removedAt: time, eventID: Int64(note?["event"]?.int ?? 0))
        }
        return feeds.filter { !feedsInUse.contains($0.name) }.sorted { $0.removedAt < $1.removedAt }
    }

    /// Erases all that is kept of the feed but its events.
    func erase(_ name: String) throws(StoreError) {
        try database.dropAllVersions(of: name)
        try database.dropMemory(of: name)
        for kind in NoteKind.ofFeeds {
            try database.run("DELETE FROM notes WHERE kind = ? AND name = ?", .text(kind.rawValue), .text(name))
        }
    }
}
