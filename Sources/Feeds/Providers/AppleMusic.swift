import Documents

/// Versions 1 and 2 of Apple's chart feed agree on every member that is read here.
struct AppleMusic: ChartProvider {
    let name = "apple-music"
    var defaultURL: String? { Self.chartURL(for: MusicOptions()) }
    var defaultInterval: Duration { .seconds(3600) }

    func mistakes(in options: MusicOptions) -> [OptionMistake] {
        options.limit > 100 ? [OptionMistake(key: "limit", cause: "Apple's charts have 100 items at most")] : []
    }

    func endpoint(for input: EndpointInput<MusicOptions>) -> Endpoint {
        Endpoint(url: input.customURL ?? Self.chartURL(for: input.options))
    }

    private static func chartURL(for options: MusicOptions) -> String {
        let country = options.country.lowercased()
        let chart = options.chart.lowercased()
        let limit = options.limit
        return "https://rss.marketingtools.apple.com/api/v2/\(country)/music/most-played/\(limit)/\(chart).json"
    }

    func shape(_ body: JSON, of reply: Reply, options: MusicOptions) throws(PollError) -> Reading {
        let results = body["feed"]?["results"]?.elements ?? []
        let items = zip(1..., results).compactMap { rank, result -> Music.Item? in
            guard let id = result["id"]?.text else { return nil }
            return Music.Item(
                id: id, rank: rank, name: result["name"]?.text, artist: result["artistName"]?.text,
                released: result["releaseDate"]?.text, url: result["url"]?.text,
                artwork: result["artworkUrl100"]?.text)
        }
        return try Music.chart(items, in: reply, for: options)
    }
}
