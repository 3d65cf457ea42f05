import Config
import Documents
import Feeds
import Timekeeping

package enum FeedState: String, CaseIterable, Sendable { case ok, failing, pending, paused }

/// A feed at one moment, as readers may see it.
package struct FeedStatus: Sendable {
    package let config: FeedConfig
    package var state: FeedState
    package var isStale = false
    /// Whether several of its latest events held only timestamps and the like.
    package var isNoisy = false
    package var error: PollError?
    package var warnings: [String] = []
    package var alerts: [String] = []
    package var checkedAt: Timestamp?
    package var succeededAt: Timestamp?
    package var changedAt: Timestamp?
    package var nextPollAt: Timestamp?
    package var nextPollReason: String?
    package var headline: String?
}

extension FeedRunner {
    package var status: FeedStatus {
        let next = nextPoll
        let record = correctedRecord
        return FeedStatus(
            config: config, state: state, isStale: isStale, isNoisy: record.noise.isNoisy, error: record.error,
            warnings: record.warnings, alerts: alertsInForce,
            checkedAt: record.checkedAt, succeededAt: record.succeededAt, changedAt: record.changedAt,
            nextPollAt: next.time, nextPollReason: next.reason, headline: record.headline)
    }

    // These are parts of the status, for callers that go through every feed.

    package var state: FeedState { record.state }

    package var succeededAt: Timestamp? { correctedRecord.succeededAt }

    /// In the config's order.
    package var alertsInForce: [String] { config.recipe.options.alerts.map(\.name).filter(record.alerts.isInForce) }

    /// When each member last changed its meaning by an edit of `values`, here or in an input.
    package var valueEditTimes: [String: Timestamp] { record.valueMarks.timesOfNewMeaning }

    var correctedRecord: FeedRecord { record.corrected(at: engine.environment.now) }

    private var nextPoll: (time: Timestamp?, reason: String) {
        if engine.store.isStandingBy, !record.isPaused { return (nil, "standing by") }
        if config.origin == .feeds, !record.isPaused { return (nil, reasonToWaitForInputs) }
        guard !record.isPaused, var plan = pacing.plan else { return (nil, "paused") }
        if engine.store.failure != nil { return (plan.time, "waiting for the store") }
        if life.isInPoll { return (plan.time, reasonInPoll) }
        // Another feed may have met the hold since this one planned.
        if let hold = source.hold { plan.wait(for: hold) }
        return (plan.time, explain(plan))
    }

    private var reasonInPoll: String {
        if let activity = source.activity { return activity }
        return config.isLongPoll ? "long poll, waiting for news" : "polling now"
    }

    private var reasonToWaitForInputs: String {
        if engine.store.failure != nil { return "waiting for the store" }
        let awaited = engine.derivedFeeds.group(of: config.name)?.awaited[config.name]
        return awaited.map { "waiting for \($0)" } ?? "when an input changes"
    }

    private func explain(_ plan: Plan) -> String {
        switch (plan.reason, config.schedule) {
        case (.first, _): return "first poll"
        case (.refresh, _): return "refresh"
        case (.overdue, _): return "overdue"
        case (.backoff, _): return "backing off after \(counted(record.failures, "failure"))"
        case (.cache, _): return "the server's cache lifetime"
        case (.delay(let reason), _): return reason
        case (.schedule, .every(let interval)):
            // On the way to the feed's own offset, the wait can be longer than the interval.
            let isFar = plan.time > engine.environment.now + interval
            return isFar ? "then every \(interval.brief)" : "every \(interval.brief)"
        case (.schedule, .cron(let cron)): return "cron \(cron.text)"
        case (.schedule, .longPoll): return "long poll"
        case (.schedule, .stream): return "stream"
        case (.schedule, .onInput): return reasonToWaitForInputs
        }
    }
}
