/// A stretch of the UTC calendar, over which a budget is counted.
package enum Period: String, CaseIterable, Sendable {
    case minute
    case hour
    case day
    case month
}

extension Timestamp {
    /// The UTC minute, hour, day or month that holds this moment.
    package func window(_ period: Period) -> Range<Timestamp> {
        switch period {
        case .minute: return window(ofSeconds: 60)
        case .hour: return window(ofSeconds: 3600)
        case .day: return window(ofSeconds: 86_400)
        case .month:
            let today = CivilTime(secondsSince1970: seconds)
            let start = CivilTime(year: today.year, month: today.month, day: 1).secondsSince1970
            let days = Int64(CivilTime.days(inMonth: today.month, of: today.year))
            return Timestamp(seconds: start)..<Timestamp(seconds: start + days * 86_400)
        }
    }

    private func window(ofSeconds length: Int64) -> Range<Timestamp> {
        let start = seconds.flooredQuotient(length) * length
        return Timestamp(seconds: start)..<Timestamp(seconds: start + length)
    }
}
