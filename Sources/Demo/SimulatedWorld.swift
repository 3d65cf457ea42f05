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

    private var steps: [String: Int] = [:]
    private var chart = Array(0..<20)

    mutating func reply(to path: String) -> JSON? {
        let step = steps[path, default: 0]
        steps[path] = step + 1
        switch path {
        case "/paris": return Self.weather(step, mean: 11.3, codes: [3, 61, 61, 61, 3, 3, 2, 2, 0, 0, 0, 2])
        case "/tokyo": return Self.weather(step, mean: 6.8, codes: [0, 0, 0, 2, 2, 3, 71, 71, 3, 2])
        case "/euro": return Self.rates(step)
        case "/songs": return songs(step)
        default: return nil
        }
    }

    private static func wave(_ step: Int, mean: Double, swing: Double, pace: Double, places: Int) -> JSON? {
        Number(String(mean + swing * sin(Double(step) * pace))).map { JSON($0.rounded(places: places)) }
    }

    private static func weather(_ step: Int, mean: Double, codes: [Int]) -> JSON {
        let current = JSON(object: [
            "temperature_2m": wave(step, mean: mean, swing: 3.2, pace: 0.35, places: 1),
            "apparent_temperature": wave(step, mean: mean - 1.9, swing: 3.6, pace: 0.35, places: 1),
            "relative_humidity_2m": wave(step, mean: mean + 60, swing: 12, pace: 0.2, places: 0),
            "pressure_msl": wave(step, mean: 1004 + mean, swing: 4, pace: 0.1, places: 1),
            "wind_speed_10m": wave(step, mean: mean / 3, swing: 2, pace: 0.5, places: 1),
            "wind_direction_10m": wave(step, mean: 220, swing: 40, pace: 0.3, places: 0),
            "weather_code": JSON(codes[step % codes.count]), "is_day": 1,
        ])
        return JSON(object: ["current_units": ["temperature_2m": "°C", "wind_speed_10m": "m/s"], "current": current])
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
