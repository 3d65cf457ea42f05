import Documents

/// Versions 1 and 2 of Apple's chart feed agree on every member that is read here.
struct AppleMusic: Provider {
    let name = "apple-music"
    let kind = FeedKind.music
    var keys: Set<String> { ["country", "chart", "limit", "artists"] }
    var defaultURL: String? { Self.chartURL(for: FeedOptions()) }
    var defaultInterval: Duration { .seconds(3600) }

    func objections(to options: FeedOptions) -> [Objection] {
        let isTooLong = (options.limit ?? 0) > 100
        return Music.objections(to: options) + (isTooLong ? [("limit", "Apple's charts have 100 items at most")] : [])
    }

    func endpoint(for inquiry: Inquiry) -> Endpoint {
        Endpoint(url: inquiry.url ?? Self.chartURL(for: inquiry.options))
    }

    private static func chartURL(for options: FeedOptions) -> String {
        let country = options.country?.lowercased() ?? ProviderDefaults.country
        let chart = options.chart?.lowercased() ?? ProviderDefaults.chart
        let limit = options.limit ?? ProviderDefaults.limit
        return "https://rss.marketingtools.apple.com/api/v2/\(country)/music/most-played/\(limit)/\(chart).json"
    }

    func shape(_ body: JSON, of reply: Reply, options: FeedOptions) throws(PollError) -> Reading {
        let results = body["feed"]?["results"]?.elements ?? []
        let items = zip(1..., results).compactMap { rank, result -> Music.Item? in
            guard let id = result["id"]?.text else { return nil }
            return Music.Item(
                id: id, rank: rank, name: result["name"]?.text, artist: result["artistName"]?.text,
                released: result["releaseDate"]?.text, url: result["url"]?.text,
                artwork: result["artworkUrl100"]?.text)
        }
        return try Music.chart(items, for: options)
    }
}
