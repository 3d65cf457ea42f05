import Feeds
import Testing

@testable import Config

@Suite struct ManyFeedsTests {
    private func expanded(_ forEach: String, name: String = "f-{a}", _ keys: String = "") -> String {
        "[feeds.\"\(name)\"]\nfor_each = \(forEach)\nprovider = \"json\"\nurl = \"https://example.org/{a}\"\n\(keys)\n"
    }

    @Test func expandedFeedsAreThoseThatCouldBeWritten() throws {
        let short = expanded(
            #"{ a = ["x", "y"], b = [1, 20] }"#, name: "f-{a}-{b}",
            "select = '{a}.b'\nevery = '{b}m'\nbody = '{c}{{a}}'")
        let long = [("x", 1), ("x", 20), ("y", 1), ("y", 20)].map { a, b in
            "[feeds.f-\(a)-\(b)]\nprovider = 'json'\nurl = 'https://example.org/\(a)'\nselect = '\(a).b'\nevery = '\(b)m'\nbody = '{c}{\(a)}'\n"
        }
        let (made, written) = try (load(short).feeds, load(long.joined()).feeds)
        #expect(made.map(\.name) == written.map(\.name))
        #expect(
            made.map(\.fingerprint) == written.map(\.fingerprint) && made.map(\.identity) == written.map(\.identity))
    }

    @Test func expandedFeedsCanBeNamedAndDerived() throws {
        let derived = "[feeds.\"d-{a}\"]\nfor_each = { a = ['x', 'y'] }\nprovider = 'feeds'\nfrom = ['f-{a}']\n"
        #expect(try load(expanded("{ a = ['x', 'y'] }") + derived).graph.inputs == ["d-x": ["f-x"], "d-y": ["f-y"]])
    }

    @Test func aMistakeIsToldOnceAtTheLineThatWasWritten() {
        expectOneMistake(expanded("{ a = ['x', 'y', 'z'] }", "every = 'soon'"), saying: "c.toml:5:9: every")
        expectOneMistake(expanded("{ a = ['get', 'y'] }", "method = '{a}'"), saying: "\"y\"")
    }

    @Test(arguments: [
        ("{ a = [] }", "empty"), ("{}", "at least one"), ("['x']", "expected a table"), ("{ a = ['x', 'x'] }", "twice"),
        ("{ a = 'x', b = [1, 2] }", "put {b} in"), ("{ a = ['x', 'y/z'] }", "f-y/z: a feed's name"),
        ("{ a = { file = '/nonexistent' } }", "cannot read /nonexistent"),
    ])
    func mistakesInForEach(forEach: String, cause: String) {
        expectOneMistake(expanded(forEach) + "[feeds.d]\nprovider = 'feeds'\nfrom = 'f-*'", saying: cause)
    }

    @Test func tooManyCombinationsAreRefusedBeforeTheyAreMade() {
        let values = "\(Array(1...1000))"
        let forEach = "{ a = \(values), b = \(values), c = \(values) }"
        expectOneMistake(expanded(forEach, name: "{a}-{b}-{c}"), saying: "100,000 feeds at most")
    }

    @Test func eachFeedTakesTheDefaultsThatItCanActOn() throws {
        let defaults =
            "[defaults]\nunits = 'imperial'\nevery = '7m'\ntimezone = 'Asia/Tokyo'\nproxy = 'http://p.test'\n"
        func feeds(filled: Bool) -> String {
            let (every, proxy) = filled ? ("every = '7m'", "proxy = 'http://p.test'") : ("", "")
            return [
                "[feeds.w]\nprovider = 'open-meteo'\nplace = 'Oslo'", every, proxy, filled ? "units = 'imperial'" : "",
                "[feeds.own]\nprovider = 'ecb'\nevery = '1d'", proxy,
                "[feeds.c]\nprovider = 'ecb'\ncron = '0 1 * * *'", proxy, filled ? "timezone = 'Asia/Tokyo'" : "",
                "[feeds.s1]\nprovider = 'ecb'\nunix_socket = '/s'", every,
                "[feeds.s2]\nprovider = 'ecb'\nunix_socket = '/s'", every,
                "[feeds.f]\nprovider = 'json'\nfile = '/f'", every, "[feeds.d]\nprovider = 'feeds'\nfrom = 'w'",
            ].joined(separator: "\n")
        }
        let config = try load(defaults + feeds(filled: false))
        #expect(try config.effectiveText == load(feeds(filled: true)).effectiveText)
        #expect(config.warnings.isEmpty)
    }

    @Test func aDefaultAlertOnAForecastIsOnlyForFeedsThatHaveOne() throws {
        let alerts = "alerts = ['stale', 'frost', { name = 'rain', for = '1h' }]\n"
        let feeds = """
            [feeds.w]
            provider = 'open-meteo'
            place = 'Oslo'
            forecast = true
            [feeds.x]
            provider = 'ecb'

            """
        let names = try load("[defaults]\n" + alerts + feeds).feeds.map { $0.recipe.options.alerts.map(\.name) }
        #expect(names == [["stale", "frost", "rain"], ["stale"]])
        let own = "[feeds.y]\nprovider = 'ecb'\nalerts = ['frost']"
        expectOneMistake("[defaults]\nalerts = ['frost']\n" + feeds + own, saying: "needs a weather feed")
    }

    @Test func pagesByNumberRefuseAFilterThatCouldEndThemEarly() {
        let feed = "[feeds.a]\nprovider = 'json'\nurl = 'http://a.test'\npages.param = 'p'\nselect = '$[?@.n > 1]'"
        expectOneMistake(feed, saying: "filter with keep")
    }

    @Test func mistakesInDefaults() throws {
        let feeds = expanded("{ a = ['x', 'y'] }")
        expectOneMistake("[defaults]\nevery = 'soon'\n" + feeds, saying: "c.toml:2:9: every")
        expectOneMistake("[defaults]\nevry = '1m'\n" + feeds, saying: "did you mean \"every\"")
        expectOneMistake("[defaults]\nurl = 'http://a.test'\n" + feeds, saying: "cannot be a default")
        #expect(try load("[defaults]\nunits = 'metric'\n" + feeds).warnings.first?.contains("no feed takes") == true)
    }

    @Test func aListMayBeAFileBesideItsConfig() throws {
        let folder = Folder()
        func chart(_ name: String) -> String {
            "[feeds.\(name)]\nprovider = 'apple-music'\ncountry = 'us'\nartists = { file = 'artists.txt' }\n"
        }
        try folder.write("artists.txt", "\u{FEFF}# ours\r\n Björk \r\n\r\n#1 Hits".utf8)
        try folder.write("pollerd.d/artists.txt", "Other\n".utf8)
        try folder.write("pollerd.d/b.toml", chart("b").utf8)
        let artists = try folder.load(chart("a").utf8).feeds.map {
            Set($0.recipe.options[MusicOptions.self].artists ?? [])
        }
        #expect(artists == [["Björk", "#1 Hits"], ["Other"]])

        try folder.write("paths.txt", "a\n\nb[\n".utf8)
        let found = mistakes { try folder.load((jsonFeed + "ignore = { file = 'paths.txt' }").utf8) }
        #expect(found.count == 1 && found[0].contains("ignore (paths.txt:3)"))
    }
}
