import Documents

struct ListenBrainz: Provider {
    let name = "listenbrainz"
    let unusedKeys: Set = ["country", "chart", "limit"]
    var defaultURL: String? { "https://api.listenbrainz.org/1/explore/fresh-releases/" }
    var defaultInterval: Duration { .seconds(6 * 3600) }
    var credit: String? { "Release data from ListenBrainz and MusicBrainz" }

    func defaultRules(for options: MusicOptions) -> DefaultRules { Music.releaseRules }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        body?["error"]?.text
    }

    func shape(_ body: JSON, of reply: Reply, options: MusicOptions) throws(PollError) -> Reading {
        guard let releases = body["payload"]?["releases"]?.elements else {
            throw PollError(.shape, "the reply holds no list of releases")
        }
        // The editions of one record share a release group, and the first stands for them all.
        var groups: Set<String> = []
        let items = releases.compactMap { release -> Music.Item? in
            guard let group = release["release_group_mbid"]?.text, groups.insert(group).inserted else { return nil }
            return Music.Item(
                id: group, name: release["release_name"]?.text, artist: release["artist_credit_name"]?.text,
                released: release["release_date"]?.text, url: "https://musicbrainz.org/release-group/\(group)",
                artwork: Self.cover(of: release))
        }
        return try Music.reading(items, for: options, within: reply.growthLimit)
    }

    private static func cover(of release: JSON) -> String? {
        guard let owner = release["caa_release_mbid"]?.text, let image = release["caa_id"]?.text else { return nil }
        return "https://coverartarchive.org/release/\(owner)/\(image)-250.jpg"
    }
}
