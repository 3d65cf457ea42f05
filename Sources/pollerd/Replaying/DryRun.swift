import Config
import Documents
import Feeds
import Timekeeping

/// Takes one version of a feed's data after another through its rules, as the daemon would, and stores nothing.
struct DryRun {
    let feed: FeedConfig
    private var last: (data: JSON, time: Timestamp, verdict: Verdict)?
    private var warned: Set<String> = []

    init(feed: FeedConfig) { self.feed = feed }

    /// Returns the changes since the last version, by event, or nil for the first.
    mutating func take(_ data: JSON, at time: Timestamp) throws(PollError) -> [ChangeList]? {
        let previous = last
        let verdict =
            if let previous {
                try feed.recipe.compare(previous: previous.data, memory: previous.verdict.memory, new: data, at: time)
            } else {
                feed.recipe.begin(with: data, at: time)
            }
        warn(verdict.warnings)
        last = (data, time, verdict)
        return previous == nil ? nil : verdict.events
    }

    /// The poll that would have found the last version again before `time`, if a `confirm` is waiting for one.
    /// Only versions are stored, so this goes by the schedule.
    func confirmingPoll(before time: Timestamp) -> (data: JSON, time: Timestamp)? {
        guard let last, last.verdict.isConfirming else { return nil }
        switch feed.schedule {
        case .every(let interval):
            // Polls are not exactly on time, so one that falls near `time` is the poll that brought the next version.
            let isMissed = last.time + interval * 1.5 > time
            return isMissed ? nil : (last.data, last.time + interval)
        case .cron(let cron):
            guard let next = cron.next(after: last.time), next + .seconds(30) < time else { return nil }
            return (last.data, next)
        case .longPoll, .onInput:
            return nil
        }
    }

    /// Prints each warning once.
    mutating func warn(_ warnings: [String]) {
        for warning in warnings where warned.insert(warning).inserted { Console.warn(warning) }
    }
}
