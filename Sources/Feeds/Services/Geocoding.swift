import Documents

package struct Coordinates: Hashable, Sendable {
    package var latitude: Number
    package var longitude: Number

    package init(latitude: Number, longitude: Number) {
        self.latitude = latitude
        self.longitude = longitude
    }

    func rounded(places: Int) -> Coordinates {
        Coordinates(latitude: latitude.rounded(places: places), longitude: longitude.rounded(places: places))
    }

    func query(_ latitudeName: String, _ longitudeName: String) -> [(String, String)] {
        [(latitudeName, latitude.description), (longitudeName, longitude.description)]
    }
}

/// A place to look up by its name.
package struct PlaceQuery: Sendable {
    package let name: String
    /// The language that the name is in.
    package let language: String?
}

/// Finds the coordinates of a `place` with Open-Meteo's geocoder.
package enum Geocoding {
    package static func endpoint(place: String, url: String?, language: String? = nil) -> Endpoint {
        var query = [("name", place.trimmed), ("count", "1")]
        if let language { query.append(("language", language.lowercased())) }
        return Endpoint(url: url ?? "https://geocoding-api.open-meteo.com/v1/search", query: query)
    }

    /// The coordinates of the best match.
    package static func read(_ reply: Reply, place: String) throws(PollError) -> Coordinates {
        let body: JSON = try reply.decoded { OpenMeteo().errorMessage(in: $0, of: reply) }.document
        guard let match = body["results"]?[0] else {
            throw PollError(.shape, "no place is called \"\(place.printable)\"; give `latitude` and `longitude`")
        }
        guard let latitude = match["latitude"]?.numeric, latitude.magnitude <= 90,
            let longitude = match["longitude"]?.numeric, longitude.magnitude <= 180
        else { throw PollError(.shape, "the geocoder gave no coordinates for \"\(place.printable)\"") }
        return Coordinates(latitude: latitude, longitude: longitude)
    }
}
