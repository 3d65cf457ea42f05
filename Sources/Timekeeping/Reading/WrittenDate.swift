/// The parts of a date as they were written, and the one moment that they can mean.
struct WrittenDate {
    struct Number {
        let value: Int
        let digitCount: Int

        var isFullYear: Bool { digitCount == 4 }
    }

    struct MonthName {
        /// Several if languages disagree: `listopad` is November in Polish and October in Croatian.
        let months: Set<Int>
        /// Empty unless the word is a weekday too, as `mar` is in French and Spanish.
        let weekdays: Set<Int>
        let comesBeforeNumbers: Bool
    }

    struct Clock {
        var hour = 0
        var minute = 0
        var second = 0
        var milliseconds = 0
    }

    /// The day, the year and perhaps the month, in the order written.
    var numbers: [Number] = []
    var monthNames: [MonthName] = []
    /// What the name of the weekday can mean, from 0 for Sunday.
    var weekdays: Set<Int> = []
    var clock: Clock?
    var minutesEast: Int?

    var hasBegun: Bool { !numbers.isEmpty || !monthNames.isEmpty }
    var hasWholeDay: Bool { numbers.count >= (monthNames.isEmpty ? 3 : 2) }

    /// Nil unless the parts mean exactly one moment.
    var timestamp: Timestamp? {
        let days = monthNames.isEmpty ? daysInNumbers : daysWithNamedMonth
        guard days.count == 1, var civil = days.first else { return nil }
        // WordPress, Go and .NET write the year 1 for no date at all.
        guard civil.year > 1 else { return nil }
        let clock = clock ?? Clock()
        civil.hour = clock.hour
        civil.minute = clock.minute
        civil.second = clock.second
        return Timestamp(civil, milliseconds: clock.milliseconds, minutesEast: minutesEast ?? 0)
    }

    /// A year that comes first is followed by the month. One that comes last leaves the order open.
    private var daysInNumbers: Set<CivilTime> {
        let values = numbers.map(\.value)
        guard numbers.count(where: { $0.digitCount > 2 }) == 1 else { return [] }
        if numbers.count == 2, numbers[0].isFullYear, clock == nil {
            return [CivilTime(year: values[0], month: values[1], day: 1)]
        }
        guard numbers.count == 3 else { return [] }
        if numbers[0].isFullYear { return [CivilTime(year: values[0], month: values[1], day: values[2])] }
        guard numbers[2].isFullYear else { return [] }
        let dayFirst = CivilTime(year: values[2], month: values[1], day: values[0])
        let monthFirst = CivilTime(year: values[2], month: values[0], day: values[1])
        return Set([dayFirst, monthFirst].filter(\.isValid))
    }

    private var daysWithNamedMonth: Set<CivilTime> {
        var names = monthNames
        var weekdays = weekdays
        if names.count == 2, let weekday = names.firstIndex(where: { !$0.weekdays.isEmpty }) {
            weekdays = names.remove(at: weekday).weekdays
        }
        guard names.count == 1, let name = names.first, numbers.count == 2 else { return [] }
        let day = numbers[0].isFullYear ? numbers[1] : numbers[0]
        let year = numbers[0].isFullYear ? numbers[0] : numbers[1]
        guard day.digitCount <= 2, year.isFullYear || year.digitCount == 2 else { return [] }
        // "mar 15/12" may be a Tuesday in December.
        if !year.isFullYear, name.comesBeforeNumbers, !name.weekdays.isEmpty, weekdays.isEmpty { return [] }

        let century = year.value < 70 ? 2000 : 1900
        let fullYear = year.isFullYear ? year.value : century + year.value
        let days = name.months.map { CivilTime(year: fullYear, month: $0, day: day.value) }
        // Feeds often get the weekday wrong, so it is only asked to choose between months.
        if days.count == 1 { return Set(days) }
        return Set(days.filter { $0.isValid && weekdays.contains($0.weekday) })
    }
}
