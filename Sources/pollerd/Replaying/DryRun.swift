import Config
import Documents
import Feeds
import Timekeeping

/// Takes one version of a feed's data after another through its rules and alerts, as the daemon would, and stores
/// nothing.
struct DryRun {
    /// What one poll would have told.
    struct Told {
        /// By event. Nil for the first version.
        var changes: [ChangeList]?
        var alerts: [AlertStates.News] = []
    }

    private struct LastPoll {
        let data: JSON
        let time: Timestamp
        let verdict: Verdict
        /// When `for`, `repeat` or `past` could next make a difference by the clock alone.
        let alertsDue: Timestamp?
    }

    let feed: FeedConfig
    private(set) var past: Past
    private var last: LastPoll?
    private var alerts = AlertStates()
    private var warned: Set<String> = []

    init(feed: FeedConfig) {
        self.feed = feed
        past = feed.recipe.emptyPast
    }

    /// For a version from before the run, which only `past` is to see.
    mutating func remember(_ data: JSON, at time: Timestamp) { past.note(data, at: time) }

    mutating func take(_ data: JSON, at time: Timestamp) throws(PollError) -> Told {
        let previous = last
        let verdict =
            if let previous {
                try feed.recipe.compare(previous: previous.data, memory: previous.verdict.memory, new: data, at: time)
            } else {
                feed.recipe.begin(with: data, at: time)
            }
        remember(data, at: time)
        let wanted = feed.recipe.options.alerts
        let findings = AlertFindings(of: wanted, in: data, past: past, at: time)
        let news = alerts.judge(findings, at: AlertStates.Moment(time: time, hasPolled: true, isStale: false))
        warn(verdict.warnings + findings.warnings)
        let dueTimes = ([findings.expiry] + wanted.map(alerts.dueTime)).compactMap { $0 }.filter { $0 > time }
        last = LastPoll(data: data, time: time, verdict: verdict, alertsDue: dueTimes.min())
        return Told(changes: previous == nil ? nil : verdict.events, alerts: news)
    }

    /// The next poll before `time` that would have found the last version again, and yet could have told something:
    /// for a `confirm` or an alert. Only versions are stored, so this goes by the schedule.
    func repeatedPoll(before time: Timestamp) -> (data: JSON, time: Timestamp)? {
        guard let last else { return nil }
        let soonest = last.time + .milliseconds(1)
        guard let due = last.verdict.isConfirming ? soonest : last.alertsDue else { return nil }
        switch feed.schedule {
        case .every(let interval):
            let intervals = ((due - last.time).milliseconds - 1) / interval.milliseconds + 1
            let next = last.time + interval * intervals
            // Polls are not exactly on time, so one that falls near `time` is the poll that brought the next version.
            return next + interval / 2 > time ? nil : (last.data, next)
        case .cron(let cron):
            guard let next = cron.next(after: due - .milliseconds(1)), next + .seconds(30) < time else { return nil }
            return (last.data, next)
        case .longPoll, .stream, .onInput:
            guard let next = last.alertsDue, next < time else { return nil }
            return (last.data, next)
        }
    }

    /// Prints each warning once.
    mutating func warn(_ warnings: [String]) {
        for warning in warnings where warned.insert(warning).inserted { Console.warn(warning) }
    }
}
