import Testing

@testable import Config

@Suite struct AlertKeysTests {
    private static let json = "[feeds.it]\nprovider = \"json\"\nurl = \"http://a.test/\"\n"
    private static let weather = "[feeds.it]\nprovider = \"open-meteo\"\nplace = \"Oslo\"\n"
    private static let derived = json + "[feeds.of]\nprovider = \"feeds\"\nfrom = [\"it\"]\n"

    @Test(arguments: [
        (
            json + #"alerts = [{ name = "a", when = "t >= 1 +" }]"#,
            "when: expected a path, a value or a function, but the expression ends, at column 9"
        ),
        (json + #"alerts = [{ name = "a" }]"#, "\"when\" is missing"),
        (json + #"alerts = [{ when = "t" }]"#, "\"name\" is missing"),
        (json + #"alerts = [{ name = "a b", when = "t" }]"#, "use up to 64 letters"),
        (json + #"alerts = [{ name = "a", when = "t", say = "{t" }]"#, "never closed"),
        (json + #"alerts = ["stale", { name = "stale", when = "t" }]"#, "two are called \"stale\""),
        (json + #"alerts = ["stael"]"#, "did you mean \"stale\"?"),
        (weather + #"alerts = ["frost"]"#, "needs a weather feed with forecast = true"),
        (weather + #"keep = "@.a""#, "gives no list"),
        (json + #"values = { a = "b + 1", b = "c", c = "a" }"#, "a → b → c → a"),
        (json + #"values = { a = "max(past(a, '1d'))" }"#, "its own past"),
        (
            json + "long_poll = { cursor = \"next\", param = \"after\", delta = true }\n" + #"values = { a = "1" }"#,
            "cannot be used with delta"
        ),
        (json + #"values = { a = 1 }"#, "expected an expression in a string"),
        (json + "history = false\n" + #"values = { a = "max(past(b, '1d'))" }"#, "needs the history"),
        (json + "ignore = [\"b\"]\n" + #"values = { a = "max(past(b.c, '1d'))" }"#, "`ignore` drops b"),
        (derived + #"values = { a = "max(past(it.t, '1d'))" }"#, "make it a value first"),
    ])
    func aMistakeNamesItsCause(text: String, cause: String) {
        let found = mistakes { try Configuration.load(text: text, named: "test.toml") }
        #expect(found.count == 1 && "\(found)".replacing("\\", with: "").contains(cause), "\(found)")
    }

    @Test func aReadyMadeAlertFollowsTheFeedCanBeAdjustedAndPrintsAsItReads() throws {
        let keys = "forecast = true\nunits = \"imperial\"\nhistory = false\n"
        let alerts = #"alerts = ["frost", "rain", { name = "stale", repeat = "1d" }]"#
        let config = try Configuration.load(text: Self.weather + keys + alerts, named: "test.toml")
        let read = config.feeds[0].recipe.options.alerts
        #expect(read.map(\.when.text) == ["forecast.low_24h <= 32", "forecast.rain_3h >= 0.0078", "stale()"])
        #expect(read.map { $0.until?.text } == ["forecast.low_24h >= 35.6", "forecast.rain_24h == 0", nil])
        #expect(read[2].repeatEvery == .seconds(86_400))
        let printed = try Configuration.load(text: config.effectiveText, named: "printed.toml")
        #expect(printed.feeds[0].fingerprint == config.feeds[0].fingerprint)
    }

    @Test func aPastBeyondTheRetentionIsAWarning() throws {
        let config = try Configuration.load(text: Self.json + #"values = { a = "max(past(b, '365d'))" }"#, named: "t")
        #expect(config.warnings.count == 1 && config.warnings[0].contains("only 90d"))
    }
}
