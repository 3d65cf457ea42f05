import Config
import Polling
import Timekeeping

// When a feed's data is too old to trust.
extension FeedRunner {
    package var isStale: Bool { withInputs.contains { $0.isStaleItself(with: $0.record) } }

    /// Whether the feed is stale, given its next record. Nil if it only seems so because the daemon was down, the machine
    /// asleep or the feed paused, and a poll has yet to show whether anything is wrong.
    func staleness(with next: FeedRecord) -> Bool? {
        let stale = withInputs.filter { $0.isStaleItself(with: $0 === self ? next : $0.record) }
        if stale.isEmpty { return false }
        let now = engine.environment.scheduler.now
        return stale.contains { feed in feed.graceEnd.map { $0 <= now } ?? true } ? true : nil
    }

    /// The times at which `staleness` may turn true with no poll. Some may be past.
    var timesOfGoingStale: [Timestamp] {
        withInputs.flatMap { feed in
            let graceEnd = feed.graceEnd.map(engine.environment.timestamp)
            return [feed.lastFreshTime(with: feed.record), graceEnd].compactMap { $0.map { $0 + .milliseconds(1) } }
        }
    }

    /// The feed, and all that it is made of.
    private var withInputs: [FeedRunner] {
        config.origin == .feeds ? [self] + engine.derivedFeeds.allInputs(of: config.name) : [self]
    }

    private func isStaleItself(with record: FeedRecord) -> Bool {
        if let end = lastFreshTime(with: record), engine.environment.now > end { return true }
        return config.origin == .feeds && engine.derivedFeeds.isLeftBehind(config.name, with: record)
    }

    private func lastFreshTime(with stored: FeedRecord) -> Timestamp? {
        let record = stored.corrected(at: engine.environment.now)
        let planner = pacing.planner(for: config, engine: engine)
        let byPolls = planner.staleTime(
            after: record.succeededAt ?? engine.startedAt, postponement: pacing.postponement)
        guard let limit = config.maxUnchanged, record.hasData,
            let changedAt = record.unchangedSince ?? record.versionTime
        else {
            return byPolls
        }
        return min(changedAt + limit, byPolls ?? changedAt + limit)
    }
}
