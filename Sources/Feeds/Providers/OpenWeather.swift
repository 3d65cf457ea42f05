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
        return Endpoint(url: address(for: input), query: query, key: .query("appid"))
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
        // A reply names no units, and is in kelvin and m/s if `units` was lost on the way. No air is 170 °C or °F.
        let isKelvin = (temperature ?? 0) > 170
        let degrees = isKelvin ? .kelvin : TemperatureUnit(units)
        let speed = isKelvin ? .metresPerSecond : SpeedUnit(units)

        let skies = body["weather"]?.elements ?? []
        let sky = skies.first { Self.condition(of: $0) == .thunderstorm } ?? skies.first
        let daylight: [Character: Bool] = ["d": true, "n": false]
        return try Weather(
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
    }

    private static func condition(of sky: JSON) -> Weather.Condition? {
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
