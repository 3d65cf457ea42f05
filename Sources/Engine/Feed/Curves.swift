import Config
import Documents
import Feeds
import Store
import Timekeeping

/// Numbers of a feed over time, with what a plot of them needs. Its cost is bounded, however long the history is.
package struct Curves: Sendable {
    package struct Request: Sendable {
        /// Each names one value.
        package var paths: [DataPath] = []
        /// With no `paths`, how many numbers to choose from the data.
        package var choose = 0
        package var since: Timestamp?
        package var until: Timestamp?
        /// About the most versions to read.
        package var limit: Int

        package init(limit: Int) { self.limit = limit }
    }

    package struct Curve: Sendable {
        package let path: DataPath
        package var unit: String?
        package var levels: [Number] = []
        /// One for each time that the number became different. Without a value it was absent, or no number.
        package var points: [(time: Timestamp, value: Number?)] = []
    }

    /// Of larger data than this, fewer versions are read.
    private static let usualBytes = 32 << 10
    private static let fewestVersions = 4

    package private(set) var curves: [Curve] = []
    /// Whether some versions were passed over.
    package private(set) var isThinned = false
}

extension Curves {
    /// Begins with the version in force at `since`, and goes back no further than the feed's last fresh start.
    init(
        _ request: Request, of feed: FeedConfig, oldest: Timestamp, reader: any StoreReader, isAbandoned: () -> Bool
    ) throws(StoreError) {
        let end = request.until ?? Timestamp(milliseconds: .max)
        guard let last = try reader.version(of: feed.name, at: end, oldest: oldest) else { return }
        let chosen = request.paths.isEmpty ? last.data.measures(atMost: request.choose) : []
        curves = (request.paths + chosen.compactMap { try? DataPath($0) }).map { path in
            guard let value = try? path.find(in: last.data) else { return Curve(path: path) }
            return Curve(
                path: path, unit: feed.recipe.unit(of: value, in: last.data),
                levels: feed.recipe.levels(of: value, in: last.data))
        }
        if curves.isEmpty { return }

        let since = request.since ?? oldest
        let inForce = try reader.versionTime(of: feed.name, at: since) ?? since
        let freshStart = try reader.seriesStarts(of: feed.name, from: inForce).last { $0 <= last.time }
        guard let first = try reader.version(of: feed.name, from: max(freshStart ?? inForce, oldest)) else { return }
        let affordable = request.limit * Self.usualBytes / max(last.data.byteCount, Self.usualBytes)
        let limit = max(affordable, Self.fewestVersions)

        // Every version, if they turn out to be few. Otherwise the last of each step.
        var step = Duration.zero
        var count = 0
        var upcoming: Version? = first
        while let version = upcoming, version.time <= last.time, !isAbandoned() {
            count += 1
            if count > limit, !isThinned {
                isThinned = true
                step = (last.time - max(first.time, since)) / limit
                for index in curves.indices { curves[index].points = [] }
                upcoming = first
                continue
            }
            add(version.data, at: max(version.time, since))
            let reach = min(version.time + step, last.time)
            let lastInStep = isThinned ? try reader.versionTime(of: feed.name, at: reach) : nil
            let next = max(lastInStep ?? version.time, version.time + .milliseconds(1))
            upcoming = try reader.version(of: feed.name, from: next, earlier: version)
        }
    }

    private mutating func add(_ data: JSON, at time: Timestamp) {
        for index in curves.indices {
            let value = (try? curves[index].path.find(in: data))?.numeric
            if value != curves[index].points.last?.value { curves[index].points.append((time, value)) }
        }
    }
}

extension StoreReader {
    /// The version that was in force at `time`, unless it is from before `oldest`.
    func version(of feed: String, at time: Timestamp, oldest: Timestamp) throws(StoreError) -> Version? {
        guard let found = try versionTime(of: feed, at: time), found >= oldest else { return nil }
        return try version(of: feed, from: found)
    }
}
