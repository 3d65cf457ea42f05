import Documents
import Timekeeping

extension METNorway {
    static func forecast(in body: JSON, after now: Timestamp, units: Units) throws(PollError) -> Forecast {
        let labels = body["properties"]?["meta"]?["units"]
        let degrees = try TemperatureUnit.stated(by: labels?["air_temperature"], else: .celsius)
        let depth = try RainUnit.stated(by: labels?["precipitation_amount"], else: .millimetres)
        let entries = body["properties"]?["timeseries"]?.elements?.prefix(Forecast.mostSteps) ?? []

        let steps = entries.compactMap { entry -> Forecast.Step? in
            guard let time = entry["time"]?.time, let data = entry["data"] else { return nil }
            // Steps are an hour apart, and later six. The periods overlap, so only the shortest may be added up.
            let period = data["next_1_hours"] ?? data["next_6_hours"]
            return Forecast.Step(
                time: time,
                temperature: degrees.convert(data["instant"]?["details"]?["air_temperature"]?.numeric, to: units),
                rain: depth.convert(period?["details"]?["precipitation_amount"]?.numeric, to: units),
                rainChance: period?["details"]?["probability_of_precipitation"]?.numeric,
                condition: period?["summary"]?["symbol_code"]?.text.map(condition))
        }
        return Forecast(
            steps: steps, now: now, utcOffset: nil, longitude: body["geometry"]?["coordinates"]?[0]?.numeric)
    }
}
