import Config
import Documents
import Feeds
import Timekeeping

/// How far a feed's `backfill` has got. Its JSON is part of the store's format.
package struct BackfillRecord: Equatable, Sendable {
    private static let firstRetry = Duration.seconds(1800)
    private static let slowestRetry = Duration.seconds(86_400)

    /// How far back the history has been filled.
    private var filled = Duration.zero
    private var failure: Failure?
    /// From the config: how far back it is to be filled, and a digest of that and of where to ask.
    private var wanted = Duration.zero
    private var request: String?
    private var isCutByRetention = false

    private struct Failure: Equatable {
        let message: String
        let time: Timestamp
        let count: Int
        let request: String?

        var delay: Duration { min(firstRetry * (1 << min(max(count - 1, 0), 10)), slowestRetry) }
    }

    /// The time from which a poll should bring the past days. Nil if it need not, or should not yet try again.
    package func start(ifDueAt now: Timestamp) -> Timestamp? {
        guard wanted > filled else { return nil }
        // A failure that is dated in the future is from a clock that was ahead.
        if let failure, (failure.time..<failure.time + failure.delay).contains(now) { return nil }
        return now - wanted
    }

    var warnings: [String] {
        var warnings: [String] = []
        if let failure { warnings.append("the backfill failed, and will be tried again: \(failure.message)") }
        if isCutByRetention { warnings.append("backfill goes back only \(wanted.brief), the daemon's retention") }
        return warnings
    }

    mutating func adapt(to config: FeedConfig) {
        let options = config.recipe.options
        let asked = config.recipe.backfill
        wanted = min(asked ?? .zero, options.retention)
        isCutByRetention = wanted < asked ?? .zero
        request = asked.map { _ in
            Digest(of: "\(wanted.brief) \(options[RatesOptions.self].backfillURL ?? "")").description
        }
        // The edit may be what mends it.
        if failure?.request != request { failure = nil }
    }

    mutating func succeed() {
        filled = wanted
        failure = nil
    }

    mutating func fail(_ error: PollError, at now: Timestamp) {
        failure = Failure(message: error.message, time: now, count: (failure?.count ?? 0) + 1, request: request)
    }

    /// The same wishes, with nothing done.
    var startedAfresh: BackfillRecord {
        BackfillRecord(wanted: wanted, request: request, isCutByRetention: isCutByRetention)
    }
}

extension BackfillRecord {
    init(stored: JSON) {
        self.init()
        filled = .milliseconds(stored["filled"]?.int ?? 0)
        guard let message = stored["error"]?.string, let time = Timestamp(stored: stored["failed"]) else { return }
        let count = Int(Int32(clamping: stored["failures"]?.int ?? 1))
        failure = Failure(message: message, time: time, count: count, request: stored["request"]?.string)
    }

    var stored: JSON? {
        guard filled > .zero || failure != nil else { return nil }
        return JSON(object: [
            "filled": JSON(filled.milliseconds),
            "error": failure.map { JSON($0.message) },
            "failed": failure.map { JSON($0.time.milliseconds) },
            "failures": failure.map { JSON($0.count) },
            "request": failure?.request.map { JSON($0) },
        ])
    }
}
