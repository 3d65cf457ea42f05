import Documents
import Glibc
import Timekeeping

/// Made-up data in the real services' formats. Each request moves its subject on by one step.
struct SimulatedWorld {
    private static let firstWords = [
        "Paper", "Midnight", "Golden", "Quiet", "Electric", "Winter", "Café", "Neon", "Slow",
    ]
    private static let secondWords = [
        "Boats", "Radio", "Hour", "Avenue", "Rain", "Letters", "Garden", "Orbit", "Tide", "Lights",
    ]
    private static let bands = [
        "The Pollers", "Cron & Tab", "Étag", "Null Island", "夜間飛行", "Backoff Choir", "Loopback",
    ]

    private static let start = Timestamp.now

    private var steps: [String: Int] = [:]
    private var chart = Array(0..<20)

    mutating func reply(to path: String) -> JSON? {
        let step = steps[path, default: 0]
        steps[path] = step + 1
        switch path {
        case "/paris":
            return Self.weather(
                step, mean: 11.3, swing: 3.2, utcOffset: 3600,
                codes: [3, 3, 61, 61, 3, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 2])
        case "/tokyo":
            return Self.weather(
                step, mean: 3.4, swing: 4.4, utcOffset: 32_400, codes: [0, 0, 0, 2, 2, 3, 71, 71, 3, 2])
        case "/euro": return Self.rates(step)
        case "/euro/past": return Self.pastRates
        case "/songs": return songs(step)
        default: return nil
        }
    }

    private static func wave(_ step: Int, mean: Double, swing: Double, pace: Double, places: Int) -> JSON? {
        Number(String(mean + swing * sin(Double(step) * pace))).map { JSON($0.rounded(places: places)) }
    }

    /// Each step of the weather is an hour.
    private static func time(of step: Int) -> JSON { JSON((start.milliseconds / 3_600_000 + Int64(step)) * 3600) }

    private static func weather(_ step: Int, mean: Double, swing: Double, utcOffset: Int, codes: [Int]) -> JSON {
        func temperature(_ step: Int) -> JSON {
            // The nights are colder every few days.
            let spell = swing / 2 * cos(Double(step) * 0.09)
            return wave(step, mean: mean + spell, swing: swing, pace: .pi / 12, places: 1) ?? .null
        }
        func code(_ step: Int) -> Int { codes[step / 3 % codes.count] }
        let hours = step..<step + 7 * 24
        let hourly: JSON = [
            "time": JSON(array: hours.map(time)),
            "temperature_2m": JSON(array: hours.map(temperature)),
            "precipitation": JSON(
                array: hours.map { code($0) > 60 ? wave($0, mean: 0.8, swing: 0.5, pace: 1, places: 1) ?? 0 : 0 }),
            "precipitation_probability": JSON(array: hours.map { code($0) > 60 ? 80 : 5 }),
            "weather_code": JSON(array: hours.map { JSON(code($0)) }),
        ]
        let current = JSON(object: [
            "time": time(of: step),
            "temperature_2m": temperature(step),
            "apparent_temperature": wave(step, mean: mean - 1.9, swing: swing, pace: .pi / 12, places: 1),
            "relative_humidity_2m": wave(step, mean: mean + 60, swing: 12, pace: 0.2, places: 0),
            "pressure_msl": wave(step, mean: 1004 + mean, swing: 4, pace: 0.1, places: 1),
            "wind_speed_10m": wave(step, mean: mean / 3, swing: 2, pace: 0.5, places: 1),
            "wind_direction_10m": wave(step, mean: 220, swing: 40, pace: 0.3, places: 0),
            "weather_code": JSON(code(step)), "is_day": 1,
        ])
        return [
            "utc_offset_seconds": JSON(utcOffset), "current_units": ["temperature_2m": "°C", "wind_speed_10m": "m/s"],
            "current": current, "hourly": hourly,
        ]
    }

    private static func rates(_ step: Int) -> JSON {
        let rates = JSON(object: [
            "USD": wave(step, mean: 1.1617, swing: 0.012, pace: 0.45, places: 4),
            "GBP": wave(step, mean: 0.8652, swing: 0.005, pace: 0.2, places: 4),
            "JPY": wave(step, mean: 185.24, swing: -1.5, pace: 0.15, places: 2),
            "CHF": wave(step, mean: 0.9286, swing: 0.002, pace: 0.3, places: 4),
        ])
        return JSON(object: ["base": "EUR", "date": JSON(String(Timestamp.now.description.prefix(10))), "rates": rates])
    }

    /// A month in which the euro stayed just under the 1.17 dollars that it is about to pass.
    private static var pastRates: JSON {
        let days = (1...30).reversed().map { age in
            let rates = JSON(object: [
                "USD": wave(age, mean: 1.1605, swing: 0.009, pace: 0.4, places: 4),
                "GBP": wave(age, mean: 0.8652, swing: 0.005, pace: 0.2, places: 4),
                "JPY": wave(age, mean: 185.24, swing: 1.5, pace: 0.15, places: 2),
                "CHF": wave(age, mean: 0.9286, swing: 0.002, pace: 0.3, places: 4),
            ])
            return (name: (start - .seconds(age * 86_400)).utcDate, value: rates)
        }
        return ["base": "EUR", "rates": JSON(members: days)]
    }

    /// A new entry on every other step, and a climber on each.
    private mutating func songs(_ step: Int) -> JSON {
        if step > 0 { chart.insert(chart.remove(at: 8 + step * 7 % 11), at: step * 3 % 7) }
        if step % 2 == 1 {
            chart = chart.prefix(step % 5 + 1) + [chart.count + step / 2] + chart.dropFirst(step % 5 + 1).dropLast()
        }
        let results = chart.map { song in
            let name =
                "\(Self.firstWords[song % Self.firstWords.count]) \(Self.secondWords[song * 3 % Self.secondWords.count])"
            return JSON(object: [
                "id": JSON(String(1000 + song)), "name": JSON(name),
                "artistName": JSON(Self.bands[song % Self.bands.count]),
            ])
        }
        return ["feed": ["results": JSON(array: results)]]
    }
}
