import Config
import Documents
import Polling
import Timekeeping

/// What a feed remembers of its polls' timing while the daemon runs, and the plan that follows from it.
struct Pacing {
    var host: Host?
    var lastCall: Timestamp?
    private(set) var isPolling = false
    /// For the poll under way, or else the next.
    private(set) var plan: Plan?
    /// How far a cache or budget put off the poll after the last success.
    private(set) var postponement = Duration.zero

    private let phase: Double
    private var lastPoll: ClosedRange<Instant>?
    private var cost = 1
    private var isIdleLongPoll = false
    private var retriesSoon = false

    init(feed: String, record: FeedRecord, lastCall: Timestamp?, engine: Engine) {
        self.lastCall = lastCall
        phase = Double(Digest(of: engine.store.id + feed).low >> 11) / Double(1 << 53)
        if record.hasData, let checkedAt = record.checkedAt {
            let instant = engine.world.instant(of: min(checkedAt, engine.world.now))
            lastPoll = instant...instant
        }
    }

    func planner(_ feed: FeedConfig, _ engine: Engine) -> Planner {
        Planner(feed: feed, phase: phase, catchUp: .milliseconds(engine.feedCount) / 2)
    }

    mutating func planNext(_ feed: FeedConfig, _ record: FeedRecord, host: Host?, _ engine: Engine) -> Instant {
        let (now, instant) = (engine.world.now, engine.world.scheduler.now)
        func time(of other: Instant) -> Timestamp { now + instant.duration(to: other) }
        var record = record
        if retriesSoon { record.retryIn = record.retryIn.map { min($0, .seconds(1)) } }
        lastCall = lastCall.map { min($0, now) }
        let plan = planner(feed, engine).plan(
            record, last: lastPoll.map { time(of: $0.lowerBound)...time(of: $0.upperBound) },
            isIdleLongPoll: isIdleLongPoll,
            budget: feed.budget.flatMap { engine.dispatcher.budgets[$0] }?.nextPoll(
                after: lastCall, cost: cost, at: now),
            hold: host?.heldUntil.map { time(of: $0) + .milliseconds(1) }, now: now)
        if record.error == nil { postponement = plan.postponement }
        (self.plan, isPolling) = (plan, false)
        return instant + (plan.time - now)
    }

    mutating func planRefresh(_ engine: Engine) -> Instant {
        plan = Plan(time: engine.world.now, reason: .refresh)
        return engine.world.scheduler.now
    }

    func retryDelay(_ feed: FeedConfig, _ record: FeedRecord, _ engine: Engine) -> Duration? {
        record.error.flatMap(planner(feed, engine).backoff).map {
            engine.world.delay($0, afterFailures: record.failures)
        }
    }

    mutating func pollBegan() { isPolling = true }

    mutating func pollWasWithheld() { isPolling = false }

    /// - Parameter advanced: whether a long poll got a new cursor.
    mutating func pollEnded(_ fetch: Fetch, advanced: Bool, _ engine: Engine) {
        let now = engine.world.scheduler.now
        lastPoll = min(fetch.sentAt ?? now, now)...now
        (isIdleLongPoll, retriesSoon, cost) = (!advanced, false, max(fetch.calls, 1))
        if fetch.calls > 0 { lastCall = engine.world.now }
    }

    mutating func startOver() { lastPoll = nil }

    /// Cuts the back-off short: the network is back, and needs a moment to settle.
    mutating func retrySoon(_ engine: Engine) {
        let now = engine.world.scheduler.now
        (lastPoll, retriesSoon) = (now...now, true)
    }
}
