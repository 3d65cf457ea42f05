import Config
import Documents
import Feeds
import Platform
import Store
import Timekeeping

/// What differs between two stored versions of a feed's data.
package struct Difference: Sendable {
    /// The times of the two versions.
    package let from: Timestamp
    package let to: Timestamp
    package let changes: Result<[ChangeList], PollError>
}

/// The past as people look at it: as differences, and as plots. Cancelling stops the reading.
extension FeedRunner {
    /// Compares the version at `until` with the one at `since`, or else with the one before it.
    ///
    /// It goes back no further than the oldest that is kept since the feed last started afresh. `shape` gets nil if no
    /// version is kept from `until`.
    package func readDifference<Output: Sendable>(
        since: Timestamp?, until: Timestamp?, includingQuiet: Bool,
        _ shape: @escaping @Sendable (Difference?) -> Output, done: @escaping (Result<Output, StoreError>) -> Void
    ) -> Cancellation {
        engine.store.readHistory(
            { [config, oldest = oldestKept] reader, isAbandoned throws(StoreError) in
                let end = until ?? Timestamp(milliseconds: .max)
                guard !isAbandoned(), let new = try reader.version(of: config.name, at: end, oldest: oldest) else {
                    return shape(nil)
                }
                let asked = min(since ?? new.time - .milliseconds(1), new.time)
                let inForce = try reader.versionTime(of: config.name, at: asked) ?? asked
                let freshStart = try reader.seriesStarts(of: config.name, from: inForce).last { $0 <= new.time }
                let old = try reader.version(of: config.name, from: max(freshStart ?? inForce, oldest)) ?? new
                let changes = Result { () throws(PollError) in
                    try config.recipe.differences(from: old.data, to: new.data, includingQuiet: includingQuiet)
                }
                return shape(Difference(from: old.time, to: new.time, changes: changes))
            }, then: done)
    }

    package func readCurves<Output: Sendable>(
        _ request: Curves.Request, _ shape: @escaping @Sendable (Curves) -> Output,
        done: @escaping (Result<Output, StoreError>) -> Void
    ) -> Cancellation {
        engine.store.readHistory(
            { [config, oldest = oldestKept] reader, isAbandoned throws(StoreError) in
                shape(try Curves(request, of: config, oldest: oldest, reader: reader, isAbandoned: isAbandoned))
            }, then: done)
    }
}
