import Glibc

/// A moment on the wall clock, to the millisecond. Its arithmetic saturates instead of overflowing.
public struct Timestamp: Comparable, Hashable, Sendable {
    /// Milliseconds since 1970-01-01T00:00:00Z, leap seconds not counted.
    public var milliseconds: Int64

    /// The moment that many milliseconds after 1970-01-01T00:00:00Z.
    public init(milliseconds: Int64) {
        self.milliseconds = milliseconds
    }

    /// What the system's clock says. It can step backwards.
    public static var now: Timestamp {
        var time = timespec()
        clock_gettime(CLOCK_REALTIME, &time)
        return Timestamp(milliseconds: Int64(time.tv_sec) * 1000 + Int64(time.tv_nsec) / 1_000_000)
    }

    /// Whether the first moment is the earlier.
    public static func < (left: Timestamp, right: Timestamp) -> Bool {
        left.milliseconds < right.milliseconds
    }

    /// The moment that much later.
    public static func + (time: Timestamp, duration: Duration) -> Timestamp {
        Timestamp(milliseconds: Int64(clamping: Int128(time.milliseconds) + Int128(duration.milliseconds)))
    }

    /// The moment that much earlier.
    public static func - (time: Timestamp, duration: Duration) -> Timestamp {
        Timestamp(milliseconds: Int64(clamping: Int128(time.milliseconds) - Int128(duration.milliseconds)))
    }

    /// The time from `start` to `end`, negative if `end` is the earlier.
    public static func - (end: Timestamp, start: Timestamp) -> Duration {
        .milliseconds(Int64(clamping: Int128(end.milliseconds) - Int128(start.milliseconds)))
    }
}

extension Timestamp {
    init(seconds: Int64) {
        self.init(milliseconds: seconds * 1000)
    }

    /// Whole seconds since 1970, held within the years 0 to 9999 so that calendar arithmetic cannot overflow.
    var seconds: Int64 { withinCalendar.flooredQuotient(1000) }

    private var withinCalendar: Int64 { min(max(milliseconds, -62_167_219_200_000), 253_402_300_799_999) }
}

extension Timestamp: CustomStringConvertible {
    /// RFC 3339 in UTC, such as `2026-12-25T08:15:00.120Z`.
    public var description: String { text(withFraction: true) }

    /// RFC 3339 in UTC without the fraction, such as `2026-12-25T08:15:00Z`.
    public var wholeSeconds: String { text(withFraction: false) }

    private func text(withFraction: Bool) -> String {
        let civil = CivilTime(secondsSince1970: seconds)
        return String(unsafeUninitializedCapacity: 24) { buffer in
            var end = 0
            func write(_ value: Int, width: Int, then separator: Unicode.Scalar) {
                var rest = value
                for position in (end..<end + width).reversed() {
                    buffer[position] = UInt8(ascii: "0") + UInt8(rest % 10)
                    rest /= 10
                }
                buffer[end + width] = UInt8(ascii: separator)
                end += width + 1
            }
            write(civil.year, width: 4, then: "-")
            write(civil.month, width: 2, then: "-")
            write(civil.day, width: 2, then: "T")
            write(civil.hour, width: 2, then: ":")
            write(civil.minute, width: 2, then: ":")
            write(civil.second, width: 2, then: withFraction ? "." : "Z")
            if withFraction { write(Int(withinCalendar.flooredRemainder(1000)), width: 3, then: "Z") }
            return end
        }
    }
}
