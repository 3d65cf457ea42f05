import Config
import Documents
import Engine
import Timekeeping

/// A number of calls for each minute, hour, day or month, shared by the feeds that name it.
package struct Budget {
    package let settings: BudgetSettings
    let feedCount: Int
    /// The calls made in the last few windows, by their starts, so that a clock that steps away and back refills nothing.
    private var windows: [(start: Timestamp, calls: Int)]

    init(settings: BudgetSettings, feedCount: Int, note: JSON?) {
        self.settings = settings
        self.feedCount = feedCount
        windows = (note?.elements ?? []).compactMap { window in
            guard let start = Timestamp(stored: window["start"]), let calls = window["calls"]?.int else { return nil }
            return (start, calls)
        }
    }

    var note: JSON { JSON(array: windows.map { JSON(object: ["start": $0.start.stored, "calls": JSON($0.calls)]) }) }

    package func callsLeft(at now: Timestamp) -> Int { charged(at: now).map(callsLeft).min() ?? 0 }

    /// When there will next be calls that there are not now.
    package func refill(after now: Timestamp) -> Timestamp {
        charged(at: now).last { callsLeft(in: $0) == 0 }.map(wellAfter) ?? now.window(settings.per).upperBound
    }

    /// A negative `count` gives back calls that were spent at that `time`.
    mutating func spend(_ count: Int, at time: Timestamp) {
        for start in charged(at: time).map(\.lowerBound) {
            let calls = windows.first { $0.start == start }?.calls ?? 0
            windows = windows.filter { $0.start != start }.suffix(5) + [(start, max(calls + count, 0))]
        }
    }

    /// The earliest that a feed whose polls take `cost` calls may poll again, if the budget is to last its window.
    func nextPoll(after lastCall: Timestamp?, cost: Int, at now: Timestamp) -> Timestamp {
        if let spent = charged(at: now).last(where: { callsLeft(in: $0) < min(cost, settings.calls) }) {
            return wellAfter(spent)
        }
        let window = now.window(settings.per)
        let left = callsLeft(in: window)
        guard let lastCall else { return now }
        // The calls that one poll of each feed takes.
        let round = Double(feedCount) * Double(cost)
        // A call made in an earlier window took nothing from this one.
        let isInWindow = lastCall >= window.lowerBound
        let start = isInWindow ? lastCall : window.lowerBound
        let calls = isInWindow ? Double(left) + round : Double(left)
        let share = min(round / calls, 1)
        return min(lastCall + (window.upperBound - start) * share, window.upperBound)
    }

    /// How far the server's clock may differ from ours: about an hour and a half in a month, three minutes in a day.
    private func margin(of window: Range<Timestamp>) -> Duration { (window.upperBound - window.lowerBound) / 480 }

    private func wellAfter(_ window: Range<Timestamp>) -> Timestamp { window.upperBound + margin(of: window) }

    /// The windows that a call counts against. Near a boundary that is both, since the server may be in either.
    private func charged(at now: Timestamp) -> [Range<Timestamp>] {
        let window = now.window(settings.per)
        let previous = (window.lowerBound - .milliseconds(1)).window(settings.per)
        let next = window.upperBound.window(settings.per)
        if now < wellAfter(previous) { return [previous, window] }
        return now + margin(of: window) >= window.upperBound ? [window, next] : [window]
    }

    private func callsLeft(in window: Range<Timestamp>) -> Int {
        let spent = windows.filter { window.contains($0.start) }.reduce(0) { $0 + $1.calls }
        return max(0, settings.calls - spent)
    }
}
