import Documents

struct OpenMeteo: Provider {
    let name = "open-meteo"
    let unusedKeys: Set = ["forecast_url"]
    let apiKey = APIKeyUse.optional
    var defaultURL: String? { "https://api.open-meteo.com/v1/forecast" }
    var defaultInterval: Duration { .seconds(15 * 60) }
    /// It runs one request at a time for an address, queues a few, and refuses the rest.
    var connections: Int? { 1 }
    var credit: String? { "Weather data by Open-Meteo.com (CC BY 4.0)" }

    private static let customerURL = "https://customer-api.open-meteo.com/v1/forecast"
    private static let variables = [
        "temperature_2m", "apparent_temperature", "relative_humidity_2m", "pressure_msl", "wind_speed_10m",
        "wind_direction_10m", "weather_code", "is_day",
    ]

    func endpoint(for input: EndpointInput<WeatherOptions>) -> Endpoint {
        let isMetric = input.options.units == .metric
        var query = input.coordinates?.query("latitude", "longitude") ?? []
        query.append(("current", Self.variables.joined(separator: ",")))
        query.append(("temperature_unit", isMetric ? "celsius" : "fahrenheit"))
        query.append(("wind_speed_unit", isMetric ? "ms" : "mph"))
        query.append(("timeformat", "unixtime"))
        if input.options.forecast { query += Self.forecastQuery(in: input.options.units) }
        let isCustomer = input.customURL == nil && input.hasKey
        let url = isCustomer ? Self.customerURL : address(for: input)
        return Endpoint(url: url, query: query, key: .query("apikey"))
    }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        if let body {
            guard body["error"]?.bool == true else { return nil }
            return body["reason"]?.text ?? "Open-Meteo reports an error"
        }
        // Replies are streamed, so a late failure is plain text after a 200 and perhaps some JSON.
        let tail = Array(reply.body.suffix(1000))
        let marker = "Unexpected error while streaming data".utf8
        let start = tail.indices.first { tail[$0...].starts(with: marker) }
        return start.map { String(decoding: tail[$0...], as: UTF8.self).trimmed }
    }

    func shape(_ body: JSON, of reply: Reply, options: WeatherOptions) throws(PollError) -> Reading {
        func measured<Unit: WeatherUnit>(_ variable: String, in _: Unit.Type) throws(PollError) -> Number? {
            let unit = try Unit.stated(by: body["current_units"]?[variable], else: Unit(options.units))
            return unit.convert(value(variable), to: options.units)
        }
        func value(_ variable: String) -> Number? { body["current"]?[variable]?.numeric }

        var reading = try Weather(
            temperature: measured("temperature_2m", in: TemperatureUnit.self),
            feelsLike: measured("apparent_temperature", in: TemperatureUnit.self),
            humidity: value("relative_humidity_2m"),
            pressure: value("pressure_msl"),
            windSpeed: measured("wind_speed_10m", in: SpeedUnit.self),
            windDirection: value("wind_direction_10m"),
            condition: value("weather_code")?.int.map(Self.condition),
            isDay: value("is_day").map { $0 != 0 }
        ).reading()
        reading.addForecast(for: options) { () throws(PollError) in
            try Self.forecast(in: body, receivedAt: reply.receivedAt, units: options.units)
        }
        return reading
    }

    static func condition(wmoCode: Int) -> Weather.Condition {
        switch wmoCode {
        case 0, 1: .clear
        case 2: .partlyCloudy
        case 3: .cloudy
        case 45, 48: .fog
        case 51, 53, 55: .drizzle
        case 56, 57, 66, 67: .sleet
        case 61, 63, 65, 80...82: .rain
        case 71, 73, 75, 77, 85, 86: .snow
        case 95...99: .thunderstorm
        default: .other
        }
    }
}
