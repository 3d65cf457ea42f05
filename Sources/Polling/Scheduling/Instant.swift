/// A moment on a scheduler's clock. The real clock is `CLOCK_BOOTTIME`, which counts suspend and never steps.
///
/// Arithmetic stops at the ends of its range, some 292 years either side of zero, instead of overflowing.
public struct Instant: InstantProtocol {
    /// The time since the clock started.
    public var nanoseconds: Int64

    /// The moment this long after the clock started.
    public init(nanoseconds: Int64) {
        self.nanoseconds = nanoseconds
    }

    public func advanced(by duration: Duration) -> Instant {
        Instant(nanoseconds: Int64(clamping: Int128(nanoseconds) + duration.wholeNanoseconds))
    }

    public func duration(to other: Instant) -> Duration {
        Duration(attoseconds: (Int128(other.nanoseconds) - Int128(nanoseconds)) * 1_000_000_000)
    }

    public static func < (left: Instant, right: Instant) -> Bool { left.nanoseconds < right.nanoseconds }

    /// The moment this much later.
    public static func + (instant: Instant, duration: Duration) -> Instant { instant.advanced(by: duration) }

    /// The moment this much earlier.
    public static func - (instant: Instant, duration: Duration) -> Instant {
        Instant(nanoseconds: Int64(clamping: Int128(instant.nanoseconds) - duration.wholeNanoseconds))
    }

    /// The time from `earlier` to `later`.
    public static func - (later: Instant, earlier: Instant) -> Duration { earlier.duration(to: later) }

    /// Moves an instant later.
    public static func += (instant: inout Instant, duration: Duration) { instant = instant + duration }
}

extension Duration {
    var wholeNanoseconds: Int128 { attoseconds / 1_000_000_000 }

    /// Unlike `seconds(_:)` it never traps: infinity counts as some centuries, and what is no number as zero.
    package init(clampingSeconds seconds: Double) {
        let limit = 1e10
        let bounded = seconds.isNaN ? 0 : Swift.max(-limit, Swift.min(seconds, limit))
        // Rounded, since 0.3 is a little less than 300 milliseconds.
        self.init(attoseconds: Int128((bounded * 1e9).rounded()) * 1_000_000_000)
    }
}
