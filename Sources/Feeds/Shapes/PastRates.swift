import Documents
import Timekeeping

/// A provider whose service also has the rates of past days, for `backfill`.
protocol RatesArchive: Provider where Options == RatesOptions {
    /// Where the days from `start` until `now` are.
    func historyURL(since start: Timestamp, now: Timestamp) -> String
    /// The rates of each day in a reply, in any order.
    func days(in body: Body) throws(PollError) -> [Rates]
}

extension RatesArchive {
    fileprivate func days(in reply: Reply) throws(PollError) -> [Rates] {
        let decoded: Mended<Body> = try reply.decoded { errorMessage(in: $0, of: reply) }
        return try days(in: decoded.document)
    }
}

extension Recipe {
    /// How far back the history is to be filled. Nil for a feed without `backfill`.
    package var backfill: Duration? { (options.ofKind as? RatesOptions)?.backfill }

    /// The service's own address for its past days.
    package func historyURL(since start: Timestamp, now: Timestamp) -> String? {
        (provider as? any RatesArchive)?.historyURL(since: start, now: now)
    }

    /// The data that the feed would have had on each of a reply's days within `dates`, oldest first.
    ///
    /// A day that gives no data, as when it lacks the feed's `base`, is left out.
    package func pastDays(in reply: Reply, within dates: ClosedRange<String>) throws(PollError)
        -> [(time: Timestamp, data: JSON)]
    {
        guard let archive = provider as? any RatesArchive else { return [] }
        var reply = reply
        reply.charsetOverride = options.charset
        let days = try archive.days(in: reply)
        guard days.count > 1 else { throw PollError(.shape, "the reply holds no past days") }

        var dataByTime: [Timestamp: JSON] = [:]
        var bytes = 0
        for day in days {
            guard let date = day.date, dates.contains(date), let time = Timestamp(noonOn: date),
                let data = try? finish(day.reading(for: options[RatesOptions.self])).data
            else { continue }
            bytes += data.byteCount
            try reply.growthLimit.check(bytes)
            dataByTime[time] = data
        }
        return dataByTime.sorted { $0.key < $1.key }.map { (time: $0.key, data: $0.value) }
    }
}
