/// Finds the events that a filter may admit, without reading those in between.
///
/// An index of SQLite's would add pages to every commit. This one is written once for each block of consecutive ids,
/// when the block is complete. It has a row for each feed and type in the block, with the ids and the latest time, and
/// one for each type whose feed is empty, which stands for all. The events after the last block are read one by one.
struct EventIndex {
    private static let blockSize: Int64 = 2048

    let database: Database

    /// Whether a block is complete once the newest id has gone from `old` to `new`.
    static func isDue(from old: Int64, to new: Int64) -> Bool { (old + 1) / blockSize != (new + 1) / blockSize }

    /// The last id that the index knows of.
    func lastID() throws(StoreError) -> Int64 {
        try database.integer("SELECT max(block) + 1 FROM event_index") * Self.blockSize - 1
    }

    func addCompleteBlocks() throws(StoreError) {
        let span = try database.eventSpan()
        let first = (max(try lastID(), span.prunedThrough) + 1) / Self.blockSize
        for block in stride(from: first, to: (span.newest + 1) / Self.blockSize, by: 1) {
            try database.run(
                """
                INSERT INTO event_index SELECT ?1, feed, type, max(time), group_concat(id % ?2) FROM events
                WHERE id >= ?1 * ?2 AND id < (?1 + 1) * ?2 GROUP BY feed, type
                """, .integer(block), .integer(Self.blockSize))
            try database.run(
                """
                INSERT INTO event_index SELECT ?1, '', type, max(latest), group_concat(offsets) FROM event_index
                WHERE block = ?1 GROUP BY type
                """, .integer(block))
        }
    }

    func dropBlocks(prunedThrough id: Int64) throws(StoreError) {
        try database.run("DELETE FROM event_index WHERE block < ?", .integer((id + 1) / Self.blockSize))
    }

    /// Visits in order the ids in `range` of the filter's feeds and types, until `visit` returns false. Some of them may
    /// be earlier than the filter's `since`. `range` must end at `lastID()` or before.
    func visit(
        _ range: ClosedRange<Int64>, matching filter: EventFilter, _ visit: (Int64) throws(StoreError) -> Bool
    ) throws(StoreError) {
        for block in range.lowerBound / Self.blockSize...range.upperBound / Self.blockSize {
            for id in try ids(in: block, matching: filter) where range.contains(id) {
                guard try visit(id) else { return }
            }
        }
    }

    private func ids(in block: Int64, matching filter: EventFilter) throws(StoreError) -> [Int64] {
        let types = filter.types?.map { "<\($0.rawValue)>" }.joined()
        var ids: [Int64] = []
        for feed in filter.feeds?.filter({ !$0.isEmpty }) ?? [""] {
            let rows = try database.all(
                """
                SELECT offsets FROM event_index WHERE block = ?1 AND feed = ?2 AND latest >= ?3
                    AND (?4 IS NULL OR instr(?4, '<' || type || '>'))
                """, .integer(block), .text(feed), .integer(filter.since?.milliseconds ?? .min),
                types.map(Database.Value.text) ?? .null
            ) { $0.bytes(0) }
            for offset in rows.flatMap({ $0.split(separator: UInt8(ascii: ",")) }) {
                if let offset = UInt16(String(decoding: offset, as: UTF8.self)) {
                    ids.append(block * Self.blockSize + Int64(offset))
                }
            }
        }
        return ids.sorted()
    }
}
