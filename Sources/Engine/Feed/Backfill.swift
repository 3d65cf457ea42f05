import Documents
import Feeds
import Store
import Timekeeping

/// What a source brought back, beside the present data, for a feed whose `backfill` was due.
package struct FetchedPast: Sendable {
    let start: Timestamp
    let reply: Result<Reply, PollError>

    package init(since start: Timestamp, reply: Result<Reply, PollError>) {
        self.start = start
        self.reply = reply
    }
}

/// Where a feed's present series of versions begins, which is what a backfill leads up to.
struct SeriesStart: Sendable {
    let time: Timestamp
    /// The date of the rates that it begins with.
    let date: String?

    init(time: Timestamp, data: JSON?) {
        self.time = time
        date = data?["date"]?.string
    }
}

extension Assessment {
    /// The versions to put before `series`, oldest first.
    func pastVersions(in past: FetchedPast, before series: SeriesStart) throws(PollError)
        -> [(time: Timestamp, data: JSON)]
    {
        let dayBefore = (series.time - .seconds(86_400)).utcDate
        // A service may be late with a day, and the history must not go forth and back.
        let last = min(series.date ?? dayBefore, dayBefore)
        let first = past.start.utcDate
        let reply = try past.reply.get()
        return first <= last ? try feed.recipe.pastDays(in: reply, within: first...last) : []
    }
}

extension Assessor {
    func backfill(from past: FetchedPast) {
        let body = (try? past.reply.get())?.body ?? []
        let cost = poll.assessment.feed.recipe.costs.reading(body).offTheLoop
        loadSeriesStart { series in
            advance(at: cost) { $0.backfill(from: past, before: series) }
        }
    }

    private func loadSeriesStart(then deliver: @escaping (Result<SeriesStart, StoreError>) -> Void) {
        let assessment = poll.assessment
        let newest = SeriesStart(time: assessment.record.versionTime ?? environment.now, data: assessment.latest?.data)
        if assessment.beginsSeries { return deliver(.success(newest)) }
        store.read(
            bytes: assessment.record.dataBytes,
            { [name = assessment.feed.name] reader throws(StoreError) in
                let first = try reader.firstVersionOfSeries(of: name)
                return first.map { SeriesStart(time: $0.rootTime, data: $0.data) } ?? newest
            }, then: deliver)
    }
}
