import Documents

struct OpenWeather: Provider {
    let name = "openweather"
    let apiKey = APIKeyUse.required
    var defaultURL: String? { "https://api.openweathermap.org/data/2.5/weather" }
    var defaultInterval: Duration { .seconds(10 * 60) }
    var credit: String? { "Weather data provided by OpenWeather" }

    func endpoint(for input: EndpointInput<WeatherOptions>) -> Endpoint {
        var query = input.coordinates?.query("lat", "lon") ?? []
        query.append(("units", input.options.units.rawValue))
        if let language = input.options.language { query.append(("lang", language)) }
        var endpoint = Endpoint(url: address(for: input), query: query, key: .query("appid"))
        if input.options.forecast { endpoint.secondURL = input.options.forecastURL ?? "forecast" }
        return endpoint
    }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        guard let code = body?["cod"]?.text, code != "200" else { return nil }
        return body?["message"]?.text ?? "OpenWeather reports error \(code)"
    }

    func shape(_ body: JSON, of reply: Reply, options: WeatherOptions) throws(PollError) -> Reading {
        let main = body["main"]
        let wind = body["wind"]
        let units = options.units
        let temperature = main?["temp"]?.numeric
        let isKelvin = Self.isKelvin(temperature)
        let degrees = isKelvin ? .kelvin : TemperatureUnit(units)
        let speed = isKelvin ? .metresPerSecond : SpeedUnit(units)

        let sky = Self.sky(in: body)
        let daylight: [Character: Bool] = ["d": true, "n": false]
        var reading = try Weather(
            temperature: degrees.convert(temperature, to: units),
            feelsLike: degrees.convert(main?["feels_like"]?.numeric, to: units),
            humidity: main?["humidity"]?.numeric,
            pressure: main?["sea_level"]?.numeric ?? main?["pressure"]?.numeric,
            windSpeed: speed.convert(wind?["speed"]?.numeric, to: units),
            windDirection: wind?["deg"]?.numeric,
            condition: sky.flatMap(Self.condition),
            description: sky?["description"]?.text,
            isDay: sky?["icon"]?.text?.last.flatMap { daylight[$0] }
        ).reading()
        reading.addForecast(for: options) { () throws(PollError) in
            try forecast(in: reply.second, after: body["dt"]?.unixTime ?? reply.receivedAt, units: units)
        }
        return reading
    }

    /// A reply names no units, and is in kelvin and m/s if `units` was lost on the way. No air is 170 °C or °F.
    static func isKelvin(_ temperature: Number?) -> Bool { (temperature ?? 0) > 170 }

    /// The first of the conditions, unless one is thunder.
    static func sky(in weather: JSON) -> JSON? {
        let skies = weather["weather"]?.elements ?? []
        return skies.first { condition(of: $0) == .thunderstorm } ?? skies.first
    }

    static func condition(of sky: JSON) -> Weather.Condition? {
        guard let id = sky["id"]?.numeric?.int else { return nil }
        return switch id {
        case 200..<300: .thunderstorm
        case 300..<400: .drizzle
        case 511, 611...616: .sleet
        case 500..<600: .rain
        case 600..<700: .snow
        case 701, 741: .fog
        case 800: .clear
        case 801, 802: .partlyCloudy
        case 803, 804: .cloudy
        default: .other
        }
    }
}
