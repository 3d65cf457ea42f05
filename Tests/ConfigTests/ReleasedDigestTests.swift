import Testing

@testable import Config

/// The digests that release 0.1.0 wrote to its store. If one differs, an upgrade would start such feeds afresh.
@Suite struct ReleasedDigestTests {
    /// A provider, its keys with "; " between them, the identity and the rules digest.
    private static let released: [(String, String, String, String)] = [
        ("json", "", "7cb767f01dbba87434586d6002434850", "99aa06d3014798d86001c324468d497f"),
        (
            "rss", "require = ['b', 'a', '$.a']; confirm = 3", "db149342649083397e15355201f348ca",
            "7dfb8520082f04aaa5e1d2c845d39552"
        ),
        (
            "open-meteo", "latitude = 48.850; longitude = -2.35; units = 'imperial'; api_key = 'k'",
            "b6d74b1b71fb1164969f051cfa6bb602", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "open-meteo", "place = 'Zürich'; language = 'DE'; geocoding_url = 'HTTP://u:p@127.0.0.1:18473/geo'",
            "95e049ea3aa129095cf0b64e5da742e1", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "openweather",
            "place = 'Oslo'; "
                + "units = 'imperial'; language = 'nb'; api_key = 'k'; query.z = 1; geocoding_url = 'HTTP://u:p@127.0.0.1:18473/geo'",
            "77509a98c0ddab80df93a33f1fea51e2", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "met-norway", "latitude = 0; longitude = 1e1; units = 'metric'", "b6347890d3b037c05484ab0da36aace4",
            "99aa06d3014798d86001c324468d497f"
        ),
        ("ecb", "base = 'eur'", "e698201f3a74efb3fe93db964947196c", "99aa06d3014798d86001c324468d497f"),
        (
            "frankfurter", "base = 'usd'; symbols = ['jpy, gbp', 'JPY']; ignore = 'date'",
            "7ad2b821cafe7b62b415eb9a09dbfc6d", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "fixer", "api_key = 'k'; symbols = 'USD'", "f02ad8a0479f2ef9cfcc59939f57e251",
            "99aa06d3014798d86001c324468d497f"
        ),
        (
            "apple-music", "country = 'SE'; chart = 'Albums'; limit = 25; artists = ['Étag', 'bo', 'BO']",
            "410b6f2c1134035ec549b01e6b7a8ad3", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "apple-music", "country = 'us'; chart = 'songs'; limit = 100", "8025f28077c92abfe9a70e29ced87d61",
            "99aa06d3014798d86001c324468d497f"
        ),
        (
            "deezer", "limit = 5; pages.next = 'next'", "16af237ba9deeaf8a4077291319c7a9d",
            "99aa06d3014798d86001c324468d497f"
        ),
        (
            "listenbrainz", "artists = 'Ana'; lists = { path = 'items', min_move = 2 }",
            "7306b233c3d7cc5f83462ac80539ea27", "bf4a3473b57123c9fbefb9b33c8e9366"
        ),
        (
            "json", "query = { b = 'x', a = { env = 'PATH' } }; method = 'put'; body = '{}'; select = 'a[0]'",
            "62760863e05ddd1dc121affed6c4a17e", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "json", "body = { env = 'PATH' }; fields = { z = 'a', y = 'b[*]' }; ignore = ['z.b', 'y[0]', 'z.b']",
            "b612f67bbdd76ba87d3cdc2b519480f7", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "json", "body = ''; method = 'get'; pages.next = 'link'", "d32399898d3bfae12bcfc1dd31d0deaf",
            "99aa06d3014798d86001c324468d497f"
        ),
        (
            "json",
            "unix_socket = '/nonexistent/s'; query.a = 1; select = 'a'; pages = { next = 'n', param = 'p', max = 7 }",
            "f68a934af8cdb8f1adeaa354a3eac513", "99aa06d3014798d86001c324468d497f"
        ),
        (
            "json", "long_poll = { cursor = 'c', param = 'p', add = 1 }", "7cb767f01dbba87434586d6002434850",
            "99aa06d3014798d86001c324468d497f"
        ),
        (
            "xml", "long_poll = { cursor = 'c', param = 'p', delta = true }; ignore = 'i'; lists.path = 'a'",
            "6fd89bb12a01faa4deca4f041fdb433e", "29091c7143f68ad9fed26b0c20b16a09"
        ),
        (
            "xml", "lists = [{ path = 'b' }, { path = 'a', key = 'k' }, { path = '$.b' }]; pages.next = 'link'",
            "1339f3f50eb59b8f1f97c8f15a90be22", "961ddbc14c23c4fb429e9761e2bfdef3"
        ),
        (
            "json", "lists = { path = 'a', key = 'k', ranked = true, moves = 'all', min_move = 2, window = false }",
            "7cb767f01dbba87434586d6002434850", "63710824ec7d723293d3b90facee2ff3"
        ),
        (
            "json",
            "rules = { path = 'a', min_change = 0.50, levels = [2, 1e30, -1], hysteresis = 0.1, quiet = false }",
            "7cb767f01dbba87434586d6002434850", "a7db18d8d5c6337c157683c65c6c5f86"
        ),
        (
            "json",
            "rules = [{ path = 'a', min_change = '1.0%' }, { path = 'b', levels = [] }]; "
                + "require = 'r'; confirm = 2; lists = { path = '$', window = true }",
            "7cb767f01dbba87434586d6002434850", "2c0876f719268385539965448c4014c5"
        ),
    ]

    @Test(arguments: released)
    func stayAsTheyWere(provider: String, keys: String, identity: String, rules: String) throws {
        let lines = ["[feeds.it]", "provider = '\(provider)'", "url = 'http://127.0.0.1:18473/a?b=c'"]
        let text = (lines + keys.split(separator: ";").map(String.init)).joined(separator: "\n")
        let feed = try #require(try load(text).feeds.first)
        #expect(feed.identity.description == identity)
        #expect(feed.rulesDigest.description == rules)
    }
}
