import Documents
import Timekeeping

/// Asked with no query: both versions then give every rate against the euro, and they name their filters differently.
struct Frankfurter: RatesArchive {
    private typealias Row = (date: String?, currency: String?, rate: JSON?)

    /// Each day of version 2 repeats the rates before it, so a few rows could make very many.
    private static let mostPastRates = 2_000_000

    let name = "frankfurter"
    var defaultURL: String? { "https://api.frankfurter.dev/v1/latest" }
    var defaultInterval: Duration { .seconds(3600) }
    var credit: String? { "Source: European Central Bank, through Frankfurter" }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        body?["rates"] == nil ? body?["message"]?.text : nil
    }

    func shape(_ body: JSON, of reply: Reply, options: RatesOptions) throws(PollError) -> Reading {
        guard body["rates"] != nil else { return try Self.latest(ofRows: body).reading(for: options) }
        let latest = Self.days(inSeries: body).max { ($0.date ?? "") < ($1.date ?? "") }
        return try (latest ?? Rates(table: body)).reading(for: options)
    }

    func historyURL(since start: Timestamp, now: Timestamp) -> String {
        "https://api.frankfurter.dev/v1/\(start.utcDate).."
    }

    func days(in body: JSON) throws(PollError) -> [Rates] {
        body["rates"] == nil ? try Self.days(inRows: body) : Self.days(inSeries: body)
    }

    // MARK: Version 1

    /// For a range of dates, `rates` holds a table for each.
    private static func days(inSeries body: JSON) -> [Rates] {
        (body["rates"]?.members ?? []).compactMap { date, table in
            guard Timestamp(noonOn: date) != nil, let quotes = table.members else { return nil }
            return Rates(base: body["base"]?.text, date: date, amount: body["amount"]?.numeric, quotes: quotes)
        }
    }

    // MARK: Version 2

    /// Each row has a date of its own. The latest row of a currency counts, and the latest of all dates the table.
    private static func latest(ofRows body: JSON) -> Rates {
        let (base, rows) = datedRows(in: body)
        return Rates(base: base, date: rows.last?.date, quotes: rows.compactMap(quote))
    }

    /// Banks keep different holidays, so a currency with no row on a day keeps its last rate.
    private static func days(inRows body: JSON) throws(PollError) -> [Rates] {
        let (base, rows) = datedRows(in: body)
        var days: [Rates] = []
        var table = Rates(base: base, date: nil, quotes: [])
        var count = 0
        for (index, row) in rows.enumerated() {
            if let (currency, rate) = quote(in: row) { table.add(rate, for: currency) }
            let endsDay = index + 1 == rows.count || rows[index + 1].date != row.date
            guard endsDay else { continue }
            table.date = row.date
            days.append(table)
            count += table.count
            guard count <= mostPastRates else { throw PollError(.limit, "the reply has over \(mostPastRates) rates") }
        }
        return days
    }

    /// Those with the first one's base, oldest first.
    private static func datedRows(in body: JSON) -> (base: String?, rows: [Row]) {
        let all = body.elements ?? [body]
        let base = all.first?["base"]?.text
        let rows: [Row] = all.filter { $0["base"]?.text == base && ($0["date"] != nil || $0["quote"] != nil) }
            .map { (date: $0["date"]?.text, currency: $0["quote"]?.text, rate: $0["rate"]) }
        return (base, rows.sorted { ($0.date ?? "") < ($1.date ?? "") })
    }

    private static func quote(in row: Row) -> (name: String, value: JSON)? {
        guard let currency = row.currency, let rate = row.rate else { return nil }
        return (currency, rate)
    }
}
