import Documents
import Feeds
import Store

// The steps before and after an assessment, for a feed that has a `Watch`.
extension Assessor {
    /// Loads what `past` needs, unless that is in memory.
    func loadPast(then proceed: @escaping () -> Void) {
        let recipe = poll.assessment.feed.recipe
        func adopt(_ past: Past) {
            poll.watch?.past = past
            if recipe.options.values != nil { poll.assessment.recalled = past }
            proceed()
        }
        guard poll.assessment.record.hasData else { return adopt(recipe.emptyPast) }
        if let past = poll.watch?.past { return adopt(past) }
        poll.watch?.findings = nil
        if recipe.recalls.isEmpty { return adopt(recipe.emptyPast) }
        readPast(as: poll.assessment.record, then: adopt)
    }

    /// The last step of a poll. One that fills in the history, or brings an edit from an input, has changed the past too.
    func finishWatching() {
        let recipe = poll.assessment.feed.recipe
        let hasBackfilled = !poll.assessment.backfilled.isEmpty
        let hasOtherPast = hasBackfilled || poll.assessment.fetched.probe != nil
        guard hasOtherPast, !poll.hasRenewedPast, !recipe.recalls.isEmpty else { return findAlerts { done(poll) } }
        poll.hasRenewedPast = true
        var record = poll.assessment.record
        if poll.assessment.beginsSeries { record.forgetData() }
        readPast(as: record) { past in
            poll.watch?.past = past
            poll.watch?.findings = nil
            if hasBackfilled, recipe.options.values?.recalls.isEmpty == false {
                poll.assessment = poll.assessment.again(recalling: past)
            }
            proceed()
        }
    }

    /// If that cannot be done, the poll fails.
    private func readPast(as record: FeedRecord, then deliver: @escaping (Past) -> Void) {
        let feed = poll.assessment.feed
        let backfilled = poll.assessment.backfilled
        _ = store.readHistory { [now = poll.assessment.now] reader, _ throws(StoreError) in
            try Past(of: feed, record: record, backfilled: backfilled, in: reader, at: now)
        } then: { result in
            switch result {
            case .success(let past):
                deliver(past)
            case .failure(let error):
                poll.assessment.advance { _ in throw error }
                done(poll)
            }
        }
    }

    /// Finds what the alerts make of the feed's data, if that may have changed.
    private func findAlerts(then proceed: @escaping () -> Void) {
        guard !poll.assessment.hasCorrectedClock else {
            // The past in memory has the wrong times. The next poll finds the right ones in the store.
            poll.watch = Watch()
            return proceed()
        }
        if let data = poll.assessment.newData { return findAlerts(in: data, then: proceed) }
        guard poll.assessment.record.hasData else { return findAlerts(in: nil, then: proceed) }
        if poll.watch?.findings?.hold(at: poll.assessment.now) == true { return proceed() }
        poll.share.cover(Cost(bytes: poll.assessment.record.dataBytes)) {
            loadLatestData { data in
                if let data { findAlerts(in: data, then: proceed) } else { proceed() }
            }
        }
    }

    private func findAlerts(in data: JSON?, then proceed: @escaping () -> Void) {
        let recipe = poll.assessment.feed.recipe
        let now = poll.assessment.now
        let versionTime = poll.assessment.newData == nil ? nil : poll.assessment.record.versionTime
        environment.compute(recipe.costs.judging(data), in: poll.share) { [watch = poll.watch] in
            var watch = watch
            watch?.take(data, versionTime: versionTime, recipe: recipe, at: now)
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
