extension Timestamp {
    /// Reads a date as the first release did, mistakes included.
    ///
    /// It exists only so that data stored by that release can be recognised, so nothing in this file may change.
    /// Everything else uses `init(lenient:)`.
    package init?(asFirstReleaseRead text: String) {
        guard let time = FirstReleaseDate(numeric: text)?.timestamp ?? FirstReleaseDate(worded: text)?.timestamp else {
            return nil
        }
        self = time
    }
}

/// The parts of a date, gathered while reading it.
private struct FirstReleaseDate {
    var civil = CivilTime(year: 0, month: 0, day: 1)
    var milliseconds = 0
    var minutesEast = 0

    var timestamp: Timestamp? {
        guard civil.isValid else { return nil }
        let seconds = civil.secondsSince1970 - Int64(minutesEast * 60)
        return Timestamp(milliseconds: seconds * 1000 + Int64(milliseconds))
    }

    /// Reads what follows the hour and its colon.
    private mutating func readClock(hour: Int, _ scanner: inout Scanner) -> Bool {
        guard let minute = scanner.number(width: 1...2) else { return false }
        civil.hour = hour
        civil.minute = minute
        guard scanner.take(":") else { return true }
        guard let second = scanner.number(width: 1...2) else { return false }
        civil.second = second
        return readFraction(&scanner)
    }

    private mutating func readFraction(_ scanner: inout Scanner) -> Bool {
        guard scanner.take(".") else { return true }
        let digits = scanner.digits()
        milliseconds = Int((digits + "000").prefix(3)) ?? 0
        return !digits.isEmpty
    }

    /// Reads what follows the sign in `+01:00`, `+0100`, `+100` or `+1`.
    private mutating func readOffset(sign: Int, _ scanner: inout Scanner) -> Bool {
        let digits = scanner.digits()
        guard digits.count <= 4, let number = Int(digits) else { return false }
        if digits.count > 2 { return setOffset(sign: sign, hours: number / 100, minutes: number % 100) }
        guard let minutes = scanner.take(":") ? scanner.number(width: 2...2) : 0 else { return false }
        return setOffset(sign: sign, hours: number, minutes: minutes)
    }

    private mutating func setOffset(sign: Int, hours: Int, minutes: Int) -> Bool {
        minutesEast = sign * (hours * 60 + minutes)
        return hours <= 23 && minutes <= 59
    }

    /// Reads the forms that start with the year: `2026-12`, `2026-12-25`, `2026/12/25 8:15 +0100`.
    init?(numeric text: String) {
        var scanner = Scanner(text)
        scanner.skipSpace()
        guard let year = scanner.number(width: 4...4), scanner.take("-") || scanner.take("/"),
            let month = scanner.number(width: 1...2),
            let day = scanner.take("-") || scanner.take("/") ? scanner.number(width: 1...2) : 1, !scanner.isAtDigit
        else { return nil }
        civil = CivilTime(year: year, month: month, day: day)
        if !scanner.take("T") && !scanner.take("t") { scanner.skipSpace() }
        if let hour = scanner.number(width: 1...2) {
            guard scanner.take(":"), readClock(hour: hour, &scanner) else { return nil }
        }
        scanner.skipSpace()
        let zone = scanner.letters().lowercased()
        guard let minutes = zone.isEmpty ? 0 : Self.zones[zone] else { return nil }
        minutesEast = minutes
        if let sign = scanner.sign(), !readOffset(sign: sign, &scanner) { return nil }
        scanner.skipSpace()
        guard scanner.isAtEnd else { return nil }
    }

    /// Reads the forms that name the month, in whichever order their parts come.
    init?(worded text: String) {
        var scanner = Scanner(text.prefix { $0 != "(" })
        var numbers: [String] = []
        var hasClock = false
        while !scanner.isAtEnd {
            if scanner.isAtDigit {
                let digits = scanner.digits()
                if scanner.take(":") {
                    guard !hasClock, let hour = Int(digits), hour < 24, readClock(hour: hour, &scanner) else {
                        return nil
                    }
                    hasClock = true
                } else {
                    numbers.append(digits)
                }
            } else if let sign = scanner.sign() {
                // Before the time, a dash only separates: 25-Dec-26.
                if hasClock || numbers.count == 2, scanner.isAtDigit, !readOffset(sign: sign, &scanner) { return nil }
            } else {
                apply(word: scanner.letters().lowercased(), afterClock: hasClock)
                _ = scanner.take { !$0.isDigit && !$0.isLetter && $0 != UInt8(ascii: "+") && $0 != UInt8(ascii: "-") }
            }
        }
        guard numbers.count == 2, setDayAndYear(numbers[0], numbers[1]) else { return nil }
    }

    /// Weekdays, in any language, and zones unknown here say nothing that is needed.
    private mutating func apply(word: String, afterClock: Bool) {
        if word.count >= 3, let index = CivilTime.monthNames.firstIndex(where: { $0.hasPrefix(word) }) {
            civil.month = index + 1
        } else if afterClock, word == "am" || word == "pm", civil.hour <= 12 {
            civil.hour = civil.hour % 12 + (word == "pm" ? 12 : 0)
        } else if afterClock, let minutes = Self.zones[word], minutesEast == 0 {
            minutesEast = minutes
        }
    }

    private mutating func setDayAndYear(_ first: String, _ second: String) -> Bool {
        let (dayDigits, yearDigits) = first.count == 4 ? (second, first) : (first, second)
        guard yearDigits.count == 2 || yearDigits.count == 4, let day = Int(dayDigits), let year = Int(yearDigits)
        else { return false }
        civil.day = day
        civil.year = yearDigits.count == 4 ? year : year + (year < 70 ? 2000 : 1900)
        return true
    }

    /// Minutes east of UTC: the zones of RFC 822, and others that feeds use.
    private static let zones: [String: Int] = [
        "z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 60, "bst": 60, "cet": 60, "cest": 120, "mez": 60,
        "mesz": 120, "eet": 120, "eest": 180, "msk": 180, "hkt": 480, "sgt": 480, "awst": 480, "jst": 540, "kst": 540,
        "acst": 570, "acdt": 630, "aest": 600, "aedt": 660, "nzst": 720, "nzdt": 780, "est": -300, "edt": -240,
        "cst": -360, "cdt": -300, "mst": -420, "mdt": -360, "pst": -480, "pdt": -420, "akst": -540, "akdt": -480,
        "hst": -600,
    ]
}
