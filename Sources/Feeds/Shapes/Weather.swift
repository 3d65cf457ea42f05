import Documents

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

    static let keys: Set<String> = ["latitude", "longitude", "place", "geocoding_url", "units", "language"]

    static let rules = DefaultRules()
        .minChange("temperature", "0.5")
        .minChange("humidity", "10")
        .minChange("pressure", "3")
        .minChange("wind_speed", "3")
        .quiet("$['feels_like','wind_direction','description','is_day']")

    static func objections(to options: FeedOptions) -> [Objection] {
        guard let coordinates = options.coordinates else {
            return options.place?.nonBlank == nil ? [("place", "give `place`, or `latitude` and `longitude`")] : []
        }
        var objections: [Objection] = []
        if options.place != nil {
            objections.append(("place", "give `place` or `latitude` and `longitude`, not both"))
        }
        if coordinates.latitude.magnitude > 90 {
            objections.append(("latitude", "a latitude is from -90 to 90"))
        }
        if coordinates.longitude.magnitude > 180 {
            objections.append(("longitude", "a longitude is from -180 to 180"))
        }
        return objections
    }

    func reading() throws(PollError) -> Reading {
        let data = JSON(object: [
            "temperature": temperature.map { JSON($0) },
            "feels_like": feelsLike.map { JSON($0) },
            "humidity": humidity.map { JSON($0) },
            "pressure": pressure.map { JSON($0) },
            "wind_speed": windSpeed.map { JSON($0) },
            "wind_direction": windDirection.map { JSON($0) },
            "condition": condition.map { JSON($0.rawValue) },
            "description": description.map { JSON($0) },
            "is_day": isDay.map { JSON($0) },
        ])
        guard data.members?.isEmpty == false else { throw PollError(.shape, "the reply holds no current weather") }
        return Reading(data: data)
    }
}

extension Coordinates {
    func query(_ latitudeName: String, _ longitudeName: String) -> [(String, String)] {
        [(latitudeName, latitude.description), (longitudeName, longitude.description)]
    }
}
