import Documents
import Timekeeping

/// Times as people read and type them, in their own zone.
package struct LocalTime: Sendable {
    package let now: Timestamp
    let zone: Zone

    package init(now: Timestamp = .now, zone: Zone = .system) {
        self.now = now
        self.zone = zone
    }

    /// `2026-12-25 09:15:00`
    package func text(_ time: Timestamp) -> String {
        let civil = zone.civil(time)
        let twoDigits = { (value: Int) in value < 10 ? "0\(value)" : "\(value)" }
        return "\(civil.year)-" + [civil.month, civil.day].map(twoDigits).joined(separator: "-") + " "
            + [civil.hour, civil.minute, civil.second].map(twoDigits).joined(separator: ":")
    }

    /// `3m ago`, or `never`.
    package func ago(_ time: Timestamp?) -> String {
        time.map { "\((now - $0).rough) ago" } ?? "never"
    }

    /// `in 12m`, or `now` once it is due.
    package func until(_ time: Timestamp) -> String {
        time <= now ? "now" : "in \((time - now + .milliseconds(999)).rough)"
    }

    /// Reads RFC 3339, an age such as `2h`, or a local date with or without a time of day.
    package func parse(_ typed: String) throws(InputError) -> Timestamp {
        let text = typed.trimmed
        if let exact = Timestamp(rfc3339: text) { return exact }
        for missing in ["Z", ":00Z", "T00:00:00Z"] {
            if let wall = Timestamp(rfc3339: text + missing) { return zone.firstMoment(reaching: Zone.utc.civil(wall)) }
        }
        // A number alone could be a year, an event id or seconds since 1970.
        if Number(text) == nil, let age = try? Duration(parsing: text.hasSuffix(" ago") ? "\(text.dropLast(4))" : text)
        {
            return now - age
        }
        throw InputError(
            "\"\(typed)\" is not a time: write an age (2h), a date (2026-12-25) or RFC 3339 (2026-12-25T08:15:00Z)")
    }
}
