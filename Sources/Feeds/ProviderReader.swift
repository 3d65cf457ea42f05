import Documents
import Timekeeping

/// Reads the replies of one service as the daemon does, into the data of that service's kind. It does no I/O.
public struct ProviderReader: Sendable {
    /// What a reply held.
    public struct Contents: Sendable {
        /// In the shape that all providers of the kind share.
        public let data: JSON
        /// What was mended or left out.
        public let warnings: [String]
    }

    /// Why there is no such reader.
    public struct Mistake: Error, CustomStringConvertible {
        public let description: String
    }

    private let recipe: Recipe

    /// A reader for the provider of that name, with the options that a feed has by default.
    ///
    /// - Parameters:
    ///   - provider: As in a config, such as `ecb` or `rss`.
    ///   - coins: For prices, the ids of the coins to read.
    ///   - currency: For prices, the currency that the request asked for.
    ///   - lists: How the items of lists are matched, beyond the provider's own rules.
    ///   - rules: Which changes are worth reporting, beyond the provider's own rules.
    public init(
        _ provider: String, coins: [String] = [], currency: String = "USD", lists: [ListRule] = [], rules: [Rule] = []
    ) throws(Mistake) {
        guard let found = Providers.named(provider) else {
            let names = Providers.all.map(\.name).joined(separator: ", ")
            throw Mistake(description: "there is no provider \(provider.quoted); there are \(names)")
        }
        var options = FeedOptions()
        options.lists = lists
        options.rules = rules
        if found.kind == .prices {
            var prices = PricesOptions()
            prices.coins = coins.map { $0.lowercased() }
            prices.currency = currency.uppercased()
            if let mistake = prices.mistakes.first { throw Mistake(description: mistake.cause) }
            options.ofKind = prices
        }
        recipe = Recipe(provider: found, options: options)
    }

    /// A comparison with the provider's rules, such as that the date of exchange rates is no change.
    public var comparison: Comparison { recipe.comparison }

    /// The data in a reply's body. `charset` is that of its `Content-Type`.
    ///
    /// - Throws: The service's own error if the body holds one, and else what is wrong with the status or the body.
    public func read(
        _ body: some Sequence<UInt8>, status: Int = 200, charset: String? = nil, receivedAt time: Timestamp = .now
    ) throws(PollError) -> Contents {
        let reading = try recipe.read(Reply(status: status, body: Array(body), charset: charset, receivedAt: time))
        return Contents(data: reading.data, warnings: reading.warnings)
    }
}
