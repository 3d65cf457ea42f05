import Documents

/// The options of a kind whose feeds are about one spot on Earth, given by its name or its coordinates.
package protocol LocatedOptions: KindOptions {
    var latitude: Number? { get set }
    var longitude: Number? { get set }
    var place: String? { get set }
    var language: String? { get set }
}

extension LocatedOptions {
    var coordinates: Coordinates? {
        guard let latitude, let longitude else { return nil }
        return Coordinates(latitude: latitude, longitude: longitude)
    }

    package var placeQuery: PlaceQuery? { place.map { PlaceQuery(name: $0, language: language) } }

    var locationMistakes: [OptionMistake] {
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
}

extension EndpointInput where Options: LocatedOptions {
    var coordinates: Coordinates? { foundCoordinates ?? options.coordinates }
}
