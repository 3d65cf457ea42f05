import Documents

extension FeedKind {
    package static let rates = FeedKind(rawValue: "rates", hasList: false)
}

package struct RatesOptions: KindOptions {
    package static let kind = FeedKind.rates

    package var base = "EUR"
    /// Nil keeps every currency.
    package var symbols: [String]?
    /// How far back to fill the history, and where to ask for that, if not at the feed's own address or the service's.
    package var backfill: Duration?
    package var backfillURL: String?

    package init() {}

    package var mistakes: [OptionMistake] {
        var mistakes: [OptionMistake] = []
        func check(_ code: String, of key: String) {
            if code.trimmed.utf8.count == 3 && code.trimmed.isASCIILetters { return }
            let cause = "\"\(code.line(of: 20))\" is not a three-letter currency code, such as USD"
            mistakes.append(OptionMistake(key: key, cause: cause))
        }
        check(base, of: "base")
        for symbol in symbols ?? [] { check(symbol, of: "symbols") }
        if wantedSymbols?.isEmpty == true {
            let cause = "name a currency other than the base, or leave `symbols` out for all"
            mistakes.append(OptionMistake(key: "symbols", cause: cause))
        }
        return mistakes
    }

    package var reporting: Reporting { Reporting(rules: Self.rules, wording: RatesWording()) }

    private static let rules = DefaultRules().quiet("date")

    fileprivate var wantedBase: String { base.trimmed.uppercased() }

    /// In upper case, each once, and without the base.
    fileprivate var wantedSymbols: [String]? {
        var seen: Set<String> = [wantedBase]
        return symbols?.map { $0.trimmed.uppercased() }.filter { seen.insert($0).inserted }
    }
}

/// Exchange rates as a service gave them, and the way from there to the data of every rates provider.
struct Rates {
    private let base: String
    var date: String?
    /// How much of the base the quotes are for.
    private let amount: Number
    private var currencies: [String] = []
    private var quotes: [String: (number: Number, spelling: JSON)] = [:]

    init(base: String?, date: String?, amount: Number? = nil, quotes given: [(name: String, value: JSON)]) {
        self.base = base?.uppercased() ?? "EUR"
        self.date = date
        self.amount = amount ?? 1
        for (name, value) in given { add(value, for: name) }
    }

    /// Reads `{base, date, rates}`, which several services share.
    init(table: JSON) {
        self.init(
            base: table["base"]?.text, date: table["date"]?.text, amount: table["amount"]?.numeric,
            quotes: table["rates"]?.members ?? [])
    }

    var count: Int { quotes.count }

    /// A quote that is no positive number is left out, and of two for one currency the later is kept.
    mutating func add(_ quote: JSON, for currency: String) {
        guard let number = quote.numeric, number > 0 else { return }
        let spelling = quote.string.map { (try? JSON(parsing: $0)) ?? JSON(number) } ?? quote
        if quotes.updateValue((number, spelling), forKey: currency.uppercased()) == nil {
            currencies.append(currency.uppercased())
        }
    }

    func reading(for options: RatesOptions) throws(PollError) -> Reading {
        guard !quotes.isEmpty, amount > 0 else { throw PollError(.shape, "the reply holds no rates") }
        let wantedBase = options.wantedBase
        guard let divisor = quote(for: wantedBase) else {
            throw PollError(.shape, "the service has no rate for the base currency \(wantedBase)")
        }
        let offered = quotes[base] == nil ? [base] + currencies : currencies
        let keepsDigits = wantedBase == base && amount == 1

        var rates: [(name: String, value: JSON)] = []
        var missing: [String] = []
        for symbol in options.wantedSymbols ?? offered where symbol != wantedBase {
            if keepsDigits, let rate = quotes[symbol]?.spelling {
                rates.append((symbol, rate))
            } else if let rate = quote(for: symbol)?.divided(by: divisor, significantDigits: 8) {
                rates.append((symbol, try rate.computed(as: "a rate for 1 \(wantedBase)")))
            } else {
                missing.append(symbol)
            }
        }
        guard !rates.isEmpty else {
            let names = missing.isEmpty ? "any currency but the base" : missing.joined(separator: ", ")
            throw PollError(.shape, "the service has no rate for \(names)")
        }
        return Reading(
            data: JSON(object: ["base": JSON(wantedBase), "date": date.map { JSON($0) }, "rates": JSON(members: rates)]
            ),
            warnings: missing.map { "the service has no rate for \($0)" })
    }

    private func quote(for currency: String) -> Number? {
        currency == base ? amount : quotes[currency]?.number
    }
}
