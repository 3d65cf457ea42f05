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

    /// Takes in the versions that a poll is about to store, and finds what the alerts make of `data`, the latest.
    mutating func take(_ news: PollNews, data: JSON?, recipe: Recipe, at now: Timestamp) {
        var past = past.take() ?? Past(for: recipe.recalls)
        if news.beginsSeries {
            past = Past(for: recipe.recalls)
            for version in news.backfilled { past.note(version.data, at: version.time) }
        }
        if let data, let time = news.versionTime { past.note(data, at: time) }
        findings = AlertFindings(of: recipe.options.alerts, in: data, past: past, at: now)
        // What is put before a series that had begun is read from the store at the next poll.
        self.past = news.beginsSeries || news.backfilled.isEmpty ? past : nil
    }

    mutating func planRereading(for recipe: Recipe, at now: Timestamp) {
        guard let values = recipe.options.values else { return }
        valuesExpiry = past?.nextLoss(among: values.recalls, after: now)
    }
}

/// What a poll adds to a feed's history.
struct PollNews: Sendable {
    let beginsSeries: Bool
    let backfilled: [(time: Timestamp, data: JSON)]
    /// Of the new version, if there is one.
    let versionTime: Timestamp?
}

extension Past {
    /// Reads the versions of the feed's present series that its expressions can reach.
    init(of feed: FeedConfig, values stored: ValueMarks, in reader: any StoreReader, at now: Timestamp)
        throws(StoreError)
    {
        let recalls = feed.recipe.recalls
        self.init(for: recalls)
        var values = stored
        _ = values.adopt(feed.recipe, at: now)

        let start = now - (recalls.map(\.span).max() ?? .zero)
        let oldest = try reader.versionTime(of: feed.name, at: start) ?? start
        let seriesStart = try reader.seriesStarts(of: feed.name, from: oldest).last
        var upcoming = try reader.version(of: feed.name, from: seriesStart ?? oldest)
        while let version = upcoming {
            upcoming = try reader.version(of: feed.name, from: version.time + .milliseconds(1), earlier: version)
            let end = upcoming?.time ?? now
            // What a value was under an earlier expression does not compare with what it is now.
            note(version.data, at: version.time) { recall in
                values.editTime(of: recall.rootMember).map { end > $0 } ?? true
            }
        }
    }
}
