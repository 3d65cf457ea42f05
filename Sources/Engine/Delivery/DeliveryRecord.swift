import Polling
import Timekeeping

/// How one follower's deliveries have gone. It tells the log when that changes, and paces the tries.
package struct DeliveryRecord {
    private static let backoff = Backoff(initial: .seconds(1), maximum: .seconds(300))

    /// Which try this is at the next delivery, from 1.
    package private(set) var attempt = 1
    private(set) var error: String?
    private(set) var skips: Skips?
    private let key: String
    private let environment: Environment

    /// `key` is what the log calls the follower.
    package init(key: String, environment: Environment) {
        self.key = key
        self.environment = environment
    }

    package mutating func noteTaken() {
        if error != nil { environment.report(.notice, "\(key): delivering again") }
        error = nil
        attempt = 1
        skips?.isOngoing = false
    }

    /// Notes that so many events, up to `lastEventID`, are given up on.
    package mutating func noteSkip(count: Int = 1, lastEventID: Int64, because cause: String) {
        let events = count == 1 ? "event \(lastEventID)" : "\(count) events up to \(lastEventID)"
        environment.report(.error, "\(key): skipped \(events): \(cause)")
        let earlier = skips?.count ?? 0
        skips = Skips(count: earlier + count, lastEventID: lastEventID, lastTime: environment.now, lastReason: cause)
        error = nil
        attempt = 1
    }

    /// Returns how long to wait before the next try, which is no less than `wait`.
    package mutating func noteFailure(_ cause: String, wait: Duration? = nil) -> Duration {
        noteTrouble(cause)
        let delay = environment.delay(Self.backoff, afterFailures: attempt)
        attempt += 1
        return max(delay, wait ?? .zero)
    }

    /// For what holds up delivery without being a try, such as a store that cannot be read.
    package mutating func noteTrouble(_ cause: String) {
        if error == nil { environment.report(.warning, "\(key): \(cause); events wait, and it will be tried again") }
        error = cause
    }

    package func notePruned(_ ids: ClosedRange<Int64>) {
        environment.report(
            .warning, "\(key): events \(ids.lowerBound) to \(ids.upperBound) were pruned before delivery")
    }
}
