import Config
import Documents
import Polling
import Timekeeping

/// What a feed remembers of its polls' timing while the daemon runs, and the plan that follows from it.
struct Pacing {
    /// For the poll under way, or else the next.
    private(set) var plan: Plan?
    /// How far a cache or a quota put off the poll after the last success.
    private(set) var postponement = Duration.zero

    private let phase: Double
    /// On the scheduler's clock, which never steps.
    private var lastPoll: ClosedRange<Instant>?
    private var hasAdvanced = true
    private var cutsBackoffShort = false

    init(feed: String, record: FeedRecord, engine: Engine) {
        // A Double holds 53 bits.
        phase = Double(Digest(of: engine.store.id + feed).low >> 11) / Double(1 << 53)
        if record.hasData, let checkedAt = record.checkedAt {
            let instant = engine.environment.instant(of: min(checkedAt, engine.environment.now))
            lastPoll = instant...instant
        }
    }

    func planner(for feed: FeedConfig, engine: Engine) -> Planner {
        Planner(feed: feed, phase: phase, catchUp: .milliseconds(engine.feedCount) / 2)
    }

    /// Nil if the feed has no schedule.
    mutating func planNext(_ feed: FeedConfig, _ record: FeedRecord, source: any Source, engine: Engine) -> Instant? {
        if case .onInput = feed.schedule { return nil }
        // Each clock is read once, so that going from one to the other and back loses nothing.
        let now = engine.environment.now
        let instant = engine.environment.scheduler.now
        let last = lastPoll.map { poll in
            LastPoll(
                start: now + (poll.lowerBound - instant), end: now + (poll.upperBound - instant),
                hasAdvanced: hasAdvanced, cutsBackoffShort: cutsBackoffShort)
        }
        let next = planner(for: feed, engine: engine)
            .plan(record, after: last, pace: source.pace(at: now), hold: source.hold, now: now)
        plan = next
        if record.error == nil { postponement = next.postponement }
        return instant + (next.time - now)
    }

    mutating func planRefresh(in environment: Environment) -> Instant {
        plan = Plan(time: environment.now, reason: .refresh)
        return environment.scheduler.now
    }

    /// How long to wait after the failure in `record`. Nil keeps to the schedule.
    func retryDelay(_ feed: FeedConfig, _ record: FeedRecord, engine: Engine) -> Duration? {
        guard let error = record.error, let backoff = planner(for: feed, engine: engine).backoff(after: error) else {
            return nil
        }
        return engine.environment.delay(backoff, afterFailures: record.failures)
    }

    mutating func pollEnded(_ fetched: Fetched, hadNews: Bool, at now: Instant) {
        let start = min(fetched.startedAt ?? now, now)
        lastPoll = start...now
        // A cursor can move with no news, as a server's clock does.
        hasAdvanced = fetched.hasAdvanced && hadNews
        cutsBackoffShort = false
    }

    /// Makes the next poll a first one, which is at once.
    mutating func startOver() { lastPoll = nil }

    /// Cuts the back-off short: the network is back, and needs a moment to settle.
    mutating func retrySoon(at now: Instant) {
        lastPoll = now...now
        cutsBackoffShort = true
    }
}
