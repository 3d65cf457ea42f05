import Timekeeping

/// Changes to a feed's stored versions, which keep each of them with its base.
extension Database {
    func insert(_ version: Version.Row, of feed: String) throws(StoreError) {
        let time = Value.integer(version.time.milliseconds)
        if let layer = version.newLayer {
            let parent = layer.parent.map { Value.integer($0.milliseconds) } ?? .null
            try run("INSERT OR REPLACE INTO bases VALUES (?, ?, ?, ?)", .text(feed), time, .blob(layer.stored), parent)
        }
        try run(
            "INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?)", .text(feed), time,
            .integer(version.baseTime.milliseconds), .integer(Int64(version.spent)), .integer(version.digest.checksum),
            .blob(version.delta))
    }

    /// Drops the oldest versions, up to `limit` of them, and returns how many went. It keeps the version that was
    /// current at `time`, and all later ones.
    @discardableResult
    func dropVersions(of feed: String, supersededBy time: Int64, limit: Int = .max) throws(StoreError) -> Int {
        try run(
            """
            DELETE FROM versions WHERE feed = ?1 AND time IN (SELECT time FROM versions
                WHERE feed = ?1 AND time < (SELECT max(time) FROM versions WHERE feed = ?1 AND time <= ?2)
                ORDER BY time LIMIT ?3)
            """, .text(feed), .integer(time), .integer(Int64(limit)))
        let count = changedRows
        guard count > 0 else { return 0 }
        // Of the layers before the oldest version's, later versions can only be built on those that it is built on.
        try run(
            """
            WITH RECURSIVE needed (time) AS (
                SELECT * FROM (SELECT base FROM versions WHERE feed = ?1 ORDER BY time LIMIT 1)
                UNION SELECT parent FROM needed JOIN bases ON feed = ?1 AND bases.time = needed.time
                    WHERE parent IS NOT NULL)
            DELETE FROM bases WHERE feed = ?1 AND time < (SELECT max(time) FROM needed) AND time NOT IN needed
            """, .text(feed))
        return count
    }

    func dropVersions(of feed: String, from start: Timestamp, before end: Timestamp) throws(StoreError) {
        let first = Value.integer(start.milliseconds)
        let next = Value.integer(end.milliseconds)
        try run("DELETE FROM versions WHERE feed = ? AND time >= ? AND time < ?", .text(feed), first, next)
        try run("DELETE FROM bases WHERE feed = ? AND time >= ? AND time < ?", .text(feed), first, next)
    }

    func dropAllVersions(of feed: String) throws(StoreError) {
        try run("DELETE FROM versions WHERE feed = ?", .text(feed))
        try run("DELETE FROM bases WHERE feed = ?", .text(feed))
    }

    /// Does what `Write.redateVersions` describes.
    func redateVersions(of feed: String, from start: Timestamp, back shift: Duration, newest: Timestamp)
        throws(StoreError)
    {
        let times = try all(
            "SELECT time FROM versions WHERE feed = ?1 UNION SELECT time FROM bases WHERE feed = ?1 ORDER BY 1 DESC",
            .text(feed)
        ) { Timestamp(milliseconds: $0.integer(0)) }
        for move in Version.moves(of: times, from: start, back: shift, newest: newest) {
            try redateVersion(of: feed, from: move.old, to: move.new)
        }
    }

    private func redateVersion(of feed: String, from oldTime: Timestamp, to newTime: Timestamp) throws(StoreError) {
        let name = Value.text(feed)
        let old = Value.integer(oldTime.milliseconds)
        let new = Value.integer(newTime.milliseconds)
        try run("UPDATE bases SET time = ?3 WHERE feed = ?1 AND time = ?2", name, old, new)
        if changedRows > 0 {
            try run("UPDATE versions SET base = ?3 WHERE feed = ?1 AND time >= ?2 AND base = ?2", name, old, new)
            try run("UPDATE bases SET parent = ?3 WHERE feed = ?1 AND time > ?2 AND parent = ?2", name, old, new)
        }
        try run("UPDATE versions SET time = ?3 WHERE feed = ?1 AND time = ?2", name, old, new)
        // History finds its breaks by this column. The event's own text stays as it was announced.
        try run("UPDATE events SET time = ?3 WHERE type = 'initial' AND feed = ?1 AND time = ?2", name, old, new)
    }
}
