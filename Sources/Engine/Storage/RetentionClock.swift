import Platform
import Polling
import Timekeeping

/// The time that retention goes by. Pruning cannot be undone, so a leap forward is believed only once it has lasted.
struct RetentionClock {
    private static let longestDoubt = Duration.seconds(3600)

    private let environment: Environment
    private var believedTime: Timestamp
    private var believedAt: Instant
    private var aheadSince: Instant?

    init(environment: Environment) {
        self.environment = environment
        believedTime = environment.now
        believedAt = environment.scheduler.now
    }

    mutating func read(retention: Duration) -> Timestamp {
        let time = environment.now
        let instant = environment.scheduler.now
        let expected = believedTime + believedAt.duration(to: instant)
        if time - expected > ClockLeaps.smallest {
            let since = aheadSince ?? instant
            aheadSince = since
            if since.duration(to: instant) < min(retention, Self.longestDoubt) { return expected }
        }
        believedTime = time
        believedAt = instant
        aheadSince = nil
        return time
    }
}
