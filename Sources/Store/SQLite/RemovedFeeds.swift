import Timekeeping

/// The feeds that have left the config. Each has a note of when it left, and is kept whole until it is erased.
struct RemovedFeeds {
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
            let time = max(now, Timestamp(milliseconds: lastVersion ?? 0))
            let feed = RemovedFeed(name: name, removedAt: time, eventID: newestEvent)
            try database.run("INSERT INTO notes VALUES ('removed', ?, ?)", .text(name), .blob(feed.note))
        }
    }

    /// Those that left first come first.
    func all() throws(StoreError) -> [RemovedFeed] {
        guard let feedsInUse else { return [] }
        let feeds = try database.all("SELECT name, value FROM notes WHERE kind = 'removed'") {
            RemovedFeed(name: $0.text(0), note: $0.bytes(1))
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
