import Config
import Documents
import Platform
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
            { [name = config.name] reader throws(StoreError) in
                if let version = try reader.version(of: name, from: time) { return shape(version.data) }
                // A commit has just corrected the version's time.
                guard let corrected = try reader.versionTime(of: name, at: time) else { return shape(nil) }
                return shape(try reader.version(of: name, from: corrected)?.data)
            }, then: done)
    }

    /// Reads the feed as it was at `time`. The result is nil if that is not kept.
    package func readPast<Output: Sendable>(
        at time: Timestamp, _ shape: @escaping @Sendable (FeedStatus, JSON) -> Output,
        done: @escaping (Result<Output?, StoreError>) -> Void
    ) {
        // The newest version may still be stored under the time of a clock that was ahead.
        let newestTime = correctedRecord.versionTime
        let isNewest = newestTime.map { time >= $0 } ?? false
        let storedTime = isNewest ? max(time, record.versionTime ?? time) : time
        engine.store.read(
            bytes: nil,
            { [config, oldest = oldestKept] reader throws(StoreError) in
                guard let found = try reader.versionTime(of: config.name, at: storedTime), found >= oldest,
                    let version = try reader.version(of: config.name, from: found)
                else { return nil }
                // Only data is kept of the past, so the rest describes the poll that brought it.
                let polled = found > time ? newestTime : found
                let status = FeedStatus(
                    config: config, state: .ok, checkedAt: polled, succeededAt: polled, changedAt: polled)
                return shape(status, version.data)
            }, then: done)
    }

    /// Reads the history of the value that `select` picks from the data. Cancelling stops the reading.
    package func readHistory<Output: Sendable>(
        of select: @escaping @Sendable (JSON) -> JSON?, since: Timestamp?, until: Timestamp?,
        _ shape: @escaping @Sendable (HistoryPage) -> Output, done: @escaping (Result<Output, StoreError>) -> Void
    ) -> Cancellation {
        let start = max(since ?? oldestKept, oldestKept)
        let end = until ?? Timestamp(milliseconds: .max)
        return engine.store.readHistory(
            { [name = config.name] reader, isAbandoned throws(StoreError) in
                let page = try HistoryPage(
                    of: select, in: name, from: start, through: end, reader: reader, isAbandoned: isAbandoned)
                return shape(page)
            }, then: done)
    }

    /// A feed that keeps no history may still have older versions in the store, for a moment.
    var oldestKept: Timestamp {
        if !config.keepsHistory, let latest = record.versionTime { return latest }
        return Timestamp(milliseconds: 0)
    }
}
