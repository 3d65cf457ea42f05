import Documents

/// Asked for neither `base`, which the free plan refuses, nor `symbols`, where one unknown code fails them all.
struct Fixer: Provider {
    let name = "fixer"
    let unusedKeys: Set = ["backfill", "backfill_url"]
    let apiKey = APIKeyUse.required
    var defaultURL: String? { "https://data.fixer.io/api/latest" }
    /// At most 93 calls a month, of the free plan's 100.
    var defaultInterval: Duration { .seconds(8 * 3600) }

    func endpoint(for input: EndpointInput<RatesOptions>) -> Endpoint {
        let url = address(for: input)
        let isMarketplace = url.lowercased().hasPrefix("https://api.apilayer.com/")
        return Endpoint(url: url, key: isMarketplace ? .header("apikey") : .query("access_key"))
    }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        guard let body else { return nil }
        let error = body["error"]
        guard body["success"]?.bool == false || error?.kind == .object else {
            // The marketplace's gateway has an error body of its own.
            return body["rates"] == nil ? body["message"]?.text : nil
        }
        let causes = ["type", "info", "message"].compactMap { error?[$0]?.text }
        let cause = causes.isEmpty ? "Fixer reports an error" : causes.joined(separator: ": ")
        return error?["code"]?.text.map { "\(cause) (code \($0))" } ?? cause
    }

    func shape(_ body: JSON, of reply: Reply, options: RatesOptions) throws(PollError) -> Reading {
        try Rates(table: body).reading(for: options)
    }
}
