import Documents

/// Asked for `coins/markets`, since the shorter `simple/price` does not give a coin's symbol.
struct CoinGecko: Provider {
    let name = "coingecko"
    let apiKey = APIKeyUse.optional
    var defaultURL: String? { "https://api.coingecko.com/api/v3/coins/markets" }
    var defaultInterval: Duration { .seconds(5 * 60) }
    var credit: String? { "Price data by CoinGecko" }

    private static let pageSize = 250

    func mistakes(in options: PricesOptions) -> [OptionMistake] {
        guard options.wantedCoins.count > Self.pageSize else { return [] }
        return [OptionMistake(key: "coins", cause: "CoinGecko gives \(Self.pageSize) coins at most: use two feeds")]
    }

    func endpoint(for input: EndpointInput<PricesOptions>) -> Endpoint {
        let url = address(for: input)
        let query = [
            ("ids", input.options.wantedCoins.joined(separator: ",")),
            ("vs_currency", input.options.currency.lowercased()),
            ("per_page", String(Self.pageSize)),
        ]
        let isPaid = url.lowercased().hasPrefix("https://pro-api.coingecko.com/")
        return Endpoint(url: url, query: query, key: .query(isPaid ? "x_cg_pro_api_key" : "x_cg_demo_api_key"))
    }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        body?["error"]?.text ?? body?["status"]?["error_message"]?.text
    }

    func shape(_ body: JSON, of reply: Reply, options: PricesOptions) throws(PollError) -> Reading {
        guard body.kind == .array else { throw PollError(.shape, "the reply holds no list of coins") }
        let quotes = body.eachElement.compactMap { coin in
            coin["id"]?.text.map { CoinQuote(id: $0, symbol: coin["symbol"]?.text, price: coin["current_price"]) }
        }
        return try CoinQuote.reading(of: quotes, for: options)
    }
}
