import Documents

/// The data of every music provider.
enum Music {
    struct Item {
        var id: String
        var rank: Int?
        var name: String?
        var artist: String?
        var released: String?
        var url: String?
        var artwork: String?

        fileprivate var json: JSON {
            JSON(object: [
                "id": JSON(id),
                "rank": rank.map { JSON($0) },
                "name": name.map { JSON($0) },
                "artist": artist.map { JSON($0) },
                "released": released.map { JSON($0) },
                "url": url.map { JSON($0) },
                "artwork": artwork.map { JSON($0) },
            ])
        }
    }

    private static let quiet = DefaultRules().quiet("items[*]['rank','url','artwork']")

    static let chartRules = quiet.list("items") {
        $0.key = "id"
        $0.ranked = true
    }

    /// For a chart narrowed to some artists, whose order alone would hide a climb past everyone else.
    static let extractRules = chartRules.list("items") {
        $0.moves = .all
        $0.rankMember = "rank"
    }

    static let releaseRules = quiet.list("items") {
        $0.key = "id"
        $0.window = true
    }

    static func objections(to options: FeedOptions) -> [Objection] {
        var objections: [Objection] = []
        if let chart = options.chart, !["songs", "albums"].contains(chart.lowercased()) {
            objections.append(("chart", "a chart is \"songs\" or \"albums\""))
        }
        if let country = options.country, country.utf8.count != 2 || !country.isASCIILetters {
            objections.append(("country", "a country is a two-letter code, such as \"us\""))
        }
        if let limit = options.limit, limit < 1 {
            objections.append(("limit", "a chart has at least 1 item"))
        }
        if let artists = options.artists, artists.isEmpty || artists.contains(where: { $0.nonBlank == nil }) {
            objections.append(("artists", "name each artist, or leave `artists` out for all"))
        }
        return objections
    }

    /// An empty chart is a fault of the service, and would otherwise read as every item leaving.
    static func chart(_ items: [Item], for options: FeedOptions) throws(PollError) -> Reading {
        guard !items.isEmpty else { throw PollError(.shape, "the reply holds no chart entries") }
        return reading(items, for: options)
    }

    static func reading(_ items: [Item], for options: FeedOptions) -> Reading {
        var items = items
        if let artists = options.artists?.map(Credit.init) {
            items.removeAll { item in
                guard let credit = item.artist.map(Credit.init) else { return true }
                return !artists.contains(where: credit.includes)
            }
        }
        return Reading(data: JSON(object: ["items": JSON(array: items.map(\.json))]))
    }
}

/// The artists named by a credit such as "Ana Sol & The Tides feat. Bo".
private struct Credit {
    private static let joiners: Set<Substring> = ["&", "/", "+", "x", "×", "feat", "feat.", "ft.", "featuring", "vs."]

    /// Each name between bars, so that a search finds whole names only.
    private let names: String

    init(_ text: String) {
        let plain = text.folded.map { character -> String in
            switch character {
            case "‐", "‑", "–": "-"
            case "’", "‘": "'"
            case ",", ";": " & "
            default: String(character)
            }
        }
        let parts = plain.joined().split(whereSeparator: \.isWhitespace).split(whereSeparator: Self.joiners.contains)
        let found = parts.isEmpty ? [text.folded] : parts.map { $0.joined(separator: " ") }
        names = "|\(found.joined(separator: "|"))|"
    }

    func includes(_ artist: Credit) -> Bool {
        names.includes(artist.names)
    }
}
