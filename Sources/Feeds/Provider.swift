import Documents
import Timekeeping

package enum FeedKind: String, Sendable {
    case weather
    case rates
    case music
    case syndication
    case any
}

/// What is wrong with one of a feed's keys.
package typealias Objection = (key: String, cause: String)

/// A service: where to ask, and how to turn its reply into the data of its kind.
package protocol Provider: Sendable {
    /// What the reply's body is decoded to.
    associatedtype Body: ReplyBody

    var name: String { get }
    var kind: FeedKind { get }
    /// The provider keys that it acts on.
    var keys: Set<String> { get }
    var needsKey: Bool { get }
    /// Nil if the feed must give a `url`.
    var defaultURL: String? { get }
    var defaultInterval: Duration { get }
    /// The credit that the service's terms ask for.
    var credit: String? { get }
    /// Whether the same body gives other data later, so that it must be read again after a 304.
    var dependsOnClock: Bool { get }
    /// Whether the service's terms forbid asking before a reply expires.
    var obeysCacheStrictly: Bool { get }

    func objections(to options: FeedOptions) -> [Objection]
    func defaultRules(for options: FeedOptions) -> DefaultRules
    func endpoint(for inquiry: Inquiry) -> Endpoint
    /// The message in the service's own error body. `body` is nil if the reply could not be decoded.
    func complaint(in body: Body?, of reply: Reply) -> String?
    func shape(_ body: Body, of reply: Reply, options: FeedOptions) throws(PollError) -> Reading
}

extension Provider {
    package var needsKey: Bool { false }
    package var credit: String? { nil }
    package var dependsOnClock: Bool { false }
    package var obeysCacheStrictly: Bool { false }

    package func objections(to options: FeedOptions) -> [Objection] {
        switch kind {
        case .weather: Weather.objections(to: options)
        case .rates: Rates.objections(to: options)
        case .music: Music.objections(to: options)
        case .syndication, .any: []
        }
    }

    package func defaultRules(for options: FeedOptions) -> DefaultRules {
        switch kind {
        case .weather: Weather.rules
        case .rates: Rates.rules
        case .music: options.artists == nil ? Music.chartRules : Music.extractRules
        case .syndication: Syndication.rules
        case .any: DefaultRules()
        }
    }

    package func endpoint(for inquiry: Inquiry) -> Endpoint {
        Endpoint(url: address(for: inquiry))
    }

    package func complaint(in body: Body?, of reply: Reply) -> String? { nil }

    func address(for inquiry: Inquiry) -> String {
        inquiry.url ?? defaultURL ?? ""
    }

    /// Decodes a reply of any status, checks `require`, and gives the body the shape of the provider's kind.
    func read(_ reply: Reply, options: FeedOptions) throws(PollError) -> Reading {
        let body: Body = try reply.decoded { complaint(in: $0, of: reply) }
        if !options.require.isEmpty {
            let document = body.asJSON
            for path in options.require where try failingPoll(path.values(in: document)).isEmpty {
                throw PollError(.shape, "the required path \(path) matches nothing in the reply")
            }
        }
        var reading = try shape(body, of: reply, options: options)
        reading.body = body
        return reading
    }
}

package enum Providers {
    package static let all: [any Provider] = [
        OpenMeteo(),
        OpenWeather(),
        METNorway(),
        ECB(),
        Frankfurter(),
        Fixer(),
        AppleMusic(),
        Deezer(),
        ListenBrainz(),
        RSS(),
        AnyDocument<JSON>(name: "json"),
        AnyDocument<XMLElement>(name: "xml"),
    ]

    package static func named(_ name: String) -> (any Provider)? {
        all.first { $0.name == name }
    }
}
