import Config
import Documents
import Feeds
import Store
import Timekeeping

/// What a feed with alerts, or with values that use `past`, keeps in memory between its polls.
///
/// All of it can be made again from the store, and is, at the first poll after a start or an edit.
struct Watch: Sendable {
    var past: Past?
    var findings: AlertFindings?
    /// When a value leaves the time of a `past` in `values`.
    private(set) var valuesExpiry: Timestamp?

    /// Whether the same reply may give other values by now, so that it has to be read again.
    func mustReread(for recipe: Recipe, at now: Timestamp) -> Bool {
        guard recipe.options.values?.recalls.isEmpty == false else { return false }
        return past == nil || valuesExpiry.map { $0 <= now } == true
    }

    /// Finds what the alerts make of `data`, the feed's latest. `versionTime` is set if that is about to be stored.
    mutating func take(_ data: JSON?, versionTime: Timestamp?, recipe: Recipe, at now: Timestamp) {
        var past = past.take() ?? recipe.emptyPast
        if let data, let versionTime { past.note(data, at: versionTime) }
        findings = AlertFindings(of: recipe.options.alerts, in: data, past: past, at: now)
        self.past = past
    }

    mutating func planRereading(for recipe: Recipe, at now: Timestamp) {
        guard let values = recipe.options.values else { return }
        valuesExpiry = past?.nextLoss(among: values.recalls, after: now)
    }
}

extension Past {
    /// Reads the versions of the feed's present series that its expressions can reach.
    ///
    /// `backfilled` are about to be stored before them. `record` says whether there are any, and how they were made.
    init(
        of feed: FeedConfig, record: FeedRecord, backfilled: [(time: Timestamp, data: JSON)] = [],
        in reader: any StoreReader, at now: Timestamp
    ) throws(StoreError) {
        self = feed.recipe.emptyPast
        var values = record.valueMarks
        if record.hasData { _ = values.adopt(feed.recipe, at: now) }
        let newMeanings = values.timesOfNewMeaning
        // What a value was under an earlier expression does not compare with what it is now.
        func counts(until end: Timestamp) -> (Recall) -> Bool {
            { recall in recall.rootMember.flatMap { newMeanings[$0] }.map { end > $0 } ?? true }
        }
        for version in backfilled { note(version.data, at: version.time, where: counts(until: version.time)) }
        guard record.hasData, let reach = feed.recipe.recalls.map(\.span).max() else { return }

        let oldest = try reader.versionTime(of: feed.name, at: now - reach) ?? now - reach
        let seriesStart = try reader.seriesStarts(of: feed.name, from: oldest).last
        var upcoming = try reader.version(of: feed.name, from: seriesStart ?? oldest)
        while let version = upcoming {
            upcoming = try reader.version(of: feed.name, from: version.time + .milliseconds(1), earlier: version)
            note(version.data, at: version.time, where: counts(until: upcoming?.time ?? now))
        }
    }
}
