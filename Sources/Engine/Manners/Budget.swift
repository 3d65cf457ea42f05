import Config
import Documents
import Timekeeping

/// A number of calls for each minute, hour, day or month, shared by the feeds that name it.
package struct Budget {
    package var settings: BudgetSettings
    var feedCount = 1
    /// The calls made in the last few windows, by their starts, so that a clock that steps away and back refills nothing.
    private var windows: [(start: Timestamp, calls: Int)]

    init(settings: BudgetSettings, note: JSON?) {
        self.settings = settings
        windows = (note?.elements ?? []).compactMap { window in
            guard let start = Timestamp(stored: window["start"]), let calls = window["calls"]?.int else { return nil }
            return (start, calls)
        }
    }

    var note: JSON { JSON(array: windows.map { JSON(object: ["start": $0.start.stored, "calls": JSON($0.calls)]) }) }

    package func callsLeft(at now: Timestamp) -> Int {
        let window = now.window(settings.per)
        return max(0, windows.reduce(settings.calls) { window.contains($1.start) ? $0 - $1.calls : $0 })
    }

    package func refill(after now: Timestamp) -> Timestamp { now.window(settings.per).upperBound }

    mutating func spend(at now: Timestamp) {
        let start = now.window(settings.per).lowerBound
        let calls = windows.first { $0.start == start }?.calls ?? 0
        windows = windows.filter { $0.start != start }.suffix(3) + [(start, calls + 1)]
    }

    /// The earliest that a feed whose polls take `cost` calls may poll again, if the budget is to last its window.
    func nextPoll(after lastCall: Timestamp?, cost: Int, at now: Timestamp) -> Timestamp {
        let (window, left) = (now.window(settings.per), callsLeft(at: now))
        if left < min(cost, settings.calls) { return window.upperBound }
        guard let lastCall else { return now }
        let round = Double(feedCount) * Double(cost)
        // A call made in an earlier window took nothing from this one.
        let (start, calls) =
            lastCall < window.lowerBound ? (window.lowerBound, Double(left)) : (lastCall, Double(left) + round)
        return min(lastCall + (window.upperBound - start) * min(round / calls, 1), window.upperBound)
    }
}
