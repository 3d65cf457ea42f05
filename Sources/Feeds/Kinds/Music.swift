import Documents
import Timekeeping

extension FeedKind {
    package static let music = FeedKind(rawValue: "music", isRanked: true)
}

package struct MusicOptions: KindOptions {
    package static let kind = FeedKind.music

    package var country = "us"
    package var chart = "songs"
    package var limit = 100
    /// Nil keeps every artist.
    package var artists: [String]?

    package init() {}

    package var mistakes: [OptionMistake] {
        var mistakes: [OptionMistake] = []
        if !["songs", "albums"].contains(chart.lowercased()) {
            mistakes.append(OptionMistake(key: "chart", cause: "a chart is \"songs\" or \"albums\""))
        }
        if country.utf8.count != 2 || !country.isASCIILetters {
            mistakes.append(OptionMistake(key: "country", cause: "a country is a two-letter code, such as \"us\""))
        }
        if limit < 1 {
            mistakes.append(OptionMistake(key: "limit", cause: "a chart has at least 1 item"))
        }
        if let artists, artists.isEmpty || artists.contains(where: { $0.nonBlank == nil }) {
            mistakes.append(OptionMistake(key: "artists", cause: "name each artist, or leave `artists` out for all"))
        }
        return mistakes
    }

    package var reporting: Reporting {
        Reporting(rules: artists == nil ? Music.chartRules : Music.extractRules, wording: MusicWording())
    }
}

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
        var run: ChartRuns.Run?

        fileprivate var place: ChartRuns.Place? { rank.map { ChartRuns.Place(id: id, rank: $0) } }

        fileprivate var json: JSON {
            JSON(object: [
                "id": JSON(id),
                "rank": rank.map { JSON($0) },
                "name": name.map { JSON($0) },
                "artist": artist.map { JSON($0) },
                "peak": run.map { JSON($0.peak) },
                "entered": run.map { JSON($0.entered) },
                "released": released.map { JSON($0) },
                "url": url.map { JSON($0) },
                "artwork": artwork.map { JSON($0) },
            ])
        }
    }

    private static let quiet = DefaultRules().quiet("items[*]['rank','peak','entered','url','artwork']")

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

    /// An empty chart is a fault of the service, and would otherwise read as every item leaving.
    static func chart(_ items: [Item], in reply: Reply, for options: MusicOptions) throws(PollError) -> Reading {
        guard !items.isEmpty else { throw PollError(.shape, "the reply holds no chart entries") }
        var items = items
        if reply.edition >= .third {
            let runs = reply.chartRuns ?? ChartRuns()
            let today = reply.receivedAt.utcDate
            for index in items.indices { items[index].run = items[index].place.map { runs.run(at: $0, on: today) } }
        }
        var reading = try reading(items, for: options, within: reply.growthLimit)
        reading.chartPlaces = items.compactMap(\.place)
        return reading
    }

    static func reading(_ items: [Item], for options: MusicOptions, within limit: GrowthLimit) throws(PollError)
        -> Reading
    {
        try limit.check(itemCount: items.count)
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
