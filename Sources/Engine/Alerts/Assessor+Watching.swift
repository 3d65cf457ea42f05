import Documents
import Feeds
import Store

// The steps before and after an assessment, for a feed that has a `Watch`.
extension Assessor {
    /// Loads what `past` needs, unless that is in memory.
    func loadPast(then proceed: @escaping () -> Void) {
        let feed = poll.assessment.feed
        let record = poll.assessment.record
        func adopt(_ past: Past) {
            poll.watch?.past = past
            if record.hasData, feed.recipe.options.values != nil { poll.assessment.recalled = past }
            proceed()
        }
        if let past = poll.watch?.past { return adopt(past) }
        poll.watch?.findings = nil
        guard record.hasData, !feed.recipe.recalls.isEmpty else { return adopt(Past(for: feed.recipe.recalls)) }
        _ = store.readHistory { [now = poll.assessment.now] reader, _ throws(StoreError) in
            try Past(of: feed, values: record.valueMarks, in: reader, at: now)
        } then: { result in
            switch result {
            case .success(let past):
                adopt(past)
            case .failure(let error):
                poll.assessment.advance { _ in throw error }
                done(poll)
            }
        }
    }

    /// Finds what the alerts make of the feed's data, if that may have changed.
    func findAlerts(then proceed: @escaping () -> Void) {
        guard !poll.assessment.hasCorrectedClock else {
            // The past in memory has the wrong times. The next poll finds the right ones in the store.
            poll.watch = Watch()
            return proceed()
        }
        if let data = poll.assessment.newData { return findAlerts(in: data, then: proceed) }
        let isCurrent = poll.watch?.findings?.hold(at: poll.assessment.now) == true
        if isCurrent && poll.assessment.backfilled.isEmpty { return proceed() }
        guard poll.assessment.record.hasData else { return findAlerts(in: nil, then: proceed) }
        poll.share.cover(Cost(bytes: poll.assessment.record.dataBytes)) {
            loadLatestData { data in
                if let data { findAlerts(in: data, then: proceed) } else { proceed() }
            }
        }
    }

    private func findAlerts(in data: JSON?, then proceed: @escaping () -> Void) {
        let recipe = poll.assessment.feed.recipe
        let now = poll.assessment.now
        let news = PollNews(
            beginsSeries: poll.assessment.beginsSeries, backfilled: poll.assessment.backfilled,
            versionTime: poll.assessment.newData == nil ? nil : poll.assessment.record.versionTime)
        let cost = recipe.costs.judging(data)
        environment.compute(news.backfilled.isEmpty ? cost : cost.offTheLoop, in: poll.share) { [watch = poll.watch] in
            var watch = watch
            watch?.take(news, data: data, recipe: recipe, at: now)
            return watch
        } then: { watch in
            poll.watch = watch
            proceed()
        }
    }

    /// Nil if it cannot be read, which the next comparison will report.
    private func loadLatestData(then deliver: @escaping (JSON?) -> Void) {
        let record = poll.assessment.record
        guard let time = record.versionTime else { return deliver(nil) }
        if let latest = poll.assessment.latest, latest.time == time { return deliver(latest.data) }
        store.read(bytes: record.dataBytes) { [name = poll.assessment.feed.name] reader throws(StoreError) in
            try reader.version(of: name, from: time)?.data
        } then: { result in
            deliver(try? result.get())
        }
    }
}
