import Documents
import Timekeeping

/// How each item of a chart has fared, as far as it has been watched.
///
/// It covers the whole chart, whatever part of it the feed keeps, and the items that have left, since they may return.
package struct ChartRuns: Sendable {
    struct Run: Equatable {
        /// The best rank.
        var peak: Int
        /// The date, in UTC, on which it was first seen.
        let entered: String
    }

    /// Where an item stands in one reply.
    struct Place {
        let id: String
        let rank: Int
    }

    /// About a year's worth for a chart of 100. Those that were seen longest ago are forgotten first.
    static let mostAbsentItems = 2000
    /// No service has longer ones, and they would make the runs large.
    private static let longestID = 200

    private var runs: [String: Run] = [:]
    /// The ids, from the one seen most lately.
    private var order: [String] = []

    package init() {}

    /// The item's run, once it has been seen at `place` on `date`.
    func run(at place: Place, on date: String) -> Run {
        guard let known = runs[place.id] else { return Run(peak: place.rank, entered: date) }
        return Run(peak: min(known.peak, place.rank), entered: known.entered)
    }

    /// Takes in a chart, and returns whether it had a new item or a new peak.
    mutating func note(_ places: [Place], at time: Timestamp) -> Bool {
        let date = time.utcDate
        let places = places.filter { $0.id.utf8.count <= Self.longestID }
        var hasNews = false
        for place in places {
            let run = run(at: place, on: date)
            if runs.updateValue(run, forKey: place.id) != run { hasNews = true }
        }
        if hasNews { putFirst(places.map(\.id)) }
        return hasNews
    }

    /// Takes in a version of a feed's data from before its runs were kept.
    package mutating func note(storedData data: JSON, at time: Timestamp) {
        let places = (data["items"]?.elements ?? []).compactMap { item -> Place? in
            guard let id = item["id"]?.string, let rank = item["rank"]?.int else { return nil }
            return Place(id: id, rank: rank)
        }
        _ = note(places, at: time)
    }

    private mutating func putFirst(_ ids: [String]) {
        var seen: Set<String> = []
        let present = ids.filter { seen.insert($0).inserted }
        let absent = order.filter { !seen.contains($0) }
        for id in absent.dropFirst(Self.mostAbsentItems) { runs[id] = nil }
        order = present + absent.prefix(Self.mostAbsentItems)
    }
}

// The JSON is part of the store's format: a list of `[id, peak, entered]`.
extension ChartRuns {
    package init(stored: JSON) {
        for entry in stored.eachElement {
            guard let id = entry[0]?.string, let peak = entry[1]?.int, let entered = entry[2]?.string else { continue }
            if runs.updateValue(Run(peak: peak, entered: entered), forKey: id) == nil { order.append(id) }
        }
    }

    package var stored: JSON {
        let entries = order.lazy.compactMap { id in
            runs[id].map { JSON(array: [JSON(id), JSON($0.peak), JSON($0.entered)]) }
        }
        return JSON(array: entries)
    }
}

/// A provider of a ranked chart, whose items have `peak` and `entered`.
protocol ChartProvider: Provider where Options == MusicOptions {}

extension ChartProvider {
    var edition: Edition { .third }
}

extension Recipe {
    package var readsChart: Bool { provider is any ChartProvider }

    /// Reads a chart's reply, or its pages, knowing how its items have fared until now.
    /// - Returns: With the reading, the runs as they are after it, unless they are the same.
    package func read(chart replies: [Reply], after known: ChartRuns) throws(PollError)
        -> (reading: Reading, runs: ChartRuns?)
    {
        var replies = replies
        for index in replies.indices { replies[index].chartRuns = known }
        let pages = replies.count == 1 ? try replies.map(read(_:)) : try replies.map(read(page:))
        let reading = pages.count == 1 ? pages[0] : try join(pages: pages)
        var runs = known
        let hasNews = runs.note(pages.flatMap(\.chartPlaces), at: replies[0].receivedAt)
        return (reading, hasNews ? runs : nil)
    }
}
