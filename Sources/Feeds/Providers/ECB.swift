import Documents
import Timekeeping

struct ECB: RatesArchive {
    private static let folder = "https://www.ecb.europa.eu/stats/eurofxref/"

    let name = "ecb"
    var defaultURL: String? { Self.folder + "eurofxref-daily.xml" }
    var defaultInterval: Duration { .seconds(3600) }
    var credit: String? { "Source: European Central Bank" }

    func shape(_ body: XMLElement, of reply: Reply, options: RatesOptions) throws(PollError) -> Reading {
        let latest = Self.dayElements(in: body).max { ($0[attribute: "time"] ?? "") < ($1[attribute: "time"] ?? "") }
        return try Self.rates(of: latest).reading(for: options)
    }

    /// The longer file goes back to 1999, and is a hundred times as large.
    func historyURL(since start: Timestamp, now: Timestamp) -> String {
        Self.folder + (now - start <= .seconds(90 * 86_400) ? "eurofxref-hist-90d.xml" : "eurofxref-hist.xml")
    }

    func days(in body: XMLElement) -> [Rates] {
        Self.dayElements(in: body).map(Self.rates)
    }

    /// Three levels are all named Cube: a wrapper, a day, a rate.
    private static func dayElements(in body: XMLElement) -> [XMLElement] {
        body.children.filter { $0.name == "Cube" }.flatMap(\.children)
    }

    private static func rates(of day: XMLElement?) -> Rates {
        let quotes = day?.children.compactMap { cube -> (name: String, value: JSON)? in
            guard let currency = cube[attribute: "currency"], let rate = cube[attribute: "rate"] else { return nil }
            return (currency.trimmed, JSON(rate.trimmed))
        }
        return Rates(base: "EUR", date: day?[attribute: "time"], quotes: quotes ?? [])
    }
}
