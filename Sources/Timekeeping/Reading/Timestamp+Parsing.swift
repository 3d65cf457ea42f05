extension Timestamp {
    /// Reads a full date, time and offset, such as `2026-12-25T09:15:00.120+01:00`.
    public init?(rfc3339 text: String) {
        var scanner = Scanner(text)
        guard let year = scanner.number(width: 4...4), scanner.take("-"),
            let month = scanner.number(width: 2...2), scanner.take("-"),
            let day = scanner.number(width: 2...2), scanner.take("T") || scanner.take("t") || scanner.take(" "),
            let hour = scanner.number(width: 2...2), scanner.take(":"),
            let minute = scanner.number(width: 2...2), scanner.take(":"),
            let second = scanner.number(width: 2...2), let milliseconds = scanner.fraction(),
            let minutesEast = scanner.rfc3339Offset(), scanner.isAtEnd
        else { return nil }
        let civil = CivilTime(year: year, month: month, day: day, hour: hour, minute: minute, second: second)
        self.init(civil, milliseconds: milliseconds, minutesEast: minutesEast)
    }

    /// Reads a date as feeds and servers write it: RFC 3339 and its shorter W3C forms, RFC 822 with its common
    /// liberties, the three forms of HTTP, and dates that name their month in a European language.
    /// Without a zone it is UTC, and without a time it is midnight.
    ///
    /// What could mean two moments gives nil: `01/02/2026`, a zone such as `IST`, or a zone that is not known.
    /// A lone number is not read as a year, since it could as well be a count of seconds.
    public init?(lenient text: String) {
        guard let time = Timestamp(rfc3339: text) ?? DateReader.read(text)?.timestamp else { return nil }
        self = time
    }

    /// Nil if there is no such day or time.
    init?(_ civil: CivilTime, milliseconds: Int, minutesEast: Int) {
        guard civil.isValid else { return nil }
        let seconds = civil.secondsSince1970 - Int64(minutesEast * 60)
        self.init(milliseconds: seconds * 1000 + Int64(milliseconds))
    }
}

extension Scanner {
    /// Takes any fraction of a second, and gives its milliseconds. Nil if a point has no digits after it.
    mutating func fraction() -> Int? {
        guard take(".") else { return 0 }
        let digits = digits()
        return digits.isEmpty ? nil : Int((digits + "000").prefix(3))
    }

    /// Takes `Z` or `+01:00`, and gives the minutes east of UTC.
    fileprivate mutating func rfc3339Offset() -> Int? {
        if take("Z") || take("z") { return 0 }
        guard let sign = sign(), let hours = number(width: 2...2), hours <= 23, take(":"),
            let minutes = number(width: 2...2), minutes <= 59
        else { return nil }
        return sign * (hours * 60 + minutes)
    }
}
