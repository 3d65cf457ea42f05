/// Where to send a request, and what the service needs added to it.
package struct Endpoint: Sendable {
    package var url: String
    package var query: [(String, String)] = []
    /// Where the feed's `api_key` goes, if it has one.
    package var key: KeyPlacement?
}

package enum KeyPlacement: Equatable, Sendable {
    case query(String)
    case header(String)
}

/// What a provider builds its endpoint from.
package struct Inquiry {
    var options: FeedOptions
    /// The user's replacement for the provider's address.
    var url: String?
    var coordinates: Coordinates?
    var hasKey: Bool
}
