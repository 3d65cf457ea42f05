/// What a calendar and a wall clock show, in the Gregorian calendar and no particular zone.
package struct CivilTime: Hashable, Sendable {
    package var year: Int
    package var month: Int
    package var day: Int
    package var hour = 0
    package var minute = 0
    package var second = 0

    /// From 0 for Sunday to 6 for Saturday.
    package var weekday: Int { Int((daysSince1970 + 4).flooredRemainder(7)) }

    /// Whether each field is in range. A leap second counts.
    var isValid: Bool {
        (1...12).contains(month) && (1...Self.days(inMonth: month, of: year)).contains(day)
            && (0...23).contains(hour) && (0...59).contains(minute) && (0...60).contains(second)
    }

    static let monthNames = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]

    static func isLeap(_ year: Int) -> Bool {
        year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    }

    static func days(inMonth month: Int, of year: Int) -> Int {
        switch month {
        case 2: isLeap(year) ? 29 : 28
        case 4, 6, 9, 11: 30
        default: 31
        }
    }
}

// Both directions count in eras of 400 years that start on 1 March, which puts the leap day last.
extension CivilTime {
    private static let daysPerEra: Int64 = 146_097
    private static let daysFromFirstEraTo1970: Int64 = 719_468

    init(secondsSince1970 seconds: Int64) {
        let days = seconds.flooredQuotient(86_400) + Self.daysFromFirstEraTo1970
        let era = Int(days.flooredQuotient(Self.daysPerEra))
        let dayOfEra = Int(days.flooredRemainder(Self.daysPerEra))
        let leapDays: Int = dayOfEra / 1460 - dayOfEra / 36_524 + dayOfEra / 146_096
        let yearOfEra = (dayOfEra - leapDays) / 365
        let dayOfYear = dayOfEra - Self.days(beforeYearOfEra: yearOfEra)
        let monthsFromMarch = (5 * dayOfYear + 2) / 153
        let secondOfDay = Int(seconds.flooredRemainder(86_400))
        month = (monthsFromMarch + 2) % 12 + 1
        year = era * 400 + yearOfEra + (month <= 2 ? 1 : 0)
        day = dayOfYear - Self.days(inMonthsFromMarch: monthsFromMarch) + 1
        hour = secondOfDay / 3600
        minute = secondOfDay / 60 % 60
        second = secondOfDay % 60
    }

    /// The moment that this is in UTC.
    var secondsSince1970: Int64 {
        let secondOfDay: Int = hour * 3600 + minute * 60 + second
        return daysSince1970 * 86_400 + Int64(secondOfDay)
    }

    var daysSince1970: Int64 {
        let yearFromMarch = Int64(month <= 2 ? year - 1 : year)
        let yearOfEra = Int(yearFromMarch.flooredRemainder(400))
        let dayOfYear: Int = Self.days(inMonthsFromMarch: (month + 9) % 12) + day - 1
        let dayOfEra = Int64(Self.days(beforeYearOfEra: yearOfEra) + dayOfYear)
        return yearFromMarch.flooredQuotient(400) * Self.daysPerEra + dayOfEra - Self.daysFromFirstEraTo1970
    }

    private static func days(beforeYearOfEra year: Int) -> Int {
        let leapDays: Int = year / 4 - year / 100
        return year * 365 + leapDays
    }

    private static func days(inMonthsFromMarch months: Int) -> Int {
        (153 * months + 2) / 5
    }
}

extension Int64 {
    /// Division that rounds down, also for times before 1970. The divisor is positive.
    func flooredQuotient(_ divisor: Int64) -> Int64 {
        self % divisor < 0 ? self / divisor - 1 : self / divisor
    }

    func flooredRemainder(_ divisor: Int64) -> Int64 {
        self % divisor < 0 ? self % divisor + divisor : self % divisor
    }
}
