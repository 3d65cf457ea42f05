import Documents

struct ECB: Provider {
    let name = "ecb"
    var defaultURL: String? { "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml" }
    var defaultInterval: Duration { .seconds(3600) }
    var credit: String? { "Source: European Central Bank" }

    func shape(_ body: XMLElement, of reply: Reply, options: RatesOptions) throws(PollError) -> Reading {
        // Three levels are all named Cube: a wrapper, a day, a rate. The history files hold many days.
        let days = body.children.filter { $0.name == "Cube" }.flatMap(\.children)
        let latest = days.max { ($0[attribute: "time"] ?? "") < ($1[attribute: "time"] ?? "") }
        let quotes = latest?.children.compactMap { cube -> (name: String, value: JSON)? in
            guard let currency = cube[attribute: "currency"], let rate = cube[attribute: "rate"] else { return nil }
            return (currency.trimmed, JSON(rate.trimmed))
        }
        return try Rates(base: "EUR", date: latest?[attribute: "time"], quotes: quotes ?? []).reading(for: options)
    }
}
