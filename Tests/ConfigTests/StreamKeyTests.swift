import Testing

@testable import Config

@Suite struct StreamKeyTests {
    @Test func whatIsPrintedLoadsAgain() throws {
        let printed = try load(jsonFeed + "stream = true\ndelta = true\nstream_events = [\"a\"]").effectiveText
        let again = try #require(try load(printed).feeds.first)
        #expect(again.stream == StreamSettings(types: ["a"], delta: true))
        #expect(again.maxBody == 4 << 20)
        #expect(try !load(jsonFeed).effectiveText.contains("stream"))
    }

    @Test(arguments: [
        ("stream = true\nevery = \"1m\"", "has no effect with stream"),
        ("stream = true\nlong_poll = {}", "has no effect with stream"),
        ("stream = true\npages = { param = \"p\" }", "has no effect with stream"),
        ("stream = true\ndelta = true\nconfirm = 2", "has no effect with delta"),
        ("stream = false\ndelta = true", "without stream = true"),
        ("stream_events = [\"a\"]", "without stream = true"),
        ("long_poll = { cursor = \"a\", param = \"b\" }\ndelta = true", "goes inside long_poll"),
        ("straem = true\ndelta = true", "did you mean \"stream\""),
    ])
    func mistakesNameTheirCause(keys: String, cause: String) {
        expectOneMistake(jsonFeed + keys, saying: cause)
    }

    @Test func onlyAFeedWithItsOwnURLCanBeAStream() {
        expectOneMistake("[feeds.it]\nprovider = \"ecb\"\nstream = true", saying: "no effect with provider")
        expectOneMistake("[feeds.it]\nprovider = \"json\"\nfile = \"a\"\nstream = true", saying: "no effect with file")
    }

    @Test func aDefaultScheduleLeavesAStreamAlone() throws {
        let feeds = try load("[defaults]\nevery = \"1h\"\n" + jsonFeed + "stream = true").feeds
        #expect(feeds.first?.stream != nil)
    }

    @Test func streamAndDeltaStartAfreshButTheTypesDoNot() throws {
        #expect(try feed("stream = false").identity == feed("").identity)
        #expect(try feed("stream = true").identity != feed("").identity)
        #expect(try feed("stream = true").identity != feed("stream = true\ndelta = true").identity)
        #expect(try feed("stream = true").identity == feed("stream = true\nstream_events = [\"a\"]").identity)
    }
}
