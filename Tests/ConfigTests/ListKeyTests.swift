import Config
import Documents
import Feeds
import Testing
import Timekeeping

@Suite struct ListKeyTests {
    private static let feed = "[feeds.it]\nprovider = \"json\"\nurl = \"http://a.test/\"\n"

    private func load(_ text: String) throws -> Configuration {
        try Configuration.load(text: Self.feed + text, named: "test.toml")
    }

    /// The op and path of each change from one list to the other.
    private func changes(_ text: String, from old: String, to new: String) throws -> [String] {
        let recipe = try #require(load(text).feeds.first).recipe
        let verdict = try recipe.compare(
            previous: JSON(parsing: old), memory: nil, new: JSON(parsing: new), at: Timestamp(milliseconds: 0))
        return verdict.changes.map { "\($0.op.rawValue) \($0.path)" }
    }

    @Test(arguments: [
        ("", ["added /0", "removed /0"]),
        (#"lists = [{ path = "$", key = "sku" }]"#, ["added /sku=b", "removed /sku=a"]),
        (#"lists = [{ path = "$", key = ["sku", "n"] }]"#, ["added /sku=b,n=1", "removed /sku=a,n=1"]),
        (#"lists = [{ path = "$", key = false }]"#, ["changed /0/sku"]),
        (#"lists = [{ path = "$", positional = true }]"#, ["changed /0/sku"]),
        ("[sinks.s]\ntype = \"exec\"\ncommand = [\"true\"]\npaths = [\"/0/sku\"]", ["changed /0/sku"]),
    ])
    func theConfigDecidesWhichItemIsWhich(text: String, expected: [String]) throws {
        let old = #"[{"sku":"a","n":1},{"sku":"z","n":2}]"#
        let new = #"[{"sku":"b","n":1},{"sku":"z","n":2}]"#
        #expect(try changes(text, from: old, to: new).sorted() == expected)
    }

    @Test func aSinkOfAnotherFeedLeavesTheListAlone() throws {
        let other = "[feeds.other]\nprovider = \"json\"\nurl = \"http://a.test/\"\n"
        let sink = "[sinks.s]\ntype = \"exec\"\ncommand = [\"true\"]\nfeeds = [\"other\"]\npaths = [\"/0\"]"
        #expect(try load(other + sink).feeds.map(\.recipe.options.watchedPaths) == [[], ["/0"]])
    }

    @Test(arguments: [
        (#"lists = [{ path = "$", key = true }]"#, "a list of those, or false"),
        (#"lists = [{ path = "$", key = [] }]"#, "the list is empty"),
        (#"lists = [{ path = "$", key = ["a", "a"] }]"#, "names a member twice"),
        (#"lists = [{ path = "$", key = ["a", "@"] }]"#, "stands alone"),
        (#"lists = [{ path = "$", key = "a", positional = true }]"#, "no effect with positional"),
        (#"charset = "klingon""#, #"unknown encoding "klingon""#),
    ])
    func mistakes(text: String, cause: String) {
        let error = #expect(throws: ConfigErrors.self) { try load(text) }
        #expect(error?.description.includes(cause) == true)
    }
}
