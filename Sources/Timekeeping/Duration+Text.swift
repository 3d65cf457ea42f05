extension Duration {
    /// Reads `100ms`, `1h30m`, `1.5 hours` or `10 min`. A number alone is seconds.
    package init(parsing text: String) throws(TimeError) {
        var scanner = Scanner(text)
        var total: Int128 = 0
        var previous: DurationUnit?
        scanner.skipSpace()
        if scanner.take("-") { throw TimeError("a duration cannot be negative") }
        repeat {
            let whole = scanner.digits()
            let fraction = scanner.take(".") ? scanner.digits() : ""
            if whole.isEmpty && fraction.isEmpty { throw Self.notADuration }
            if scanner.take(",") { throw TimeError("a comma in a number is ambiguous: write \"1.5h\" or \"1500s\"") }
            if scanner.take(":") { throw TimeError("a clock time is ambiguous as a duration: write \"1h30m\"") }
            scanner.skipSpace()
            let name = scanner.letters()
            scanner.skipSpace()
            if name.isEmpty && !scanner.isAtEnd { throw Self.notADuration }
            if name.isEmpty && previous != nil { throw TimeError("the last number needs a unit, as in \"1h30m\"") }
            let unit = try DurationUnit.named(name.isEmpty ? "s" : name)
            if let previous, previous.milliseconds <= unit.milliseconds {
                throw TimeError("give each unit once and the largest first, as in \"1h30m\"")
            }
            total += try unit.milliseconds(whole: whole, fraction: fraction)
            previous = unit
        } while !scanner.isAtEnd
        guard total <= DurationUnit.century else { throw DurationUnit.tooLong }
        self = .milliseconds(Int64(total))
    }

    private static let notADuration = TimeError("expected a duration such as \"90s\", \"10m\" or \"1h30m\"")

    /// Whole milliseconds, rounded towards zero and saturating.
    package var milliseconds: Int64 { Int64(clamping: attoseconds / 1_000_000_000_000_000) }

    /// Exact to the millisecond and read back by `init(parsing:)`: `1h30m`, `250ms`.
    package var brief: String {
        var rest = milliseconds.magnitude
        var text = ""
        for unit in DurationUnit.printed where rest >= unit.milliseconds {
            text += "\(rest / unit.milliseconds)\(unit.symbol)"
            rest %= unit.milliseconds
        }
        return text.isEmpty ? "0s" : (self < .zero ? "-" : "") + text
    }

    /// The largest unit alone, rounded down, for ages: `3m`, `2h`. Anything under a second is `0s`.
    package var rough: String {
        let length = UInt64(max(milliseconds, 0))
        guard let unit = DurationUnit.printed.dropLast().first(where: { length >= $0.milliseconds }) else {
            return "0s"
        }
        return "\(length / unit.milliseconds)\(unit.symbol)"
    }
}

private struct DurationUnit {
    let symbol: String
    let milliseconds: UInt64
    let words: [String]

    static let all = [
        DurationUnit(symbol: "w", milliseconds: 604_800_000, words: ["wk", "week"]),
        DurationUnit(symbol: "d", milliseconds: 86_400_000, words: ["day"]),
        DurationUnit(symbol: "h", milliseconds: 3_600_000, words: ["hr", "hour"]),
        DurationUnit(symbol: "m", milliseconds: 60_000, words: ["min", "minute"]),
        DurationUnit(symbol: "s", milliseconds: 1000, words: ["sec", "second"]),
        DurationUnit(symbol: "ms", milliseconds: 1, words: ["msec", "millisecond"]),
    ]
    static let printed = all.dropFirst()
    static let century: Int128 = 36_525 * 86_400_000
    static let tooLong = TimeError("a duration can be 100 years at most")

    static func named(_ name: String) throws(TimeError) -> DurationUnit {
        if name == "M" { throw TimeError("\"M\" could be minutes or months: write \"m\" for minutes, or \"30d\"") }
        let word = name.lowercased()
        let singular = word.hasSuffix("s") ? String(word.dropLast()) : word
        if let unit = all.first(where: { $0.symbol == word || $0.words.contains(singular) }) { return unit }
        if ["mo", "mon", "month", "y", "yr", "year"].contains(singular) {
            throw TimeError("months and years vary in length: write days, such as \"30d\"")
        }
        throw TimeError("unknown unit \"\(name.prefix(20))\": use ms, s, m, h, d or w")
    }

    func milliseconds(whole: String, fraction: String) throws(TimeError) -> Int128 {
        let tooFine = TimeError("a duration counts whole milliseconds")
        guard whole.count <= 15 else { throw Self.tooLong }
        guard fraction.count <= 12, let scaled = Int128(whole + fraction) else { throw tooFine }
        let scale: Int128 = fraction.reduce(1) { scale, _ in scale * 10 }
        let (result, remainder) = (scaled * Int128(milliseconds)).quotientAndRemainder(dividingBy: scale)
        guard remainder == 0 else { throw tooFine }
        return result
    }
}
