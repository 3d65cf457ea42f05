import Documents

extension FeedKind {
    package static let weather = FeedKind(rawValue: "weather", hasList: false)
}

package struct WeatherOptions: LocatedOptions {
    package static let kind = FeedKind.weather

    package var latitude: Number?
    package var longitude: Number?
    package var place: String?
    package var units = Units.metric
    package var language: String?
    package var forecast = false
    /// Replaces the address of a provider's second request.
    package var forecastURL: String?

    package init() {}

    package var mistakes: [OptionMistake] { locationMistakes }

    package var reporting: Reporting { Reporting(rules: Self.rules, wording: WeatherWording(units: units)) }

    private static let rules = DefaultRules()
        .minChange("temperature", "0.5")
        .minChange("humidity", "10")
        .minChange("pressure", "3")
        .minChange("wind_speed", "3")
        .quiet("$['feels_like','wind_direction','description','is_day']")
        // Also for a feed that wants none, so that turning it off is no change.
        .quiet("forecast")
}

/// The data of every weather provider.
struct Weather {
    enum Condition: String {
        case clear
        case partlyCloudy = "partly-cloudy"
        case cloudy
        case fog
        case drizzle
        case rain
        case sleet
        case snow
        case thunderstorm
        case other
    }

    var temperature: Number?
    var feelsLike: Number?
    var humidity: Number?
    var pressure: Number?
    var windSpeed: Number?
    var windDirection: Number?
    var condition: Condition?
    var description: String?
    var isDay: Bool?

    func reading() throws(PollError) -> Reading {
        let data = JSON(object: [
            "temperature": try temperature?.computed(as: "the temperature"),
            "feels_like": try feelsLike?.computed(as: "the felt temperature"),
            "humidity": humidity.map { JSON($0) },
            "pressure": pressure.map { JSON($0) },
            "wind_speed": try windSpeed?.computed(as: "the wind speed"),
            "wind_direction": windDirection.map { JSON($0) },
            "condition": condition.map { JSON($0.rawValue) },
            "description": description.map { JSON($0) },
            "is_day": isDay.map { JSON($0) },
        ])
        guard data.members?.isEmpty == false else { throw PollError(.shape, "the reply holds no current weather") }
        return Reading(data: data)
    }
}
