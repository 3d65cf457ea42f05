/// The same hours of each day on one zone's clocks, such as `22:00-07:00`.
///
/// They start and end as a `Cron` fires: at the end of a gap that skips the time, and the first time if it is repeated.
package struct DailyHours: Sendable {
    private let starts: Cron
    private let ends: Cron
    private let spansMidnight: Bool

    package init(parsing text: String, zone: Zone) throws(TimeError) {
        let times = text.filter { $0 != " " }.split(separator: "-", omittingEmptySubsequences: false)
        guard times.count == 2, let start = Self.minuteOfDay(times[0]), let end = Self.minuteOfDay(times[1]) else {
            throw TimeError("expected two times of a 24-hour clock, such as \"22:00-07:00\"")
        }
        guard start != end else { throw TimeError("the hours start and end at the same time") }
        starts = try Cron(parsing: "\(start % 60) \(start / 60) * * *", zone: zone)
        ends = try Cron(parsing: "\(end % 60) \(end / 60) * * *", zone: zone)
        spansMidnight = start > end
    }

    /// When the hours that `time` is in will end. Nil if it is outside them.
    package func end(ofHoursAt time: Timestamp) -> Timestamp? {
        guard let start = starts.next(after: time), let end = ends.next(after: time) else { return nil }
        // The two are equal when the clocks skip both.
        let isInside = end < start || (end == start && spansMidnight)
        return isInside ? end : nil
    }

    /// Whether any moment from `start` to `end` is in the hours.
    package func overlap(from start: Timestamp, to end: Timestamp) -> Bool {
        if self.end(ofHoursAt: start) != nil { return true }
        return starts.next(after: start).map { $0 <= end } ?? false
    }

    private static func minuteOfDay(_ text: Substring) -> Int? {
        let parts = text.split(separator: ":", omittingEmptySubsequences: false)
        guard parts.count == 2, parts[1].count == 2, let hour = UInt8(parts[0]), let minute = UInt8(parts[1]) else {
            return nil
        }
        let total = Int(hour) * 60 + Int(minute)
        return minute < 60 && total <= 24 * 60 ? total % (24 * 60) : nil
    }
}
