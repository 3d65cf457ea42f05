import Config
import Documents
import Store
import Timekeeping

/// A feed's data, present and past. Each `shape` runs off the loop if the data may be large, so that the loop gets
/// back only what it will send.
extension FeedRunner {
    /// Reads the data that goes with `status` at this moment, which is nil before the first success.
    ///
    /// `done` may be called before this returns.
    package func readData<Output: Sendable>(
        _ shape: @escaping @Sendable (JSON?) -> Output, done: @escaping (Result<Output, StoreError>) -> Void
    ) {
        guard record.hasData, let time = record.versionTime else { return done(.success(shape(nil))) }
        if let latest, latest.time == time { return done(.success(shape(latest.data))) }
        engine.store.read(
            bytes: record.dataBytes,
            { [name = config.name] reader throws(StoreError) in shape(try reader.version(of: name, from: time)?.data) },
            then: done)
    }

    /// Reads the feed as it was at `time`. The result is nil if that is not kept.
    package func readPast<Output: Sendable>(
        at time: Timestamp, _ shape: @escaping @Sendable (FeedStatus, JSON) -> Output,
        done: @escaping (Result<Output?, StoreError>) -> Void
    ) {
        engine.store.read(
            bytes: nil,
            { [config, oldest = oldestKept] reader throws(StoreError) in
                guard let found = try reader.versionTime(of: config.name, at: time), found >= oldest,
                    let version = try reader.version(of: config.name, from: found)
                else { return nil }
                // Only data is kept of the past, so the rest describes the poll that brought it.
                let status = FeedStatus(
                    config: config, state: .ok, checkedAt: found, succeededAt: found, changedAt: found)
                return shape(status, version.data)
            }, then: done)
    }

    /// Reads the history of the value that `select` picks from the data.
    package func readHistory<Output: Sendable>(
        of select: @escaping @Sendable (JSON) -> JSON?, since: Timestamp?, until: Timestamp?,
        _ shape: @escaping @Sendable (HistoryPage) -> Output, done: @escaping (Result<Output, StoreError>) -> Void
    ) {
        let start = max(since ?? oldestKept, oldestKept)
        let end = until ?? Timestamp(milliseconds: .max)
        engine.store.read(
            bytes: nil,
            { [name = config.name] reader throws(StoreError) in
                shape(try HistoryPage(of: select, in: name, from: start, through: end, reader: reader))
            }, then: done)
    }

    /// A feed that keeps no history may still have older versions in the store, for a moment.
    private var oldestKept: Timestamp {
        if !config.keepsHistory, let latest = record.versionTime { return latest }
        return Timestamp(milliseconds: 0)
    }
}
