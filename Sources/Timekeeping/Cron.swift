/// A crontab expression of five fields, read in one time zone.
package struct Cron: Sendable {
    package let text: String
    package let zone: Zone
    private let minutes: CronField.Values
    private let hours: CronField.Values
    private let days: CronField.Values
    private let months: CronField.Values
    private let weekdays: CronField.Values
    /// As in crontab(5): when both the day of the month and the weekday are restricted, either will do.
    private let takesEitherDay: Bool

    private static let shorthands = [
        "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
        "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
    ]

    package init(parsing text: String, zone: Zone) throws(TimeError) {
        var fields = text.lowercased().split(whereSeparator: \.isWhitespace)
        if let first = fields.first, first.hasPrefix("@") {
            guard fields.count == 1, let expansion = Self.shorthands[String(first)] else {
                throw TimeError("the shorthands are @hourly, @daily, @midnight, @weekly, @monthly and @yearly")
            }
            fields = expansion.split(separator: " ")
        }
        guard fields.count == 5 else {
            throw TimeError("expected 5 fields (minute, hour, day, month, weekday), found \(fields.count)")
        }
        self.text = text
        self.zone = zone
        minutes = try CronField.minute.values(fields[0])
        hours = try CronField.hour.values(fields[1])
        days = try CronField.day.values(fields[2])
        months = try CronField.month.values(fields[3])
        weekdays = try CronField.weekday.values(fields[4])
        takesEitherDay = !fields[2].hasPrefix("*") && !fields[4].hasPrefix("*")
        guard takesEitherDay || hasDayInSomeMonth else {
            throw TimeError("it never fires: none of those months has such a day")
        }
    }

    private var hasDayInSomeMonth: Bool {
        let leapYear = 2000
        guard let firstDay = days.first(from: 1) else { return false }
        return (1...12).contains { months.contains($0) && firstDay <= CivilTime.days(inMonth: $0, of: leapYear) }
    }

    /// The first firing later than `time`, or nil past the year 9999.
    /// A time that the clocks skip fires when the gap ends, and one that they repeat fires the first time only.
    package func next(after time: Timestamp) -> Timestamp? {
        var civil = zone.civil(time)
        civil.second = 0
        while let match = firstMatch(after: civil) {
            let moment = zone.firstMoment(reaching: match)
            if moment > time { return moment }
            civil = match
        }
        return nil
    }

    private func firstMatch(after start: CivilTime) -> CivilTime? {
        var civil = CivilTime(secondsSince1970: start.secondsSince1970 + 60)
        while civil.year <= 9999 {
            if matches(date: civil), let hour = hours.first(from: civil.hour) {
                if let minute = minutes.first(from: hour == civil.hour ? civil.minute : 0) {
                    civil.hour = hour
                    civil.minute = minute
                    return civil
                }
                civil = CivilTime(secondsSince1970: civil.daysSince1970 * 86_400 + Int64(hour + 1) * 3600)
            } else {
                civil = CivilTime(secondsSince1970: (civil.daysSince1970 + 1) * 86_400)
            }
        }
        return nil
    }

    private func matches(date: CivilTime) -> Bool {
        guard months.contains(date.month) else { return false }
        let isDay = days.contains(date.day)
        let isWeekday = weekdays.contains(date.weekday) || (date.weekday == 0 && weekdays.contains(7))
        if takesEitherDay { return isDay || isWeekday }
        return isDay && isWeekday
    }
}
