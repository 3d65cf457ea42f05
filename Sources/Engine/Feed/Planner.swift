import Config
import Feeds
import Polling
import Timekeeping

/// When a feed polls next, and why then.
struct Plan: Equatable {
    enum Reason { case first, schedule, overdue, backoff, cache, budget, hold, refresh }

    var time: Timestamp
    var reason: Reason
    /// How much later than the schedule's own time a cache or budget made it.
    var postponement = Duration.zero

    mutating func postpone(until later: Timestamp?, for reason: Reason) {
        guard let later, later > time else { return }
        if reason != .hold { postponement += later - time }
        (time, self.reason) = (later, reason)
    }
}

/// Chooses the time of a feed's next poll. It reads no clock.
struct Planner {
    private static let hour = Duration.seconds(3600)
    private static let firstRetry = Duration.seconds(5)

    let feed: FeedConfig
    /// The feed's own place within any span of time, from 0 to 1. It differs between feeds and between installations.
    let phase: Double
    /// Feeds that fall due together, as after a restart or a suspend, are spread over this long.
    let catchUp: Duration

    /// - Parameter last: when the last poll ran, as far back from `now` as it really was, whatever the clock did since.
    func plan(
        _ record: FeedRecord, last: ClosedRange<Timestamp>?, isIdleLongPoll: Bool, budget: Timestamp?, hold: Timestamp?,
        now: Timestamp
    ) -> Plan {
        var plan = Plan(time: now + spread, reason: .first)
        if let last {
            if let retryIn = record.retryIn {
                plan = Plan(time: last.upperBound + retryIn, reason: .backoff)
            } else {
                plan = Plan(
                    time: scheduled(after: last, record: record, isIdleLongPoll: isIdleLongPoll, now: now),
                    reason: .schedule)
                plan.postpone(
                    until: cacheExpiry(record.freshFor, from: last.upperBound, scheduled: plan.time), for: .cache)
            }
            if plan.time < now && !feed.isLongPoll { (plan.time, plan.reason) = (now + spread, .overdue) }
        }
        plan.postpone(until: budget.flatMap { $0 > now ? $0 : nil }, for: .budget)
        plan.postpone(until: hold.map { $0 + spread }, for: .hold)
        return plan
    }

    /// How to back off after `error`. Nil keeps to the schedule.
    func backoff(after error: PollError) -> Backoff? {
        // Asking again sooner than planned would only spend quota.
        let isRefusal = error.kind == .provider || (400..<500).contains(error.status ?? 0)
        switch feed.schedule {
        case .every(let interval):
            return Backoff(
                initial: isRefusal ? interval : min(interval, Self.firstRetry), maximum: max(interval, Self.hour))
        case .cron where isRefusal:
            return nil
        case .cron, .longPoll:
            return Backoff(initial: Self.firstRetry, maximum: Self.hour)
        }
    }

    /// When data last seen at `time` goes stale.
    func staleTime(after time: Timestamp, postponement: Duration) -> Timestamp? {
        if let staleAfter = feed.staleAfter { return time + staleAfter }
        switch feed.schedule {
        case .every(let interval): return time + interval * 3 + postponement
        case .longPoll(let longPoll): return time + longPoll.wait * 3 + postponement
        case .cron(let cron):
            return cron.next(after: time).flatMap(cron.next).flatMap(cron.next).map { $0 + postponement }
        }
    }

    var spread: Duration {
        guard case .every(let interval) = feed.schedule else { return catchUp * phase }
        return min(catchUp, interval) * phase
    }

    private func scheduled(after last: ClosedRange<Timestamp>, record: FeedRecord, isIdleLongPoll: Bool, now: Timestamp)
        -> Timestamp
    {
        switch feed.schedule {
        case .every(let interval):
            return slot(from: last.lowerBound + interval / 2, every: interval.milliseconds)
        case .longPoll:
            return isIdleLongPoll ? last.lowerBound + Fetch.shortestHold : now
        case .cron(let cron):
            // By the wall clock, so that a small step back repeats nothing. A large one means that the clock was wrong.
            let checked = record.checkedAt.flatMap { $0 - now < Self.hour * 3 ? $0 : nil } ?? now
            return cron.next(after: checked + .milliseconds(100)) ?? now + Self.hour * 24 * 365
        }
    }

    /// The first of the feed's own moments from `earliest` on. They lie on a grid, so that feeds share wake-ups and commits.
    private func slot(from earliest: Timestamp, every interval: Int64) -> Timestamp {
        let grid = max(min(interval / 20, 50), 1)
        let offset = Int64(Double(interval / grid) * phase) * grid
        let sinceSlot = ((earliest.milliseconds - offset) % interval + interval) % interval
        return earliest + .milliseconds(sinceSlot == 0 ? 0 : interval - sinceSlot)
    }

    private func cacheExpiry(_ freshFor: Duration?, from received: Timestamp, scheduled: Timestamp) -> Timestamp? {
        guard let freshFor, feed.obeysCache, !feed.isLongPoll, received + freshFor > scheduled else { return nil }
        // Everyone is given the same expiry, so each adds a little of their own.
        let expiry = received + freshFor + min(freshFor / 20, .seconds(30)) * phase
        return min(expiry, scheduled + (feed.recipe.provider.obeysCacheStrictly ? Self.hour * 24 : Self.hour))
    }
}
