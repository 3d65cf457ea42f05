import Documents
import Timekeeping

extension OpenWeather {
    /// Reads the reply to the second request. `now` is the time of the present weather.
    func forecast(in second: Reply.Second?, after now: Timestamp, units: Units) throws(PollError) -> Forecast {
        switch second {
        case nil:
            throw PollError(.shape, "OpenWeather sends it in a second reply")
        case .failure(let error):
            throw error
        case .reply(let reply):
            let body: JSON = try reply.decoded { errorMessage(in: $0, of: reply) }.document
            let entries = body["list"]?.elements?.prefix(Forecast.mostSteps) ?? []
            let steps = entries.compactMap { Self.step($0, units: units) }
            return Forecast(steps: steps, now: now, utcOffset: body["city"]?["timezone"]?.int)
        }
    }

    private static func step(_ entry: JSON, units: Units) -> Forecast.Step? {
        guard let time = entry["dt"]?.unixTime else { return nil }
        let temperature = entry["main"]?["temp"]?.numeric
        let degrees = isKelvin(temperature) ? .kelvin : TemperatureUnit(units)
        // These are in millimetres whatever the units, and absent when it is dry.
        let amounts = ["rain", "snow"].compactMap { entry[$0]?["3h"]?.numeric }
        return Forecast.Step(
            time: time,
            temperature: degrees.convert(temperature, to: units),
            rain: RainUnit.millimetres.convert(amounts.reduce(0, +), to: units),
            rainChance: entry["pop"]?.numeric.map { $0 * 100 },
            condition: sky(in: entry).flatMap(condition))
    }
}
