/// A POSIX time zone rule, such as `CET-1CEST,M3.5.0,M10.5.0/3`. Offsets are seconds east of UTC.
struct ZoneRule: Sendable {
    let standardOffset: Int64
    var summer: Summer?

    struct Summer {
        let offset: Int64
        let start: ClockChange
        let end: ClockChange
    }

    func offset(at time: Int64) -> Int64 {
        guard let summer else { return standardOffset }
        let year = CivilTime(secondsSince1970: time + standardOffset).year
        let start = summer.start.localSeconds(in: year) - standardOffset
        let end = summer.end.localSeconds(in: year) - summer.offset
        // In the southern hemisphere the summer spans the new year.
        let isSummer = start <= end ? (time >= start && time < end) : (time >= start || time < end)
        return isSummer ? summer.offset : standardOffset
    }
}

extension ZoneRule {
    init?(_ text: String) {
        var scanner = Scanner(text)
        guard scanner.skipZoneName(), let west = scanner.clockSeconds() else { return nil }
        self.init(standardOffset: -west)
        if scanner.isAtEnd { return }
        guard scanner.skipZoneName() else { return nil }
        let summerWest = scanner.clockSeconds() ?? west - 3600
        // With no dates the C library takes those of the United States.
        if scanner.isAtEnd { scanner = Scanner(",M3.2.0,M11.1.0") }
        guard let start = ClockChange(&scanner), let end = ClockChange(&scanner), scanner.isAtEnd else { return nil }
        summer = Summer(offset: -summerWest, start: start, end: end)
    }
}

/// The day of each year, and the local time of that day, at which the clocks change.
struct ClockChange: Sendable {
    private enum Day {
        /// From 1, never counting 29 February.
        case julian(Int)
        /// From 0, counting 29 February.
        case ordinal(Int)
        /// Week 5 is the last.
        case weekday(Int, week: Int, month: Int)
    }

    private let day: Day
    private let time: Int64

    fileprivate init?(_ scanner: inout Scanner) {
        guard scanner.take(",") else { return nil }
        if scanner.take("M") {
            guard let month = scanner.number(width: 1...2), (1...12).contains(month), scanner.take("."),
                let week = scanner.number(width: 1...1), (1...5).contains(week), scanner.take("."),
                let weekday = scanner.number(width: 1...1), weekday <= 6
            else { return nil }
            day = .weekday(weekday, week: week, month: month)
        } else {
            let isJulian = scanner.take("J")
            guard let number = scanner.number(width: 1...3), number <= 365 else { return nil }
            day = isJulian ? .julian(number) : .ordinal(number)
        }
        guard let seconds = scanner.take("/") ? scanner.clockSeconds() : 2 * 3600 else { return nil }
        time = seconds
    }

    func localSeconds(in year: Int) -> Int64 {
        var first = CivilTime(year: year, month: 1, day: 1)
        var days: Int
        switch day {
        case .julian(let number):
            days = number >= 60 && CivilTime.isLeap(year) ? number : number - 1
        case .ordinal(let number):
            days = number
        case .weekday(let weekday, let week, let month):
            first.month = month
            days = (weekday - first.weekday + 7) % 7
            days += (week - 1) * 7
            if days >= CivilTime.days(inMonth: month, of: year) { days -= 7 }
        }
        return first.secondsSince1970 + Int64(days) * 86_400 + time
    }
}

extension Scanner {
    /// Skips `CET` or `<+0530>`.
    fileprivate mutating func skipZoneName() -> Bool {
        guard take("<") else { return letters().count >= 3 }
        return !take { $0 != UInt8(ascii: ">") }.isEmpty && take(">")
    }

    /// Takes `[+-]hours[:minutes[:seconds]]`.
    fileprivate mutating func clockSeconds() -> Int64? {
        let sign = sign() ?? 1
        guard let hours = number(width: 1...3), let minutes = take(":") ? number(width: 1...2) : 0,
            let seconds = take(":") ? number(width: 1...2) : 0
        else { return nil }
        let length: Int = hours * 3600 + minutes * 60 + seconds
        return Int64(sign * length)
    }
}
