import Documents

package struct Currency: Hashable, Sendable {
    /// The ISO 4217 code, in capitals.
    package let code: String

    package init(_ code: String) { self.code = code.trimmed.uppercased() }

    /// The decimals of its minor unit. Metals and bitcoin have none, and get enough to show small sums.
    package var places: Int {
        switch code {
        case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "UYI", "VND", "VUV", "XAF",
            "XOF", "XPF":
            0
        case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND": 3
        case "CLF", "UYW": 4
        case "XAG", "XAU", "XDR", "XPD", "XPT": 6
        case "BTC": 8
        default: 2
        }
    }

    /// With at least the decimals of the minor unit, and all that `amount` has.
    package func text(of amount: Number) -> String {
        amount.rounded(places: places) == amount ? amount.fixed(places: places) : amount.description
    }
}

/// The data of a rates feed.
package struct Rates {
    package let date: String?
    private var perBase: [Currency: Number] = [:]

    /// Nil unless the data has a `base` and `rates`.
    package init?(_ data: JSON) {
        guard let base = data["base"]?.string, let rates = data["rates"]?.members else { return nil }
        date = data["date"]?.string
        for (code, value) in rates {
            if let rate = value.numeric, rate > 0 { perBase[Currency(code)] = rate }
        }
        perBase[Currency(base)] = 1
    }

    package var currencies: [Currency] { Array(perBase.keys) }

    /// Computed exactly and rounded once, half to even. Nil if either currency has no rate.
    package func convert(_ amount: Number, from: Currency, to: Currency) -> (result: Number, rate: Number)? {
        guard let source = perBase[from], let target = perBase[to],
            let result = (amount * target).divided(by: source, places: to.places),
            let rate = target.divided(by: source, significantDigits: 8)
        else { return nil }
        return (result, rate)
    }
}
