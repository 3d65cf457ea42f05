import Documents

/// Asked with no query: both versions then give every rate against the euro, and they name their filters differently.
struct Frankfurter: Provider {
    let name = "frankfurter"
    var defaultURL: String? { "https://api.frankfurter.dev/v1/latest" }
    var defaultInterval: Duration { .seconds(3600) }
    var credit: String? { "Source: European Central Bank, through Frankfurter" }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        body?["rates"] == nil ? body?["message"]?.text : nil
    }

    func shape(_ body: JSON, of reply: Reply, options: RatesOptions) throws(PollError) -> Reading {
        let rates = body["rates"] == nil ? Self.version2(rows: body.elements ?? [body]) : Rates(table: body)
        return try rates.reading(for: options)
    }

    /// Each row has a date of its own. The latest row of a currency counts, and the latest of all dates the table.
    private static func version2(rows: [JSON]) -> Rates {
        let base = rows.first?["base"]?.text
        let dated = rows.filter { $0["base"]?.text == base && ($0["date"] != nil || $0["quote"] != nil) }
            .map { (date: $0["date"]?.text, row: $0) }
            .sorted { ($0.date ?? "") < ($1.date ?? "") }
        let quotes = dated.compactMap { _, row -> (name: String, value: JSON)? in
            guard let currency = row["quote"]?.text, let rate = row["rate"] else { return nil }
            return (currency, rate)
        }
        return Rates(base: base, date: dated.last?.date, quotes: quotes)
    }
}
