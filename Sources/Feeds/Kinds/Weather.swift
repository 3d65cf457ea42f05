import Documents

extension FeedKind {
    package static let weather = FeedKind(rawValue: "weather", hasList: false)
}

package struct WeatherOptions: KindOptions {
    package static let kind = FeedKind.weather

    package var latitude: Number?
    package var longitude: Number?
    package var place: String?
    package var units = Units.metric
    package var language: String?

    package init() {}

    var coordinates: Coordinates? {
        guard let latitude, let longitude else { return nil }
        return Coordinates(latitude: latitude, longitude: longitude)
    }

    package var placeQuery: PlaceQuery? { place.map { PlaceQuery(name: $0, language: language) } }

    package var mistakes: [OptionMistake] {
        guard let coordinates else {
            if place?.nonBlank != nil { return [] }
            return [OptionMistake(key: "place", cause: "give `place`, or `latitude` and `longitude`")]
        }
        var mistakes: [OptionMistake] = []
        if place != nil {
            mistakes.append(OptionMistake(key: "place", cause: "give `place` or `latitude` and `longitude`, not both"))
        }
        if coordinates.latitude.magnitude > 90 {
            mistakes.append(OptionMistake(key: "latitude", cause: "a latitude is from -90 to 90"))
        }
        if coordinates.longitude.magnitude > 180 {
            mistakes.append(OptionMistake(key: "longitude", cause: "a longitude is from -180 to 180"))
        }
        return mistakes
    }

    package var reporting: Reporting { Reporting(rules: Self.rules, wording: WeatherWording(units: units)) }

    private static let rules = DefaultRules()
        .minChange("temperature", "0.5")
        .minChange("humidity", "10")
        .minChange("pressure", "3")
        .minChange("wind_speed", "3")
        .quiet("$['feels_like','wind_direction','description','is_day']")
}

extension EndpointInput<WeatherOptions> {
    var coordinates: Coordinates? { foundCoordinates ?? options.coordinates }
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
