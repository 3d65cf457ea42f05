import Documents

extension FeedKind {
    package static let prices = FeedKind(rawValue: "prices", hasList: false)
}

package struct PricesOptions: KindOptions {
    package static let kind = FeedKind.prices

    /// The service's ids, in lower case.
    package var coins: [String]?
    /// In upper case.
    package var currency = "USD"

    package init() {}

    package var mistakes: [OptionMistake] {
        var mistakes: [OptionMistake] = []
        if wantedCoins.isEmpty {
            mistakes.append(OptionMistake(key: "coins", cause: "give `coins`, such as [\"bitcoin\", \"ethereum\"]"))
        }
        for coin in wantedCoins where !coin.allSatisfy({ $0.isLetter || $0.isNumber || "-_.".contains($0) }) {
            let cause = "\"\(coin.line(of: 40))\" is not a coin's id, such as \"bitcoin\" or \"usd-coin\""
            mistakes.append(OptionMistake(key: "coins", cause: cause))
        }
        if !(3...4).contains(currency.utf8.count) || !currency.isASCIILetters {
            let cause = "\"\(currency.line(of: 20))\" is not a currency's code, such as USD"
            mistakes.append(OptionMistake(key: "currency", cause: cause))
        }
        return mistakes
    }

    package var reporting: Reporting { Reporting(rules: Self.rules, wording: PricesWording()) }

    private static let rules = DefaultRules().minChange("prices", percent: 1)

    /// Each once.
    var wantedCoins: [String] {
        var seen: Set<String> = []
        return (coins ?? []).filter { seen.insert($0).inserted }
    }
}

/// What a service says of one coin. A list of them makes the data of every prices provider.
struct CoinQuote {
    let id: String
    let symbol: String?
    /// With the service's digits.
    let price: JSON?

    /// The prices come in the order of the feed's `coins`, since the service's order moves with the market.
    static func reading(of quotes: [CoinQuote], for options: PricesOptions) throws(PollError) -> Reading {
        let quotesByID = Dictionary(quotes.map { ($0.id, $0) }) { first, _ in first }
        let wanted = options.wantedCoins.compactMap { quotesByID[$0] }
        let sharers = Dictionary(grouping: wanted, by: \.code)

        var prices: [(name: String, value: JSON)] = []
        var missing: [String] = []
        for id in options.wantedCoins {
            guard let quote = quotesByID[id], let price = quote.price, let number = price.number, number > 0 else {
                missing.append(id.quoted)
                continue
            }
            // Anyone can give a coin any symbol.
            let name = sharers[quote.code]?.count == 1 ? quote.code : id.uppercased()
            prices.append((name, price))
        }
        let warning = "the service has no price for \(missing.joined(separator: ", ").line(of: 200))"
        let advice = ": a coin goes by its id, such as \"bitcoin\", not by its symbol"
        let hasUnknownCoin = wanted.count < options.wantedCoins.count
        let message = warning + (hasUnknownCoin ? advice : "")
        guard !prices.isEmpty else { throw PollError(.shape, message) }
        return Reading(
            data: JSON(object: ["currency": JSON(options.currency), "prices": JSON(members: prices)]),
            warnings: missing.isEmpty ? [] : [message])
    }

    private var code: String { (symbol ?? id).uppercased() }
}
