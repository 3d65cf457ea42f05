import Documents

/// Takes no `country`: the service has no parameter for one.
struct Deezer: ChartProvider {
    let name = "deezer"
    let unusedKeys: Set = ["country"]
    var defaultURL: String? { "https://api.deezer.com/chart/0/tracks" }
    var defaultInterval: Duration { .seconds(3600) }

    func endpoint(for input: EndpointInput<MusicOptions>) -> Endpoint {
        let wantsAlbums = input.customURL == nil && input.options.chart.lowercased() == "albums"
        return Endpoint(
            url: wantsAlbums ? "https://api.deezer.com/chart/0/albums" : address(for: input),
            query: [("limit", String(input.options.limit))])
    }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        guard let error = body?["error"], error.kind == .object else { return nil }
        let cause = error["message"]?.text ?? error["type"]?.text ?? "Deezer reports an error"
        return error["code"]?.text.map { "\(cause) (code \($0))" } ?? cause
    }

    func shape(_ body: JSON, of reply: Reply, options: MusicOptions) throws(PollError) -> Reading {
        let items = zip(1..., body["data"]?.elements ?? []).compactMap { place, entry -> Music.Item? in
            guard let id = entry["id"]?.text else { return nil }
            let album = entry["album"] ?? entry
            // Deezer's own `rank` is a popularity score.
            return Music.Item(
                id: id, rank: entry["position"]?.int ?? place, name: entry["title"]?.text,
                artist: entry["artist"]?["name"]?.text, released: entry["release_date"]?.text,
                url: entry["link"]?.text, artwork: album["cover_medium"]?.text ?? album["cover"]?.text)
        }
        return try Music.chart(items, in: reply, for: options)
    }
}
