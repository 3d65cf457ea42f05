import Documents
import Testing

@testable import Config

@Suite struct DigestTests {
    /// Stores hold these. If this fails, an upgrade would start every feed afresh.
    @Test func thePathsOfListsArePartOfAnXMLFeedsIdentity() throws {
        func digest(_ lists: String) throws -> String? {
            let text = "[feeds.it]\nprovider = 'xml'\nurl = 'http://h/'\nlists = [\(lists)]"
            return try load(text).feeds.first?.identity.description
        }
        #expect(try digest("{ path = 'a.b' }") != digest("{ path = 'a.c' }"))
        #expect(try digest("{ path = 'a.b' }") == digest("{ path = '$.a.b', key = 'id' }"))
    }

    @Test func theStoredFormatIsFixed() throws {
        let it = try feed("query.a = 'b'\nselect = 'c[0]'\nrules = { path = 'd', min_change = '1%' }")
        func digest(_ parts: String...) -> Digest { Digest(of: parts.flatMap { Array($0.utf8) + [0xFF] }) }
        let identity = digest(
            "provider", "json", "url", "https://example.org/data", "query", "a", "value", "=b", "select", "$[\"c\"][0]")
        #expect(it.identity == identity)
        #expect(it.rulesDigest == digest("rule", "$[\"d\"]", "min_change", "1%"))
    }

    @Test(arguments: [
        "query.a = 'b'", "method = 'POST'", "body = ''", "select = 'a'", "fields.a = 'a'", "ignore = 'a'",
        "pages.next = 'link'", "unix_socket = '/s'", "long_poll = { cursor = 'c', param = 'p', delta = true }",
    ])
    func fetchingSomethingElseIsANewIdentity(keys: String) throws {
        let (before, after) = (try feed(""), try feed(keys))
        #expect(before.identity != after.identity)
        #expect(before.fingerprint != after.fingerprint)
        #expect(before.rulesDigest == after.rulesDigest)
    }

    @Test(arguments: [
        "every = '1s'", "cron = '@daily'", "headers.A = 'b'", "auth.bearer = 'b'", "timeout = 1", "max_body = 1",
        "proxy = 'p:1'", "tls.ca = '/dev/null'", "cache = 'ignore'", "fail_after = 1", "stale_after = 1",
        "max_unchanged = 1", "history = false", "[daemon]\nretention = '1d'",
    ])
    func otherEditsOnlyChangeTheFingerprint(keys: String) throws {
        let (before, after) = (try feed(""), try feed(keys))
        #expect(before.identity == after.identity)
        #expect(before.rulesDigest == after.rulesDigest)
        #expect(before.fingerprint != after.fingerprint)
    }

    @Test(arguments: [
        "confirm = 2", "require = 'a'", "rules = { path = 'a', quiet = true }", "lists = { path = 'a', key = 'k' }",
    ])
    func rulesHaveADigestOfTheirOwn(keys: String) throws {
        let (before, after) = (try feed(""), try feed(keys))
        #expect(before.identity == after.identity)
        #expect(before.rulesDigest != after.rulesDigest)
        #expect(before.fingerprint != after.fingerprint)
    }

    @Test(arguments: [
        ("provider = 'ecb', symbols = ['gbp', 'USD']", "provider = 'ecb', base = 'eur', symbols = 'USD,GBP'"),
        ("provider = 'deezer'", "provider = 'deezer', chart = 'Songs', limit = 100, method = 'get'"),
        ("provider = 'fixer', api_key = 'a'", "provider = 'fixer', api_key = 'b'"),
        ("provider = 'ecb', url = 'HTTP://u:p@A.org:80'", "provider = 'ecb', url = 'http://a.org/'"),
        ("provider = 'ecb', query = { a = 1, b = 2 }", "provider = 'ecb', query = { b = '2', a = '1' }"),
        ("provider = 'ecb', ignore = 'a..b.*'", #"provider = 'ecb', ignore = "$[ 'a' ]..[\"\\u0062\"][*]""#),
        (
            "provider = 'met-norway', latitude = 1.50, longitude = 2",
            "provider = 'met-norway', latitude = '1.5', longitude = 2.0"
        ),
    ])
    func spellingIsNoPartOfTheIdentity(one: String, other: String) throws {
        let feeds = try load("[feeds]\na = { \(one) }\nb = { \(other) }").feeds
        #expect(feeds[0].identity == feeds[1].identity)
    }

    @Test func aRotatedSecretKeepsTheIdentity() throws {
        let folder = Folder()
        let text = "[feeds.it]\nprovider = 'json'\nurl.file = 's'\nquery.k.file = 's'\nbody.file = 's'"
        let feeds = try ["http://a.org/1", "http://a.org/2"].flatMap { secret in
            try folder.write("s", secret.utf8)
            return try folder.load(text.utf8).feeds
        }
        #expect(feeds[0].identity == feeds[1].identity)
        #expect(feeds[0].fingerprint != feeds[1].fingerprint)
    }
}
