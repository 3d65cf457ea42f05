import Documents
import Feeds

/// The items that have left the windows of feeds, a row for each.
///
/// There is no index by age, which would double the pages that a poll writes. Instead, each new row clears away the
/// forgotten ones beside it. Keys are hashes, so every page is cleared about as often as it is added to.
extension Database {
    private static let neighbours: Int64 = 12
    /// Past this many new rows, one pass over the whole window is cheaper.
    private static let mostRowsToClearBeside = 1000

    func departures(of feed: String, under keys: [Int: Set<Digest>]) throws(StoreError) -> [Int: [DepartureRecord]] {
        var found: [Int: [DepartureRecord]] = [:]
        for (window, keys) in keys {
            for key in keys {
                let records = try all(
                    "SELECT time, tally, story FROM departures WHERE feed = ? AND list = ? AND item = ?", .text(feed),
                    .integer(Int64(window)), .blob(key.storedKey)
                ) { row in
                    DepartureRecord(
                        key: key, time: Int(row.integer(0)), tally: Int(row.integer(1)), story: row.bytes(2))
                }
                if !records.isEmpty { found[window, default: []] += records }
            }
        }
        return found
    }

    func apply(_ update: WindowUpdate, to feed: String) throws(StoreError) {
        let name = Value.text(feed)
        let list = Value.integer(Int64(update.window))
        for record in update.returned {
            try run(
                "DELETE FROM departures WHERE feed = ? AND list = ? AND item = ? AND time = ? AND tally = ?", name,
                list, .blob(record.key.storedKey), .integer(Int64(record.time)), .integer(Int64(record.tally)))
        }
        for record in update.left {
            try run(
                "INSERT OR REPLACE INTO departures VALUES (?, ?, ?, ?, ?, ?)", name, list, .blob(record.key.storedKey),
                .integer(Int64(record.time)), .integer(Int64(record.tally)), .blob(record.story))
        }
        let time = Value.integer(Int64(update.horizon.time))
        let tally = Value.integer(Int64(update.horizon.tally))
        guard update.left.count <= Self.mostRowsToClearBeside else {
            return try run(
                "DELETE FROM departures WHERE feed = ?1 AND list = ?2 AND (time < ?3 OR tally < ?4)", name, list, time,
                tally)
        }
        for record in update.left {
            try run(
                """
                DELETE FROM departures WHERE feed = ?1 AND list = ?2 AND (item, time, tally) IN (
                    SELECT * FROM (SELECT item, time, tally FROM departures
                        WHERE feed = ?1 AND list = ?2 AND item >= ?5 ORDER BY item, time, tally LIMIT ?6)
                    WHERE time < ?3 OR tally < ?4)
                """, name, list, time, tally, .blob(record.key.storedKey), .integer(Self.neighbours))
        }
    }

    func dropDepartures(of feed: String, window: Int) throws(StoreError) {
        try run("DELETE FROM departures WHERE feed = ? AND list = ?", .text(feed), .integer(Int64(window)))
    }

    /// Drops all that the feed's comparison remembers.
    func dropMemory(of feed: String) throws(StoreError) {
        try run("DELETE FROM notes WHERE kind = 'memory' AND name = ?", .text(feed))
        try dropAllVersions(of: StoredMemory.series(of: feed))
        try run("DELETE FROM departures WHERE feed = ?", .text(feed))
    }
}
