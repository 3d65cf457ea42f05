import Testing

@testable import Config

@Suite struct DerivedKeyTests {
    private func derived(_ name: String, from: String...) -> String {
        "[feeds.\(name)]\nprovider = \"feeds\"\nfrom = \(from)\n"
    }

    @Test func inputsKeepTheirOrderAndComeOnce() throws {
        let config = try load(
            jsonFeed + derived("b", from: "it") + derived("a", from: "it") + derived("z", from: "it", "*"))
        #expect(config.graph.inputs["z"] == ["it", "a", "b"])
        #expect(config.graph.levels == ["a": 1, "b": 1, "z": 2])
    }

    @Test func whatIsPrintedLoadsAgain() throws {
        let printed = try load(jsonFeed + derived("d", from: "i*")).effectiveText
        #expect(printed.contains(#"from = ["i*"]"#))
        #expect(try load(printed).effectiveText == printed)
    }

    @Test func aCycleIsToldOnceWithItsSteps() {
        let config = derived("top", from: "a") + derived("a", from: "it", "b") + derived("b", from: "a")
        expectOneMistake(jsonFeed + config, saying: "a → b → a")
        expectOneMistake(derived("a", from: "a"), saying: "a → a")
    }

    @Test func aChainHasALimit() {
        let chain = (1...33).map { derived("d\($0)", from: $0 == 1 ? "it" : "d\($0 - 1)") }
        #expect(mistakes(jsonFeed + chain.dropLast().joined()).isEmpty)
        expectOneMistake(jsonFeed + chain.joined(), saying: "32 deep")
    }

    @Test(arguments: [
        ("", "\"from\" is missing"), ("from = []", "the list is empty"), (#"from = ["its"]"#, "did you mean \"it\""),
        (#"from = ["x-*"]"#, "matches no feed"), (#"from = ["d*"]"#, "but this one"),
    ])
    func fromMustNameFeeds(keys: String, cause: String) {
        expectOneMistake(jsonFeed + "[feeds.d]\nprovider = \"feeds\"\n" + keys, saying: cause)
    }

    @Test(arguments: [
        #"url = "http://a.test""#, #"every = "1m""#, #"cron = "* * * * *""#, #"headers = { a = "b" }"#, "confirm = 2",
        "long_poll = {}", #"stale_after = "1h""#, #"timeout = "1s""#, #"api_key = "k""#, #"budget = "b""#,
    ])
    func keysOfRequestsAndSchedulesAreMistakes(key: String) {
        expectOneMistake(jsonFeed + derived("d", from: "it") + key, saying: "has no effect with provider \"feeds\"")
    }

    @Test func fromNeedsItsProvider() {
        expectOneMistake(jsonFeed + #"from = ["it"]"#, saying: "has no effect with provider \"json\"")
    }
}
