import Documents

extension EventLog {
    /// The latest `count` events whose ids are `through` or lower, newest first.
    ///
    /// The log can only be read forwards, so this reads stretches of ids, each before the last. A stretch grows while it
    /// holds little, and shrinks when it does not fit in a page. So the cost follows `count`, and not the log's length.
    package func latest(
        _ count: Int, through: Int, where isWanted: (JSON) -> Bool = { _ in true }
    ) throws(ClientError) -> [JSON] {
        let pageSize = min(max(count, 50), 500) * 2
        var found: [JSON] = []
        var end = through
        var oldest = 0
        var length = min(max(count, 1), pageSize / 2)
        while found.count < count, end > oldest {
            let start = max(end - length, oldest)
            // A stretch has no more events than ids.
            let limit = min(end - start, pageSize)
            let read: (events: [JSON], next: Int?)
            do {
                read = try page([("after", "\(start)"), ("limit", "\(limit)")])
            } catch .refused(let problem) where problem.status == 410 {
                let kept = problem.json["oldest"]?.int ?? end
                let newest = problem.json["newest"]?.int ?? end
                guard kept > start || newest < end else { throw .refused(problem) }
                oldest = kept
                end = min(end, newest)
                continue
            }
            guard (read.next ?? end) >= end || end - start == 1 else {
                length = max((end - start) / 4, 1)
                continue
            }
            let inside = read.events.filter { ($0["id"]?.int ?? 0) <= end }
            found += inside.reversed().filter(isWanted)
            end = start
            if inside.count <= pageSize / 4 { length = min(length * (inside.isEmpty ? 8 : 2), end) }
        }
        return Array(found.prefix(count))
    }

    /// Nil if there is none with that id, or no longer.
    package func event(_ id: Int) throws(ClientError) -> JSON? {
        guard id > 0 else { return nil }
        do {
            return try page([("after", "\(id - 1)"), ("limit", "1")]).events.first { $0["id"]?.int == id }
        } catch {
            guard error.problem?.status == 410 else { throw error }
            return nil
        }
    }
}
