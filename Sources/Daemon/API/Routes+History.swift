import Documents
import Engine
import Server
import Store
import Timekeeping

extension Routes {
    private static let maxPoints = 10_000
    private static let maxPointBytes = 4 << 20
    /// The most stored data that one request reads through.
    private static let maxScannedBytes = 1 << 30

    func pastSnapshot(_ exchange: Exchange, of feed: FeedRunner, at time: Timestamp) {
        let (name, overview, keepsHistory, latest) = (
            feed.config.name, feed.overview, feed.config.keepsHistory, feed.record.versionTime
        )
        readStore(for: exchange) { reader throws(StoreError) in
            guard let found = try reader.versionTime(of: name, at: time), keepsHistory || found == latest,
                let version = try reader.version(of: name, from: found)
            else { return .failure(Problem(410, "No snapshot of \(name) from \(time.wholeSeconds) is kept.")) }
            // Only data is kept of the past, so the rest describes the poll that brought it.
            let stored = JSON(found.description)
            let then: [String: JSON] = [
                "state": "ok", "stale": false, "error": .null, "warnings": [], "checked_at": stored,
                "succeeded_at": stored,
                "changed_at": stored, "next_poll_at": .null, "next_poll_reason": .null, "headline": .null,
            ]
            let members = (overview.members ?? []).map { (name: $0.name, value: then[$0.name] ?? $0.value) }
            return .success(FeedRunner.snapshot(JSON(members: members), data: version.data))
        }
    }

    /// A point for each time that the value at a path became different.
    func history(_ exchange: Exchange, of feed: FeedRunner, query: Query) throws(Problem) {
        let (name, select) = (feed.config.name, try Self.selector(query["path"] ?? ""))
        let oldest = feed.config.keepsHistory ? nil : feed.record.versionTime
        let since = [try query.time("since"), oldest].compactMap { $0 }.max() ?? Timestamp(milliseconds: 0)
        let until = try query.time("until") ?? Timestamp(milliseconds: .max)
        readStore(for: exchange) { reader throws(StoreError) in
            var points: [JSON] = []
            var (pointBytes, scannedBytes) = (0, 0)
            var last: JSON?
            var next = try reader.version(of: name, from: since)
            while let version = next, version.time <= until, points.count < Self.maxPoints,
                pointBytes < Self.maxPointBytes,
                scannedBytes < Self.maxScannedBytes
            {
                let value = select(version.data)
                if value != last {
                    points.append(JSON(object: ["time": JSON(version.time.description), "value": value]))
                    pointBytes += value?.byteCount ?? 0
                }
                last = value
                scannedBytes += version.data.byteCount
                next = try reader.version(of: name, from: version.time + .milliseconds(1), earlier: version)
            }
            let rest = next.flatMap { $0.time <= until ? JSON($0.time.description) : nil }
            return .success(JSON(object: ["points": JSON(array: points), "next": rest]).bytes)
        }
    }

    private static func selector(_ text: String) throws(Problem) -> (JSON) -> JSON? {
        if let pointer = Pointer(text) { return pointer.resolve }
        guard let path = try? JSONPath(relaxed: text), path.isSingular else {
            throw Problem(400, "The path must name one value, as /rates/USD and rates.USD do.")
        }
        return { try? path.values(in: $0).first }
    }

    private func readStore(
        for exchange: Exchange, _ body: @escaping (StoreReader) throws(StoreError) -> Result<[UInt8], Problem>
    ) {
        engine.world.reading.run { [store = engine.store] in
            Result { () throws(StoreError) in try store.read(body) }.mapError(Problem.init).flatMap { $0 }
        } then: { [self] in
            answer(exchange, with: $0)
        }
    }
}
