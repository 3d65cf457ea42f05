extension Timestamp {
    /// The date in UTC, such as `2026-12-25`.
    package var utcDate: String { String(wholeSeconds.prefix(10)) }

    /// Noon in UTC on a date such as `2026-12-25`, which is on that date nearly everywhere.
    package init?(noonOn date: String) {
        self.init(rfc3339: date + "T12:00:00Z")
    }
}
