import Documents
import Store
import Timekeeping

/// A part of the history of one value in a feed's data.
package struct HistoryPage: Sendable {
    package struct Point: Sendable {
        package let time: Timestamp
        /// Nil from when the value was absent.
        package let value: JSON?
        /// Whether the feed started afresh here, so that the points before are of other data.
        package let isBreak: Bool
    }

    private static let maxPoints = 10_000
    private static let maxPointBytes = 4 << 20
    /// The most stored data that one page reads through.
    private static let maxScannedBytes = 1 << 30

    /// One for each time that the value became different, and one for each break.
    package var points: [Point] = []
    /// Where the next page starts, if there is one.
    package var next: Timestamp?
}

extension HistoryPage {
    init(
        of select: (JSON) -> JSON?, in feed: String, from start: Timestamp, through end: Timestamp,
        reader: any StoreReader, isAbandoned: () -> Bool
    ) throws(StoreError) {
        guard !isAbandoned() else { return }
        var pointBytes = 0
        var scannedBytes = 0
        var breaks = try reader.seriesStarts(of: feed, from: start)[...]
        // The oldest version that is kept has nothing before it to break from.
        var hasPast = try reader.versionTime(of: feed, at: start - .milliseconds(1)) != nil
        var upcoming = try reader.version(of: feed, from: start)
        while let version = upcoming, version.time <= end, !isAbandoned() {
            if points.count >= Self.maxPoints || pointBytes >= Self.maxPointBytes
                || scannedBytes >= Self.maxScannedBytes
            {
                next = version.time
                return
            }
            let value = select(version.data)
            let passed = breaks.prefix { $0 <= version.time }
            breaks.removeFirst(passed.count)
            let isBreak = hasPast && !passed.isEmpty
            hasPast = true
            if isBreak || value != points.last?.value {
                points.append(Point(time: version.time, value: value, isBreak: isBreak))
                pointBytes += value?.byteCount ?? 0
            }
            scannedBytes += version.data.byteCount
            upcoming = try reader.version(of: feed, from: version.time + .milliseconds(1), earlier: version)
        }
    }
}
