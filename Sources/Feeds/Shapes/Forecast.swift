import Documents
import Timekeeping

/// The steps of a service's forecast, and the way from there to the `forecast` of every weather provider.
struct Forecast {
    /// In the feed's units.
    struct Step {
        let time: Timestamp
        let temperature: Number?
        /// Any precipitation, as water.
        let rain: Number?
        /// In percent.
        let rainChance: Number?
        let condition: Weather.Condition?

        /// Nil if it says nothing. A number that no weather has is left out, which also keeps the sums cheap.
        init?(time: Timestamp, temperature: Number?, rain: Number?, rainChance: Number?, condition: Weather.Condition?)
        {
            func plausible(_ value: Number?) -> Number? {
                value.flatMap { $0.magnitude < 10_000 ? $0.rounded(places: 3) : nil }
            }
            self.time = time
            self.temperature = plausible(temperature)
            self.rain = plausible(rain).flatMap { $0 < 0 ? nil : $0 }
            self.rainChance = plausible(rainChance)
            self.condition = condition
            if self.temperature == nil && self.rain == nil && condition == nil { return nil }
        }
    }

    /// No service gives more: it is 16 days of hours, and some days past.
    static let mostSteps = 500
    private static let mostDays = 7

    var steps: [Step]
    /// The time of the present weather. Only the steps after it count.
    let now: Timestamp
    /// How many seconds the place's clocks are ahead of UTC, if the service says.
    let utcOffset: Int?
    /// Stands in for the offset where there is none, to tell where a day ends.
    var longitude: Number?

    func json(in units: Units) throws(PollError) -> JSON {
        let coming = steps.filter { $0.time > now }.sorted { $0.time < $1.time }
        guard !coming.isEmpty else { throw PollError(.shape, "the reply has no step after its present time") }
        func next(hours: Int) -> [Step] { coming.filter { $0.time <= now + .seconds(hours * 3600) } }
        let day = next(hours: 24)
        let firstWet = day.first { ($0.rain ?? 0) > 0 }
        return JSON(object: [
            "low_24h": day.low,
            "high_24h": day.high,
            "rain_3h": next(hours: 3).rain,
            "rain_24h": day.rain,
            "rain_at": firstWet.map { JSON($0.time.wholeSeconds) },
            "rain_when": firstWet.map { JSON(words(for: $0.time)) },
            "units": JSON(units.rawValue),
            "utc_offset": statedOffset.map { JSON($0) },
            "hours": JSON(array: next(hours: 48).map(\.json)),
            "days": JSON(array: days(of: coming)),
        ])
    }

    /// `at 15:00` by the place's clocks. Where those are unknown, `in 2 hours`, which is true anywhere.
    private func words(for time: Timestamp) -> String {
        guard let statedOffset else {
            let hours = max(((time - now).milliseconds + 1_800_000) / 3_600_000, 1)
            return "in \(counted(Int(hours), "hour"))"
        }
        return "at \((time + .seconds(statedOffset)).wholeSeconds.dropFirst(11).prefix(5))"
    }

    private var statedOffset: Int? { utcOffset.flatMap { $0.magnitude < 86_400 ? $0 : nil } }

    /// The sun moves 15 degrees in an hour.
    private var solarOffset: Int {
        guard let longitude, longitude.magnitude <= 180 else { return 0 }
        return 3600 * (longitude.divided(by: 15, places: 0)?.int ?? 0)
    }

    private func days(of steps: [Step]) -> [JSON] {
        let offset = Duration.seconds(statedOffset ?? solarOffset)
        let byDate = Dictionary(grouping: steps) { String(($0.time + offset).wholeSeconds.prefix(10)) }
        var days = byDate.sorted { $0.key < $1.key }
        // A last day whose steps end before its evening would show the morning's cold as its high.
        if days.count > 1, let last = steps.last, Zone.utc.civil(last.time + offset).hour < 18 { days.removeLast() }
        return days.prefix(Self.mostDays).map { date, steps in
            JSON(object: [
                "date": JSON(date), "low": steps.low, "high": steps.high, "rain": steps.rain,
                "condition": steps.condition.map { JSON($0.rawValue) },
            ])
        }
    }
}

extension Forecast.Step {
    fileprivate var json: JSON {
        JSON(object: [
            "time": JSON(time.wholeSeconds),
            "temperature": temperature.map { JSON($0) },
            "rain": rain.map { JSON($0) },
            "rain_chance": rainChance.map { JSON($0) },
            "condition": condition.map { JSON($0.rawValue) },
        ])
    }
}

extension [Forecast.Step] {
    fileprivate var low: JSON? { compactMap(\.temperature).min().map { JSON($0) } }

    fileprivate var high: JSON? { compactMap(\.temperature).max().map { JSON($0) } }

    /// Nil if no step has an amount, which is not the same as dry.
    fileprivate var rain: JSON? {
        let amounts = compactMap(\.rain)
        return amounts.isEmpty ? nil : JSON(amounts.reduce(0, +))
    }

    /// The worst that falls, or else the most common sky.
    fileprivate var condition: Weather.Condition? {
        let conditions = compactMap(\.condition)
        let falling: [Weather.Condition] = [.thunderstorm, .snow, .sleet, .rain, .drizzle]
        if let worst = falling.first(where: conditions.contains) { return worst }
        let counts = Dictionary(grouping: conditions) { $0 }.mapValues(\.count)
        return conditions.first { counts[$0] == counts.values.max() }
    }
}

extension Reading {
    /// Adds `forecast` to the weather, if the feed wants one. Where there is none to be had, a warning says why, and
    /// the present weather stands.
    mutating func addForecast(for options: WeatherOptions, _ read: () throws(PollError) -> Forecast) {
        guard options.forecast else { return }
        do {
            let forecast = try read().json(in: options.units)
            data = JSON(members: (data.members ?? []) + [(name: "forecast", value: forecast)])
        } catch {
            warnings.append("there is no forecast: \(error.message)")
        }
    }
}
