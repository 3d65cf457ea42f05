import Testing

@Suite struct PricesKeyTests {
    @Test(arguments: [
        ("", "give `coins`"),
        ("coins = 'bitcoin, ethereum'", "is not a coin's id"),
        ("coins = ['Bitcoin Cash']", "is not a coin's id"),
        ("coins = ['bitcoin']\ncurrency = 'dollar'", "is not a currency's code"),
        ("coins = ['bitcoin']\nbase = 'USD'", "has no effect with provider \"coingecko\""),
        ("coins = \((0...250).map { "coin-\($0)" })", "250 coins at most"),
    ])
    func mistake(keys: String, cause: String) {
        expectOneMistake("[feeds.it]\nprovider = 'coingecko'\n\(keys)", saying: cause)
    }
}
