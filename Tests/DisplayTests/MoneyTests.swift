import Display
import Documents
import Testing

@Suite struct MoneyTests {
    @Test(arguments: [
        ("12.50", "12.5"), ("12,50", "12.5"), ("-5", "-5"), ("−5,5", "-5.5"), (".5", "0.5"), ("0,125", "0.125"),
        ("1234,567", "1234.567"), ("1.234", "1.234"), ("1,234.56", "1234.56"), ("1.234,56", "1234.56"),
        ("1 234,567", "1234.567"), ("1\u{202F}234", "1234"), ("1’234.50", "1234.5"), ("1,234,567", "1234567"),
        ("1.234.567", "1234567"), ("12,34,567.5", "1234567.5"),
    ])
    func readsAmounts(text: String, expected: String) throws {
        #expect(try Number(amount: text).description == expected)
    }

    @Test(arguments: ["", "-", ",", "abc", "1e3", "1,2,3", "1.2.3", "12 5", "1,234.567,8", "$5", "--5", "１２"])
    func refusesWhatIsNoAmount(text: String) {
        #expect(throws: InputError("\"\(text)\" is not an amount: write one such as 12.50 or 12,50")) {
            try Number(amount: text)
        }
    }

    @Test func refusesAnAmbiguousComma() {
        let cause = "\"1,234\" is ambiguous, as a comma can mark thousands or decimals: write 1234 or 1.234"
        #expect(throws: InputError(cause)) { try Number(amount: "1,234") }
    }

    @Test(arguments: [
        ["10 EUR usd", "12.50"], ["10 USD EUR", "8.00"], ["1 USD JPY", "128"], ["1000000 JPY KWD", "2080.600"],
        ["0.02 EUR USD", "0.02"], ["0.06 EUR USD", "0.08"], ["-3 USD USD", "-3.00"],
        ["123456789012345678901 EUR USD", "154320986265432098626.25"],
    ])
    func convertsExactlyAndRoundsOnceHalfToEven(example: [String]) throws {
        let data = try JSON(parsing: #"{"base":"EUR","rates":{"USD":1.25,"JPY":160.05,"KWD":0.333}}"#)
        let words = example[0].split(separator: " ").map(String.init)
        let (amount, to) = (try Number(amount: words[0]), Currency(words[2]))
        let conversion = try #require(Rates(data)?.convert(amount, from: Currency(words[1]), to: to))
        #expect(to.text(of: conversion.result) == example[1])
    }

    @Test func pricesAndRatesJoinWithNoRoundingBetween() throws {
        let prices = try #require(Rates(["currency": "USD", "prices": ["PEB": 7, "BTC": 1]]))
        let rates = try #require(Rates(["base": "EUR", "rates": ["USD": 3, "BTC": 999]]))
        let joined = try #require(prices.joined(with: rates))
        #expect(
            joined.convert(3_000_000_000_000, from: Currency("PEB"), to: Currency("EUR"))?.result == 7_000_000_000_000)
        #expect(joined.convert(1, from: Currency("EUR"), to: Currency("PEB"))?.result == Number("0.42857143"))
        #expect(joined.convert(1, from: Currency("EUR"), to: Currency("BTC"))?.result == 3)
        #expect(try prices.joined(with: #require(Rates(["base": "EUR", "rates": ["SEK": 11]]))) == nil)
    }

    @Test func aRateOfZeroIsNoRate() throws {
        let rates = try #require(Rates(["base": "EUR", "rates": ["OLD": 0]]))
        #expect(rates.convert(1, from: Currency("EUR"), to: Currency("OLD")) == nil)
    }
}
