import Documents
import Timekeeping

extension OpenMeteo {
    /// Each variable past the tenth costs a tenth of a call. So the days are worked out from the hours, as the service
    /// itself does, and not asked for.
    static func forecastQuery(in units: Units) -> [(String, String)] {
        [
            ("hourly", "temperature_2m,precipitation,precipitation_probability,weather_code"),
            ("precipitation_unit", units == .metric ? "mm" : "inch"),
            ("forecast_days", "7"),
            ("timezone", "auto"),
        ]
    }

    static func forecast(in body: JSON, receivedAt: Timestamp, units: Units) throws(PollError) -> Forecast {
        let labels = body["hourly_units"]
        let degrees = try TemperatureUnit.stated(by: labels?["temperature_2m"], else: TemperatureUnit(units))
        let depth = try RainUnit.stated(by: labels?["precipitation"], else: RainUnit(units))
        let offset = body["utc_offset_seconds"]?.int

        /// A time is in seconds since 1970, or else the place's own with no offset written.
        func moment(_ time: JSON?) -> Timestamp? {
            time?.unixTime ?? time?.time.map { $0 - .seconds(Int32(clamping: offset ?? 0)) }
        }
        func column(_ variable: String) -> [JSON] {
            body["hourly"]?[variable].map { Array($0.eachElement.prefix(Forecast.mostSteps)) } ?? []
        }
        let temperatures = column("temperature_2m")
        let amounts = column("precipitation")
        let chances = column("precipitation_probability")
        let codes = column("weather_code")

        let steps = column("time").enumerated().compactMap { index, time -> Forecast.Step? in
            func value(in column: [JSON]) -> Number? { column.dropFirst(index).first?.numeric }
            guard let time = moment(time) else { return nil }
            return Forecast.Step(
                time: time,
                temperature: degrees.convert(value(in: temperatures), to: units),
                rain: depth.convert(value(in: amounts), to: units),
                rainChance: value(in: chances),
                condition: value(in: codes)?.int.map(condition))
        }
        return Forecast(steps: steps, now: moment(body["current"]?["time"]) ?? receivedAt, utcOffset: offset)
    }
}
