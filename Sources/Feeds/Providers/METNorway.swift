import Documents
import Timekeeping

struct METNorway: Provider {
    let name = "met-norway"
    let unusedKeys: Set = ["forecast_url"]
    let dependsOnClock = true
    let obeysCacheStrictly = true
    var defaultURL: String? { "https://api.met.no/weatherapi/locationforecast/2.0/compact" }
    var defaultInterval: Duration { .seconds(30 * 60) }
    var needsContact: Bool { true }
    var credit: String? { "Weather data from MET Norway (CC BY 4.0)" }

    func endpoint(for input: EndpointInput<WeatherOptions>) -> Endpoint {
        // The terms allow 4 decimals at most.
        let rounded = input.coordinates?.rounded(places: 4)
        return Endpoint(url: address(for: input), query: rounded?.query("lat", "lon") ?? [])
    }

    func shape(_ body: JSON, of reply: Reply, options: WeatherOptions) throws(PollError) -> Reading {
        let forecast = body["properties"]
        let steps = forecast?["timeseries"]?.elements ?? []
        guard let (distance, step) = Self.step(nearest: reply.receivedAt, in: steps) else {
            throw PollError(.shape, "the reply holds no forecast")
        }
        let labels = forecast?["meta"]?["units"]
        let degrees = try TemperatureUnit.stated(by: labels?["air_temperature"], else: .celsius)
        let speed = try SpeedUnit.stated(by: labels?["wind_speed"], else: .metresPerSecond)
        let details = step["instant"]?["details"]
        let periods = ["next_1_hours", "next_6_hours", "next_12_hours"]
        let symbol = periods.compactMap { step[$0]?["summary"]?["symbol_code"]?.text }.first
        let daylight: [Substring: Bool] = ["day": true, "night": false, "polartwilight": false]

        var reading = try Weather(
            temperature: degrees.convert(details?["air_temperature"]?.numeric, to: options.units),
            humidity: details?["relative_humidity"]?.numeric,
            pressure: details?["air_pressure_at_sea_level"]?.numeric,
            windSpeed: speed.convert(details?["wind_speed"]?.numeric, to: options.units),
            windDirection: details?["wind_from_direction"]?.numeric,
            condition: symbol.map(Self.condition),
            isDay: symbol?.split(separator: "_").last.flatMap { daylight[$0] }
        ).reading()
        reading.addForecast(for: options) { () throws(PollError) in
            try Self.forecast(in: body, after: reply.receivedAt, units: options.units)
        }
        if reply.status == 203 {
            reading.warnings.append("MET Norway is about to withdraw this version of its API (HTTP 203)")
        }
        if distance > .seconds(12 * 3600) {
            reading.warnings.append("the forecast has no step within 12 hours of this machine's clock")
        }
        return reading
    }

    /// A forecast has no current weather, so the step nearest to the clock stands for it.
    private static func step(nearest now: Timestamp, in steps: [JSON]) -> (distance: Duration, data: JSON)? {
        let timed = steps.compactMap { step -> (distance: Duration, data: JSON)? in
            guard let time = step["time"]?.string.flatMap({ Timestamp(lenient: $0) }), let data = step["data"] else {
                return nil
            }
            return (max(time, now) - min(time, now), data)
        }
        return timed.min { $0.distance < $1.distance }
    }

    /// Symbols are made of words run together, such as `lightsnowshowersandthunder_day`. The first word found decides.
    private static let words: KeyValuePairs<String, Weather.Condition> = [
        "thunder": .thunderstorm, "sleet": .sleet, "snow": .snow, "rain": .rain, "fog": .fog,
        "partlycloudy": .partlyCloudy, "cloudy": .cloudy, "fair": .clear, "clearsky": .clear,
    ]

    static func condition(symbol: String) -> Weather.Condition {
        words.first { symbol.includes($0.key) }?.value ?? .other
    }
}
