import Documents
import Timekeeping

/// A feed's versions are in series, each of which began when the feed started afresh. Versions of two series are of
/// different data. A `backfill` makes the present series begin before its `initial` event.
extension StoreReader {
    /// When each series from `time` on began, oldest first.
    package func seriesStarts(of feed: String, from time: Timestamp) throws(StoreError) -> [Timestamp] {
        let starts = try freshStarts(of: feed, from: time)
        guard let filled = try backfilledTimes(of: feed) else { return starts }
        let others = starts.filter { !filled.contains($0) }
        return filled.lowerBound >= time ? (others + [filled.lowerBound]).sorted() : others
    }

    /// The oldest version that is kept of the feed's present series.
    package func firstVersionOfSeries(of feed: String) throws(StoreError) -> Version? {
        let always = Timestamp(milliseconds: 0)
        return try version(of: feed, from: seriesStarts(of: feed, from: always).last ?? always)
    }

    /// From the first version of the latest backfill to the `initial` event that it leads up to, or later.
    private func backfilledTimes(of feed: String) throws(StoreError) -> ClosedRange<Timestamp>? {
        guard let note = try document(.backfill, named: feed), let first = note[0]?.int, let last = note[1]?.int,
            first <= last
        else { return nil }
        return Timestamp(milliseconds: Int64(first))...Timestamp(milliseconds: Int64(last))
    }
}

extension Version {
    /// The time of the oldest stored text that this version is made from. Others may be put before that, but not after.
    package var rootTime: Timestamp { base.layers[0].time }
}

extension Commit {
    /// Puts `versions`, oldest first, at the start of the feed's present series, in place of what earlier series have
    /// from their time on. All are before `end`, the `rootTime` of the series' first version.
    package mutating func backfill(
        _ versions: [(time: Timestamp, data: JSON)], of feed: String, before end: Timestamp, now: Timestamp
    ) {
        guard let start = versions.first?.time else { return }
        writes.append(.dropVersions(feed: feed, from: start, before: end))
        var previous: Version?
        for (time, data) in versions {
            let (version, row) = Version.make(data, at: time, after: previous)
            writes.append(.version(feed: feed, row))
            previous = version
        }
        let times = JSON(array: [JSON(start.milliseconds), JSON(max(end, now).milliseconds)])
        writes.append(.note(.backfill, name: feed, value: times.bytes))
        needsFlush = true
    }
}
