import Documents
import Timekeeping

/// A service: where to ask, and how to turn its reply into the data of its kind.
package protocol Provider: Sendable {
    /// What the reply's body is decoded to.
    associatedtype Body: ReplyBody
    /// The options of its kind.
    associatedtype Options: KindOptions

    var name: String { get }
    /// The config keys of its kind that it cannot act on.
    var unusedKeys: Set<String> { get }
    var apiKey: APIKeyUse { get }
    /// Nil if the feed must give a `url`.
    var defaultURL: String? { get }
    var defaultInterval: Duration { get }
    /// The credit that the service's terms ask for.
    var credit: String? { get }
    /// Whether the same body gives other data later, so that it must be read again after a 304.
    var dependsOnClock: Bool { get }
    /// Whether the service's terms forbid asking before a reply expires.
    var obeysCacheStrictly: Bool { get }
    /// How many requests at a time the service takes, if that is fewer than servers usually do.
    var connections: Int? { get }
    /// Whether the service's terms ask for a way to reach whoever runs the daemon.
    var needsContact: Bool { get }
    /// Whether its format cannot show that a lone value is a list, so that each path in `lists` makes one.
    var listsShapeData: Bool { get }
    /// The last edition in which it came to make other data of the same reply.
    var edition: Edition { get }

    /// What is wrong with the options for this service, beyond what is wrong for any of its kind.
    func mistakes(in options: Options) -> [OptionMistake]
    func defaultRules(for options: Options) -> DefaultRules
    func endpoint(for input: EndpointInput<Options>) -> Endpoint
    /// The message in the service's own error body. `body` is nil if the reply could not be decoded.
    func errorMessage(in body: Body?, of reply: Reply) -> String?
    func shape(_ body: Body, of reply: Reply, options: Options) throws(PollError) -> Reading
}

/// Whether a service takes an `api_key`.
package enum APIKeyUse: Sendable {
    case unused
    case optional
    case required
}

extension Provider {
    package var kind: FeedKind { Options.kind }
    package var defaultOptions: any KindOptions { Options() }

    package var unusedKeys: Set<String> { [] }
    package var apiKey: APIKeyUse { .unused }
    package var credit: String? { nil }
    package var dependsOnClock: Bool { false }
    package var obeysCacheStrictly: Bool { false }
    package var connections: Int? { nil }
    package var needsContact: Bool { false }
    package var listsShapeData: Bool { false }
    package var edition: Edition { .first }

    package func mistakes(in options: Options) -> [OptionMistake] { [] }

    package func defaultRules(for options: Options) -> DefaultRules { options.reporting.rules }

    package func endpoint(for input: EndpointInput<Options>) -> Endpoint {
        Endpoint(url: address(for: input))
    }

    package func errorMessage(in body: Body?, of reply: Reply) -> String? { nil }

    /// The feed's own URL, or else the provider's.
    func address(for input: EndpointInput<Options>) -> String {
        input.customURL ?? defaultURL ?? ""
    }
}

package enum Providers {
    package static let all: [any Provider] = [
        OpenMeteo(),
        OpenWeather(),
        METNorway(),
        NWS(),
        MeteoAlarm(),
        ECB(),
        Frankfurter(),
        Fixer(),
        CoinGecko(),
        AppleMusic(),
        Deezer(),
        ListenBrainz(),
        RSS(),
        AnyDocument<JSON>(name: "json"),
        AnyDocument<XMLElement>(name: "xml", listsShapeData: true),
        AnyDocument<CSVTable>(name: "csv"),
        AnyDocument<TextLines>(name: "text"),
        WebPage(),
        ProductPage(),
        DerivedFeed(),
    ]

    package static func named(_ name: String) -> (any Provider)? {
        all.first { $0.name == name }
    }
}
