/// Sorts the numbers and words of a date into its parts, in whichever order they come.
///
/// It gives up at anything that might change the moment and that it cannot place.
struct DateReader {
    private static let longestText = 256
    private static let largestOffsetInMinutes = 14 * 60

    private var scanner: Scanner
    private var date = WrittenDate()
    /// Whether nothing but a zone or `pm` has come since the time of day.
    private var isJustAfterClock = false
    private var hasOffset = false

    static func read(_ text: String) -> WrittenDate? {
        guard text.utf8.count <= longestText, let folded = DateWords.folded(text) else { return nil }
        var reader = DateReader(scanner: Scanner(folded))
        while !reader.scanner.isAtEnd {
            guard reader.readPart() else { return nil }
        }
        return reader.date
    }

    private init(scanner: Scanner) {
        self.scanner = scanner
    }

    /// Whether this is where a zone would stand.
    private var expectsZone: Bool { isJustAfterClock || (date.clock != nil && date.hasWholeDay) }

    private mutating func readPart() -> Bool {
        if scanner.isAtDigit { return readNumberOrClock() }
        if let sign = scanner.sign() { return readAfter(sign: sign) }
        let word = scanner.word()
        if !word.isEmpty { return read(word: word) }
        if date.minutesEast != nil, scanner.take("(") {
            // A comment that spells out the zone.
            _ = scanner.take { $0 != UInt8(ascii: ")") }
        } else {
            scanner.skipByte()
        }
        return true
    }

    // MARK: Numbers

    private mutating func readNumberOrClock() -> Bool {
        let digits = scanner.digits()
        guard digits.count <= 4, let value = Int(digits) else { return false }
        // 10:30, and the French 10h30. The Nordic 10.30 could be part of the day until that is whole.
        let mayHavePoint = date.hasWholeDay && date.clock == nil
        if scanner.take(":") || scanner.take("h") || (mayHavePoint && scanner.take(".")) {
            return digits.count <= 2 && readClock(hour: value)
        }
        date.numbers.append(WrittenDate.Number(value: value, digitCount: digits.count))
        isJustAfterClock = false
        return true
    }

    /// Reads what follows the hour and its separator.
    private mutating func readClock(hour: Int) -> Bool {
        guard date.clock == nil, let minute = scanner.number(width: 1...2) else { return false }
        var clock = WrittenDate.Clock(hour: hour, minute: minute)
        if scanner.take(":") || scanner.takeBeforeDigit(".") {
            guard let second = scanner.number(width: 1...2) else { return false }
            clock.second = second
            if scanner.takeBeforeDigit(".") { clock.milliseconds = Int((scanner.digits() + "00").prefix(3)) ?? 0 }
        }
        date.clock = clock
        isJustAfterClock = true
        return !scanner.isAtDigit
    }

    // MARK: Zones

    /// A dash may only separate, as in `25-Dec-26`.
    private mutating func readAfter(sign: Int) -> Bool {
        guard scanner.isAtDigit, expectsZone || date.hasWholeDay else { return sign < 0 }
        let digits = scanner.digits()
        guard digits.count <= 4, let number = Int(digits) else { return false }
        // In "4 Mar 2027-10:30" it could as well be the time of day.
        let mayBeClock = sign < 0 && date.clock == nil && date.minutesEast == nil && !date.monthNames.isEmpty
        if digits.count > 2 { return setOffset(sign: sign, hours: number / 100, minutes: number % 100) }
        guard !mayBeClock, let minutes = scanner.take(":") ? scanner.number(width: 2...2) : 0 else { return false }
        return setOffset(sign: sign, hours: number, minutes: minutes)
    }

    /// An offset may follow `GMT`, or repeat what has been said. It may not contradict it.
    private mutating func setOffset(sign: Int, hours: Int, minutes: Int) -> Bool {
        let size = hours * 60 + minutes
        guard minutes <= 59, size <= Self.largestOffsetInMinutes else { return false }
        let offset = sign * size
        let followsGMT = date.minutesEast == 0 && !hasOffset
        guard date.minutesEast == nil || date.minutesEast == offset || followsGMT else { return false }
        date.minutesEast = offset
        hasOffset = true
        return true
    }

    private mutating func setZone(minutesEast: Int) -> Bool {
        // An offset is more exact than the name after it, as in "+0800 CST". But "+0000" may be only a placeholder.
        if hasOffset, date.minutesEast != 0 { return true }
        guard date.minutesEast == nil || date.minutesEast == minutesEast else { return false }
        date.minutesEast = minutesEast
        return true
    }

    // MARK: Words

    private mutating func read(word: String) -> Bool {
        if expectsZone { return readAfterClock(word: word) }
        if DateWords.fillers.contains(word) || readName(word) { return true }
        if let minutes = ZoneAbbreviations.minutesEast[word] { return setZone(minutesEast: minutes) }
        // What comes before the date is a label, or a weekday in some other language.
        return !date.hasBegun && date.clock == nil
    }

    /// Any word here may be a zone, so one that is not known cannot be passed over.
    private mutating func readAfterClock(word: String) -> Bool {
        if word == "am" || word == "pm" { return setHalfOfDay(isAfternoon: word == "pm") }
        if word == "a" || word == "p", scanner.take(".") {
            scanner.skipSpace()
            return scanner.word() == "m" && setHalfOfDay(isAfternoon: word == "p")
        }
        if let minutes = ZoneAbbreviations.minutesEast[word] { return setZone(minutesEast: minutes) }
        if DateWords.clockSuffixes.contains(word) { return true }
        if !date.hasBegun, word.count >= 3, readName(word) {
            isJustAfterClock = false
            return true
        }
        return hasOffset
    }

    private mutating func setHalfOfDay(isAfternoon: Bool) -> Bool {
        guard let hour = date.clock?.hour else { return false }
        if hour > 12 { return isAfternoon }
        if hour == 0 { return !isAfternoon }
        date.clock?.hour = hour % 12 + (isAfternoon ? 12 : 0)
        return true
    }

    /// False if the word is neither a month nor a weekday.
    private mutating func readName(_ word: String) -> Bool {
        guard let meaning = DateWords.meaning(of: word) else { return false }
        if meaning.months.isEmpty {
            date.weekdays = meaning.weekdays
        } else {
            date.monthNames.append(
                WrittenDate.MonthName(
                    months: meaning.months, weekdays: meaning.weekdays, comesBeforeNumbers: date.numbers.isEmpty))
        }
        return true
    }
}
