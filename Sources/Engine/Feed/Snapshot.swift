import Config
import Documents
import Feeds
import Polling
import Store
import Timekeeping

package enum FeedState: String, CaseIterable { case ok, failing, pending, paused }

/// A feed as readers see it.
extension FeedRunner {
    package var state: FeedState {
        if record.isPaused { return .paused }
        return record.error != nil ? .failing : record.hasData ? .ok : .pending
    }

    package var isStale: Bool {
        let now = engine.world.now
        if let limit = config.maxUnchanged, record.hasData, let since = record.versionTime, now - since > limit {
            return true
        }
        let since = record.succeededAt ?? engine.startedAt
        return pacing.planner(config, engine).staleTime(after: since, postponement: pacing.postponement).map {
            now > $0
        } ?? false
    }

    /// The snapshot without its data.
    package var overview: JSON {
        func text(_ text: String?) -> JSON { text.map { JSON($0) } ?? .null }
        let (provider, next) = (config.recipe.provider, nextPoll)
        return JSON(object: [
            "feed": JSON(config.name), "provider": JSON(provider.name), "kind": JSON(provider.kind.rawValue),
            "state": JSON(state.rawValue), "stale": JSON(isStale), "error": record.error?.json ?? .null,
            "warnings": JSON(array: (record.replyWarnings + record.ruleWarnings).map { JSON($0) }),
            "checked_at": text(record.checkedAt?.description), "succeeded_at": text(record.succeededAt?.description),
            "changed_at": text(record.changedAt?.description), "next_poll_at": text(next.time?.description),
            "next_poll_reason": JSON(next.reason), "headline": text(record.headline), "credit": text(provider.credit),
            "store": JSON(engine.store.id), "event_id": JSON(engine.events.span.newest),
        ])
    }

    /// Reads the data that goes with `overview` at this moment; nil before the first success.
    ///
    /// `shape` runs off the loop if the data is large. `done` may be called before this returns.
    package func readData<Output>(
        _ shape: @escaping (JSON?) -> Output, done: @escaping (Result<Output, StoreError>) -> Void
    ) {
        guard record.hasData, let time = record.versionTime else { return done(.success(shape(nil))) }
        engine.world.reading.run(
            bytes: record.dataBytes,
            { [store = engine.store, name = config.name] in
                Result { () throws(StoreError) in
                    shape(
                        try store.read { reader throws(StoreError) in try reader.version(of: name, from: time)?.data })
                }
            }, then: done)
    }

    package func readSnapshot(done: @escaping (Result<[UInt8], StoreError>) -> Void) {
        readData({ [overview] in Self.snapshot(overview, data: $0) }, done: done)
    }

    /// Splices the data in as text, since it may be large.
    package static func snapshot(_ overview: JSON, data: JSON?) -> [UInt8] {
        var bytes = overview.bytes
        bytes.removeLast()
        bytes.reserveCapacity(bytes.count + (data?.byteCount ?? 0) + 16)
        bytes += #","data":"#.utf8
        (data ?? .null).append(to: &bytes)
        bytes.append(UInt8(ascii: "}"))
        return bytes
    }

    private var nextPoll: (time: Timestamp?, reason: String) {
        guard !record.isPaused, var plan = pacing.plan else { return (nil, "paused") }
        if engine.ledger.failure != nil { return (plan.time, "waiting for the store") }
        // Another feed may have met the hold since this one planned.
        if !pacing.isPolling { plan.postpone(until: host?.heldUntil.map(engine.world.timestamp), for: .hold) }
        return (plan.time, explain(plan))
    }

    private func explain(_ plan: Plan) -> String {
        if pacing.isPolling { return !config.isLongPoll ? "polling now" : "long poll, waiting for news" }
        switch (plan.reason, config.schedule) {
        case (.first, _): return "first poll"
        case (.refresh, _): return "refresh"
        case (.overdue, _): return "overdue"
        case (.backoff, _): return "backing off after \(counted(record.failures, "failure"))"
        case (.cache, _): return "the server's cache lifetime"
        case (.budget, _): return "to make the budget \(config.budget ?? "") last"
        case (.hold, _): return "Retry-After from \(host?.name ?? "the server")"
        case (.schedule, .every(let interval)):
            // On the way to the feed's own offset, the wait can be longer than the interval.
            let isFar = plan.time > engine.world.now + interval
            return "\(isFar ? "then " : "")every \(interval.brief)"
        case (.schedule, .cron(let cron)): return "cron \(cron.text)"
        case (.schedule, .longPoll): return "long poll"
        }
    }
}
