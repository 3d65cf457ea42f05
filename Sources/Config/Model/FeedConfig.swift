import Documents
import Feeds
import HTTP
import Timekeeping

/// One feed of the config. There may be 100,000, so feeds with the same recipe or details share them.
package final class FeedConfig: Sendable {
    package let name: String
    package let schedule: Schedule
    package let url: Secret?
    let details: SharedDetails
    private let sharedRecipe: SharedRecipe

    /// Changes when the feed fetches or selects something else, so that its stored data no longer compares.
    package let identity: Digest

    init(name: String, recipe: SharedRecipe, schedule: Schedule, url: Secret?, details: SharedDetails) {
        self.name = name
        sharedRecipe = recipe
        self.schedule = schedule
        self.url = url
        self.details = details
        identity = FeedDigests.identity(recipe: recipe.value, url: url, details: details.value)
    }

    /// Changes with `lists`, `rules`, `confirm` and `require`.
    package var rulesDigest: Digest { sharedRecipe.rulesDigest }

    /// Changes with any setting or secret, which tells a reload whether the feed is the same. Never store it.
    package var fingerprint: Digest {
        Digest(of: entries(showing: .secrets).lines + sharedRecipe.fingerprint.description)
    }

    package var recipe: Recipe { sharedRecipe.value }
    package var geocodingURL: String? { details.value.geocodingURL }
    package var apiKey: Secret? { details.value.apiKey }
    package var query: [(name: String, value: Secret)] { details.value.query.map { ($0.name, $0.value) } }
    package var headers: [(name: String, value: Secret)] { details.value.headers.map { ($0.name, $0.value) } }
    package var method: String { details.value.method }
    package var body: Secret? { details.value.body }
    package var auth: Auth? { details.value.auth }
    package var tls: TLSFiles? { details.value.tls }
    package var proxy: Secret? { details.value.proxy }
    package var unixSocket: String? { details.value.unixSocket }
    package var timeout: Duration { details.value.timeout }
    package var maxBody: Int { details.value.maxBody }
    package var obeysCache: Bool { details.value.obeysCache }
    package var budget: String? { details.value.budget }
    package var failAfter: Int { details.value.failAfter }
    package var staleAfter: Duration? { details.value.staleAfter }
    package var maxUnchanged: Duration? { details.value.maxUnchanged }
    package var pages: Pages? { details.value.pages }
    package var keepsHistory: Bool { details.value.keepsHistory }
}

struct FeedDetails: Equatable, Sendable {
    var geocodingURL: String?
    var apiKey: Secret?
    var query: [NamedSecret] = []
    var headers: [NamedSecret] = []
    var method = "GET"
    var body: Secret?
    var auth: Auth?
    var tls: TLSFiles?
    var proxy: Secret?
    var unixSocket: String?
    var timeout = Duration.seconds(30)
    var maxBody = 32 << 20
    var obeysCache = true
    var budget: String?
    var failAfter = 3
    var staleAfter: Duration?
    var maxUnchanged: Duration?
    var pages: Pages?
    var keepsHistory = true
}

final class SharedDetails: Sendable {
    let value: FeedDetails

    init(_ value: FeedDetails) {
        self.value = value
    }
}

final class SharedRecipe: Sendable {
    let value: Recipe
    let rulesDigest: Digest
    let fingerprint: Digest

    init(_ value: Recipe) {
        self.value = value
        rulesDigest = FeedDigests.rules(value.options)
        fingerprint = Digest(of: value.entries.lines + value.options.retention.brief)
    }
}
