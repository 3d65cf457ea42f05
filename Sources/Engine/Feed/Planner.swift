import Config
import Feeds
import Polling
import Timekeeping

/// When a feed polls next, and why then.
struct Plan {
    enum Reason {
        case first, schedule, overdue, backoff, cache, refresh
        /// In the source's words.
        case delay(String)
    }

    var time: Timestamp
    var reason: Reason
    /// How much later than the schedule's own time a cache or a quota made it. The data goes stale that much later.
    private(set) var postponement = Duration.zero

    init(time: Timestamp, reason: Reason) {
        self.time = time
        self.reason = reason
    }

    mutating func postpone(until later: Timestamp, for reason: Reason) {
        guard later > time else { return }
        postponement += later - time
        time = later
        self.reason = reason
    }

    /// A hold is trouble at the server, so it does not keep the data from going stale.
    mutating func wait(for hold: Delay, and extra: Duration = .zero) {
        guard hold.until + extra > time else { return }
        time = hold.until + extra
        reason = .delay(hold.reason)
    }
}

/// A feed's last poll. Its times are as far before now as they really were, whatever the clock has done since.
struct LastPoll {
    var start: Timestamp
    var end: Timestamp
    /// Whether a long poll brought news, and got further in its stream.
    var hasAdvanced: Bool
    /// Whether what made it fail may be over, as when the network is back.
    var cutsBackoffShort: Bool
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

    /// `last` is nil if the feed has yet to poll.
    func plan(_ record: FeedRecord, after last: LastPoll?, pace: Delay?, hold: Delay?, now: Timestamp) -> Plan {
        var plan = Plan(time: now + spread, reason: .first)
        if let last {
            plan = ownPlan(record, after: last, now: now)
            if plan.time < now && !feed.isLongPoll {
                plan.time = now + spread
                plan.reason = .overdue
            }
        }
        if let pace, pace.until > now { plan.postpone(until: pace.until, for: .delay(pace.reason)) }
        // The millisecond makes up for rounding, so that the hold has really ended by then.
        if let hold { plan.wait(for: hold, and: spread + .milliseconds(1)) }
        return plan
    }

    /// How to back off after `error`. Nil keeps to the schedule.
    func backoff(after error: PollError) -> Backoff? {
        // If the answer would be the same, asking again sooner than planned would only spend quota.
        switch feed.schedule {
        case .every(let interval):
            return Backoff(
                initial: error.wouldRecur ? interval : min(interval, Self.firstRetry), maximum: max(interval, Self.hour)
            )
        case .cron where error.wouldRecur:
            return nil
        case .onInput:
            return nil
        case .cron, .longPoll, .stream:
            return Backoff(initial: Self.firstRetry, maximum: Self.hour)
        }
    }

    /// When data last seen at `time` goes stale.
    func staleTime(after time: Timestamp, postponement: Duration) -> Timestamp? {
        if let staleAfter = feed.staleAfter { return time + staleAfter }
        switch feed.schedule {
        case .every(let interval): return time + interval * 3 + postponement
        case .longPoll(let longPoll): return time + longPoll.wait * 3 + postponement
        case .stream: return time + StreamSettings.longestSilence * 3 + postponement
        case .onInput: return nil
        case .cron(let cron):
            let thirdPoll = cron.next(after: time).flatMap(cron.next).flatMap(cron.next)
            return thirdPoll.map { $0 + postponement }
        }
    }

    private var spread: Duration {
        guard case .every(let interval) = feed.schedule else { return catchUp * phase }
        return min(catchUp, interval) * phase
    }

    /// By back-off, schedule and cache, before what the source has to say.
    private func ownPlan(_ record: FeedRecord, after last: LastPoll, now: Timestamp) -> Plan {
        if let retryIn = record.retryIn {
            let wait = last.cutsBackoffShort ? min(retryIn, .seconds(1)) : retryIn
            return Plan(time: last.end + wait, reason: .backoff)
        }
        var plan = Plan(time: scheduled(after: last, record: record, now: now), reason: .schedule)
        if let expiry = cacheExpiry(record.freshFor, from: last.end, scheduled: plan.time) {
            plan.postpone(until: expiry, for: .cache)
        }
        return plan
    }

    private func scheduled(after last: LastPoll, record: FeedRecord, now: Timestamp) -> Timestamp {
        switch feed.schedule {
        case .every(let interval):
            return slot(from: last.start + interval / 2, every: interval.milliseconds)
        case .onInput, .stream:
            return now
        case .longPoll:
            return last.hasAdvanced ? now : last.start + LongPoll.shortestHold
        case .cron(let cron):
            // By the wall clock, so that a small step back repeats nothing. A large one means that the clock was wrong.
            let checked = record.checkedAt.flatMap { $0 - now < Self.hour * 3 ? $0 : nil } ?? now
            return cron.next(after: checked + .milliseconds(100)) ?? now + Self.hour * 24 * 365
        }
    }

    /// The first of the feed's own moments from `earliest` on. They lie on a grid, so that feeds share wake-ups and commits.
    private func slot(from earliest: Timestamp, every interval: Int64) -> Timestamp {
        let grid = max(min(interval / 10, 100), 1)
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

extension LongPoll {
    /// A long poll that ends sooner than this was not held by its server, and is not asked again any sooner.
    package static let shortestHold = Duration.seconds(1)
}
