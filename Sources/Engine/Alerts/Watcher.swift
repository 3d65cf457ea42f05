import Config
import Documents
import Feeds
import Polling
import Store
import Timekeeping

/// Judges a feed's alerts: at each poll, in that poll's commit, and by the clock where no poll would come in time.
final class Watcher {
    /// Several inputs may change in a moment, and judging goes through them all.
    private static let delayAfterInput = Duration.milliseconds(250)

    private(set) var watch = Watch()
    private unowned let feed: FeedRunner
    private let alerts: [Alert]
    private let usesStaleness: Bool
    private var timer: (time: Instant, handle: any Cancellable)?
    /// What was due by then has been seen to.
    private var judgedAt = Timestamp(milliseconds: 0)
    private var polledAt = Timestamp(milliseconds: 0)
    private var hasInputNews = false

    /// Nil if the feed has no need of one.
    init?(of feed: FeedRunner) {
        let recipe = feed.config.recipe
        if recipe.options.alerts.isEmpty && recipe.options.values?.recalls.isEmpty != false { return nil }
        self.feed = feed
        alerts = recipe.options.alerts
        usesStaleness = alerts.contains(where: \.usesStaleness)
    }

    deinit { timer?.handle.cancel() }

    private var environment: Environment { feed.engine.environment }

    // MARK: At a poll

    /// Brings the alerts in `record` up to date with the poll that made it, and returns their events.
    func judge(_ poll: Poll, updating record: inout FeedRecord) -> [NewEvent] {
        let now = poll.assessment.now
        judgedAt = now
        polledAt = now
        watch = poll.watch ?? watch
        watch.planRereading(for: feed.config.recipe, at: now)
        // The clock may have judged them since the poll took its copy of the record.
        if !poll.assessment.fetched.startsAfresh { record.alerts = feed.correctedRecord.alerts }
        guard let findings = watch.findings else { return [] }
        record.alertWarnings = findings.warnings.map(poll.assessment.fetched.mask)
        let isStale = usesStaleness ? feed.staleness(with: record) : false
        let moment = AlertStates.Moment(time: now, hasPolled: poll.assessment.hasSucceeded, isStale: isStale)
        return events(for: record.alerts.judge(findings, at: moment), at: now)
    }

    private func events(for news: [AlertStates.News], at time: Timestamp) -> [NewEvent] {
        let name = feed.config.name
        return news.map { item in
            NewEvent(
                item.isResolved ? .resolved : .alert, feed: name, time: time, name: item.name,
                summary: item.summary(feed: name))
        }
    }

    // MARK: By the clock

    /// Sets the timer anew. To be called whenever the feed's record has changed.
    func plan() {
        guard usesStaleness || feed.config.origin == .feeds else { return }
        timer.take()?.handle.cancel()
        guard feed.isRunning else { return }
        let seenUntil = min(judgedAt, environment.now)
        var times = usesStaleness ? feed.timesOfGoingStale : []
        times += alerts.filter(\.usesStaleness).compactMap(feed.record.alerts.dueTime)
        times += timesForPoll
        if let next = times.filter({ $0 > seenUntil }).min() {
            wake(at: max(environment.instant(of: next), environment.scheduler.now))
        }
        if hasInputNews { inputDidStore() }
    }

    /// Something has happened to a feed that this one is made of, which may have changed whether it is stale.
    func inputDidStore() {
        guard usesStaleness, feed.isRunning else { return }
        hasInputNews = true
        let soon = environment.scheduler.now + Self.delayAfterInput
        if timer.map({ $0.time > soon }) ?? true { wake(at: soon) }
    }

    /// A feed that is made of feeds has no schedule, so it must ask for the polls that `for`, `repeat` and `past` need.
    private var timesForPoll: [Timestamp] { feed.config.origin == .feeds ? timesNeedingPoll : [] }

    /// A stream has none either, but always has a poll under way, which can end then.
    var nextPollNeeded: Instant? {
        let next = timesNeedingPoll.filter { $0 > polledAt }.min()
        return next.map { environment.instant(of: $0) + .milliseconds(1) }
    }

    private var timesNeedingPoll: [Timestamp] {
        let expiries = [watch.findings?.expiry, watch.valuesExpiry].compactMap { $0 }
        return expiries + alerts.filter { !$0.usesStaleness }.compactMap(feed.record.alerts.dueTime)
    }

    private func wake(at time: Instant) {
        timer?.handle.cancel()
        // The millisecond makes up for rounding, so that the time has really come.
        let handle = environment.scheduler.schedule(at: time + .milliseconds(1)) { [weak self] in self?.tick(due: time)
        }
        timer = (time, handle)
    }

    private func tick(due: Instant) {
        timer = nil
        guard feed.isRunning else { return }
        // A commit under way has its own copy of the record.
        guard !feed.life.isStoring else { return wake(at: environment.scheduler.now + Self.delayAfterInput) }
        // After a suspend, this timer may run before the engine has been told.
        if due.duration(to: environment.scheduler.now) > .seconds(5) { feed.beginGrace() }
        let now = environment.now
        judgedAt = now
        hasInputNews = false
        if usesStaleness { judgeStaleness(at: now) }
        plan()
        if timesForPoll.contains(where: { $0 <= now }) { feed.refresh { _ in } }
    }

    private func judgeStaleness(at now: Timestamp) {
        guard let isStale = feed.staleness(with: feed.record) else { return }
        guard let findings = watch.findings else {
            let isUnderWay = feed.record.alerts != AlertStates()
            if isStale || isUnderWay { loadFindings(at: now) }
            return
        }
        var states = feed.record.alerts
        let news = states.judge(findings, at: AlertStates.Moment(time: now, hasPolled: false, isStale: isStale))
        if states != feed.record.alerts { feed.store(states, with: events(for: news, at: now)) }
    }

    /// For when the clock has to judge before the first poll since a start or an edit. If the store cannot be read,
    /// that poll will say so.
    private func loadFindings(at now: Timestamp) {
        _ = feed.engine.store.readHistory { [config = feed.config, record = feed.record] reader, _ throws(StoreError) in
            var data: JSON?
            if record.hasData, let time = record.versionTime {
                data = try reader.version(of: config.name, from: time)?.data
            }
            let past = try Past(of: config, record: record, in: reader, at: now)
            return AlertFindings(of: config.recipe.options.alerts, in: data, past: past, at: now)
        } then: { [weak self] result in
            guard let self, watch.findings == nil, let findings = try? result.get() else { return }
            watch.findings = findings
            wake(at: environment.scheduler.now)
        }
    }
}
