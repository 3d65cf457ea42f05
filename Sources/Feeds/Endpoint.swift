/// Where to send a request, and what the service needs added to it.
package struct Endpoint: Sendable {
    package var url: String
    package var query: [(String, String)] = []
    /// Where the feed's `api_key` goes, if it has one.
    package var key: KeyPlacement?
    /// The media type to ask for, unless the feed's `headers` name one.
    package var accept: String?
    /// Where to ask, with the same query, for a part of the data that the feed can do without. It may be relative.
    package var secondURL: String?
}

package enum KeyPlacement: Equatable, Sendable {
    case query(String)
    case header(String)
}

/// What a provider builds its endpoint from.
package struct EndpointInput<Options: KindOptions> {
    var options: Options
    /// The user's replacement for the provider's address.
    var customURL: String?
    /// Those that were found for the options' `placeQuery`.
    var foundCoordinates: Coordinates?
    var hasKey: Bool
}
