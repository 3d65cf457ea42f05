import Documents

package struct Coordinates: Hashable, Sendable {
    package var latitude: Number
    package var longitude: Number

    package init(latitude: Number, longitude: Number) {
        self.latitude = latitude
        self.longitude = longitude
    }
}

package enum Units: String, CaseIterable, Sendable {
    case metric
    case imperial
}

/// The keys of a feed that say what to ask its provider for, what to keep and what to report.
package struct FeedOptions: Sendable {
    package var coordinates: Coordinates?
    package var place: String?
    package var units = Units.metric
    package var language: String?

    package var base: String?
    package var symbols: [String]?

    package var country: String?
    package var chart: String?
    package var limit: Int?
    package var artists: [String]?

    package var select: JSONPath?
    package var fields: [(name: String, path: JSONPath)]?
    package var require: [JSONPath] = []
    package var ignore: [JSONPath] = []

    package var lists: [ListRule] = []
    package var rules: [Rule] = []
    package var confirm = 1
    /// Whether the server sends only what is new, so that every item is an addition.
    package var delta = false
    /// How long a window remembers an item that left it.
    package var retention = Duration.seconds(90 * 86_400)

    package init() {}
}

/// What the providers assume for a key that is left out. Stored digests omit these values, so they cannot change.
package enum ProviderDefaults {
    package static let base = "EUR"
    package static let country = "us"
    package static let chart = "songs"
    package static let limit = 100
}
