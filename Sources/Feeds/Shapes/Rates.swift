import Documents

/// Exchange rates as a service gave them, and the way from there to the data of every rates provider.
struct Rates {
    static let keys: Set<String> = ["base", "symbols"]
    static let rules = DefaultRules().quiet("date")

    private let base: String
    private let date: String?
    /// How much of the base the quotes are for.
    private let amount: Number
    private var currencies: [String] = []
    private var quotes: [String: (number: Number, spelling: JSON)] = [:]

    /// A quote that is no positive number is left out, and of two for one currency the later is kept.
    init(base: String?, date: String?, amount: Number? = nil, quotes given: [(name: String, value: JSON)]) {
        self.base = base?.uppercased() ?? "EUR"
        self.date = date
        self.amount = amount ?? 1
        for (name, value) in given {
            guard let number = value.numeric, number > 0 else { continue }
            let spelling = value.string.map { (try? JSON(parsing: $0)) ?? JSON(number) } ?? value
            if quotes.updateValue((number, spelling), forKey: name.uppercased()) == nil {
                currencies.append(name.uppercased())
            }
        }
    }

    /// Reads `{base, date, rates}`, which several services share.
    init(table: JSON) {
        self.init(
            base: table["base"]?.text, date: table["date"]?.text, amount: table["amount"]?.numeric,
            quotes: table["rates"]?.members ?? [])
    }

    static func objections(to options: FeedOptions) -> [Objection] {
        let named = (options.base.map { [("base", $0)] } ?? []) + (options.symbols ?? []).map { ("symbols", $0) }
        var objections: [Objection] = named.compactMap { key, code in
            let isCode = code.trimmed.utf8.count == 3 && code.trimmed.isASCIILetters
            return isCode ? nil : (key, "\"\(code.line(of: 20))\" is not a three-letter currency code, such as USD")
        }
        if options.wantedSymbols?.isEmpty == true {
            objections.append(("symbols", "name a currency other than the base, or leave `symbols` out for all"))
        }
        return objections
    }

    func reading(for options: FeedOptions) throws(PollError) -> Reading {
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
                rates.append((symbol, JSON(rate)))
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

extension FeedOptions {
    fileprivate var wantedBase: String { base?.trimmed.uppercased() ?? ProviderDefaults.base }

    /// In upper case, each once, and without the base.
    fileprivate var wantedSymbols: [String]? {
        var seen: Set<String> = [wantedBase]
        return symbols?.map { $0.trimmed.uppercased() }.filter { seen.insert($0).inserted }
    }
}
