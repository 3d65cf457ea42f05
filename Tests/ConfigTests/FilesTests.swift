import Testing

@testable import Config

@Suite struct FilesTests {
    private func rates(_ name: some CustomStringConvertible) -> String {
        "[feeds.\(name)]\nprovider = 'ecb'\n"
    }

    @Test func dropInsFollowInOrder() throws {
        let folder = Folder()
        try folder.write("pollerd.d/20.toml", (rates("c") + "[budgets.free]\ncalls = 1\nper = 'day'").utf8)
        try folder.write("pollerd.d/10.toml", rates("b").utf8)
        try folder.write("pollerd.d/.#10.toml", "junk".utf8)
        try folder.write("pollerd.d/10.toml.bak", "junk".utf8)
        #expect(try folder.load((rates("z") + "budget = 'free'").utf8).feeds.map(\.name) == ["z", "b", "c"])
    }

    @Test func aNameBelongsToOneFile() throws {
        let folder = Folder()
        let dropIn = try folder.write("pollerd.d/x.toml", ("[daemon]\n" + rates("a")).utf8)
        let expected = [
            "\(dropIn):1:2: daemon: already defined at \(folder.path)/pollerd.toml:3",
            "\(dropIn):2:8: a: already defined at \(folder.path)/pollerd.toml:1",
        ]
        #expect(mistakes { try folder.load((rates("a") + "[daemon]").utf8) } == expected)
    }

    @Test func aBrokenFileMakesNoNameUnknown() throws {
        let folder = Folder()
        try folder.write("pollerd.d/x.toml", "[budgets.free\n".utf8)
        #expect(mistakes { try folder.load((rates("a") + "budget = 'free'").utf8) }.count == 1)
    }

    @Test func aMissingFile() {
        let found = mistakes { try Configuration.load(path: "/no/such.toml", secrets: .required) }
        #expect(found == ["/no/such.toml: cannot read it: No such file or directory"])
    }

    @Test func feedsThatAreAlikeEachGetTheirMessage() throws {
        func twice(_ keys: String) -> String { rates("a") + keys + "\n" + rates("b") + keys }
        #expect(mistakes(twice("confirm = 0\nevery = 0")).count == 4)
        #expect(try load(twice("every = 1\nlong_poll = { cursor = 'c', param = 'p' }")).warnings.count == 2)
    }

    /// Long enough to be parsed in pieces.
    private var manyFeeds: String {
        (0..<1500).map { rates($0) + "body = '''\n[feeds.inside]\n'''\nrules = { path = 'a', levels = \($0).5 }\n" }
            .joined()
    }

    @Test func aLongFileReadsLikeAShortOne() throws {
        #expect(TomlFile(Array(manyFeeds.utf8)).roots.count > 1)
        let feeds = try load(manyFeeds).feeds
        #expect(feeds.map(\.name) == (0..<1500).map { "\($0)" })
        #expect(feeds.last?.recipe.options.rules.first?.levels?.map(\.description) == ["1499.5"])
        expectOneMistake(manyFeeds + "every = 0", saying: "c.toml:9001:9: every")
        expectOneMistake(manyFeeds + rates(0), saying: "c.toml:9001:1: this key or table is defined twice")
    }

    @Test func aFeedMayGoOnFarFromItsStart() throws {
        let feeds = try load(manyFeeds + "[feeds.0.query]\na = 'b'").feeds
        #expect(feeds.count == 1500)
        #expect(feeds.first?.query.map(\.name) == ["a"])
    }
}
