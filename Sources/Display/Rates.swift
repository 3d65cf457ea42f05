import Documents

package struct Currency: Hashable, Sendable {
    /// The ISO 4217 code, in capitals.
    package let code: String

    package init(_ code: String) { self.code = code.trimmed.uppercased() }

    fileprivate static let placesOfCoin = 8

    /// The decimals of its minor unit. Metals and coins have none, and get enough to show small sums.
    package var places: Int {
        switch code {
        case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "UYI", "VND", "VUV", "XAF",
            "XOF", "XPF":
            0
        case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND": 3
        case "CLF", "UYW": 4
        case "XAG", "XAU", "XDR", "XPD", "XPT": 6
        // The coins that other coins can be priced in.
        case "BCH", "BNB", "BTC", "DOT", "EOS", "ETH", "LINK", "LTC", "SOL", "XLM", "XRP", "YFI": Self.placesOfCoin
        default: 2
        }
    }

    /// With at least the decimals of the minor unit, and all that `amount` has.
    package func text(of amount: Number) -> String {
        amount.rounded(places: places) == amount ? amount.fixed(places: places) : amount.description
    }
}

/// The data of a rates feed or a prices feed.
package struct Rates {
    /// So many `units` of a currency are worth so much of the base. It is kept as a fraction, to stay exact.
    private struct Quote {
        var units: Number = 1
        var worth: Number = 1
    }

    package private(set) var date: String?
    /// Those that the data gives a price for.
    package private(set) var coins: Set<Currency> = []
    private let base: Currency
    private var quotes: [Currency: Quote] = [:]

    /// Nil unless the data has a `base` and `rates`, or a `currency` and `prices`.
    package init?(_ data: JSON) {
        if let code = data["base"]?.string, let rates = data["rates"]?.members {
            base = Currency(code)
            date = data["date"]?.string
            for (code, value) in rates {
                if let rate = value.numeric, rate > 0 { quotes[Currency(code)] = Quote(units: rate) }
            }
        } else if let code = data["currency"]?.string, let prices = data["prices"]?.members {
            base = Currency(code)
            for (code, value) in prices {
                if let price = value.numeric, price > 0 { quotes[Currency(code)] = Quote(worth: price) }
            }
            coins = Set(quotes.keys)
        } else {
            return nil
        }
        quotes[base] = Quote()
    }

    package var currencies: [Currency] { Array(quotes.keys) }

    /// With the currencies that only `other` has, and its date. Nil if it has no rate for this one's base.
    package func joined(with other: Rates) -> Rates? {
        guard let link = other.quotes[base] else { return nil }
        var joined = self
        joined.date = other.date
        for (currency, quote) in other.quotes where quotes[currency] == nil {
            joined.quotes[currency] = Quote(units: quote.units * link.worth, worth: quote.worth * link.units)
        }
        return joined
    }

    /// Computed exactly and rounded once, half to even. Nil if either currency has no rate.
    package func convert(_ amount: Number, from: Currency, to: Currency) -> (result: Number, rate: Number)? {
        guard let source = quotes[from], let target = quotes[to] else { return nil }
        let numerator = source.worth * target.units
        let denominator = source.units * target.worth
        let places = coins.contains(to) ? Currency.placesOfCoin : to.places
        guard let result = (amount * numerator).divided(by: denominator, places: places),
            let rate = numerator.divided(by: denominator, significantDigits: 8)
        else { return nil }
        return (result, rate)
    }
}
