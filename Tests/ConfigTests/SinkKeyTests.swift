import Documents
import Testing

@testable import Config

@Suite struct SinkKeyTests {
    private static let hook = "type = 'webhook'\nurl = 'http://h/x'\n"
    private static let ntfy = hook + "format = 'ntfy'\n"
    private static let mail = "type = 'email'\nfrom = 'a@b.org'\nto = 'c@d.org'\n"

    private func sink(_ keys: String) throws -> SinkConfig {
        try #require(try load(jsonFeed + "[sinks.s]\n" + keys).sinks.first)
    }

    @Test(arguments: [
        (ntfy + "message = '{summary'", "never closed"), (ntfy + "title = '{a[}'", "not a path"),
        (ntfy + "link = 'ftp://{feed}'", "starts with http"), (ntfy + "chat = 5", "no effect"),
        (ntfy + "body = 'x'", "would replace"), (hook + "title = 'x'", "set format or body"),
        (hook + "format = 'telegram'", "\"chat\" is missing"), (hook + "format = 'telegram'\nchat = 'me'", "number"),
        (hook + "format = 'telegramm'\nchat = 5", "did you mean \"telegram\"?"),
        (hook + #"body = '{"text": "{summary}"}'"#, "{{ and }}"), (hook + "body = 'text={summary}'", "not be JSON"),
        (hook + "quiet_hours = '10pm-7am'", "24-hour"), (hook + "quiet_hours = '07:00-07:00'", "same time"),
        (hook + "quiet_hours = '22:00-24:30'", "24-hour"), (hook + "digest = '7'", "5 fields"),
        (hook + "digest = '@daily'\nbatch = '1m'", "not both"), (hook + "timezone = 'UTC'", "no effect"),
        (hook + "alerts = 'frost'\ntypes = 'changed'", "no effect"), (hook + "feeds = 'x-*'", "matches no feed"),
        (hook + "each = 'change'\ntypes = 'failed'", "no effect"),
        ("type = 'mqtt'\nurl = 'mqtt://b'\nbatch = '1m'", "no effect"), (mail + "url = 'https://m'", "smtp://"),
        (mail + "url = 'smtp://m'\nuser = 'u'", "needs a password"),
        ("type = 'email'\nurl = 'smtp://m'\nfrom = 'me'\nto = 'c@d.org'", "expected an address"),
        ("type = 'email'\nurl = 'smtp://m'\nfrom = 'a@b'\nto = 'c@d.org, e@f.org'", "as a list"),
    ])
    func aMistake(keys: String, cause: String) {
        expectOneMistake(jsonFeed + "[sinks.s]\n" + keys, saying: cause)
    }

    @Test(
        arguments: [
            ("{sumary}", "did you mean \"summary\"?"), ("{item.title}", "it needs each = \"change\""),
            ("{rates.USD:.2}", "did you mean \"data.rates\"?"), ("{feed} {data.any} {/error/kind} {$..x}", nil),
        ] as [(String, String?)])
    func aFieldThatNoEventHasIsWarnedOf(template: String, advice: String?) throws {
        let warnings = try load(jsonFeed + "[sinks.s]\n" + Self.ntfy + "message = '\(template)'").warnings
        #expect(warnings.map { $0.hasSuffix(advice ?? "") } == (advice == nil ? [] : [true]), "\(warnings)")
    }

    @Test(arguments: [
        ("smtp://localhost", false), ("smtp://127.0.0.2:2525", false), ("smtp://[::1]", false),
        ("smtps://localhost", true), ("smtp://mail.example.org:587", true), ("smtp://127.0.0.1.example.org", true),
    ])
    func mailGoesInTheClearOnlyToLoopback(url: String, requiresTLS: Bool) throws {
        guard case .email(let mail) = try sink(Self.mail + "url = '\(url)'").target else { throw CancellationError() }
        #expect(mail.requiresTLS == requiresTLS && mail.server == url)
    }

    @Test(arguments: [("stale", 0), ("stael", 1)])
    func anAlertThatNoFeedHasIsWarnedOf(name: String, count: Int) throws {
        let warnings = try load(jsonFeed + "alerts = ['stale']\n[sinks.s]\n" + Self.ntfy + "alerts = '\(name)'")
            .warnings
        #expect(warnings.count == count && warnings.allSatisfy { $0.hasSuffix("did you mean \"stale\"?") })
    }

    @Test func aGlobChoosesFeeds() throws {
        let feeds = ["chart-us", "chart-gb"].map { "[feeds.\($0)]\nprovider = 'deezer'\n" }.joined()
        let charts = try sink(Self.hook + "feeds = 'chart-*'\n" + feeds)
        #expect(["chart-us", "chart-gb", "paris"].map(charts.hears) == [true, true, false])
    }

    @Test(arguments: [
        ntfy + "feeds = 'i*'\neach = 'change'\ntitle = \"{label}\\n{{\"\nbatch = '2m'\nquiet_hours = '22:00-07:00'",
        hook + "format = 'telegram'\nchat = -100\nalerts = 'x'\ndigest = '0 7 * * *'\ntimezone = 'Asia/Tokyo'",
        hook + #"body = '{{"a": {id}}}'"#,
        "type = 'email'\nurl = 'smtps://m:466'\nfrom = 'Mé <a@b>'\nto = ['c@d', 'e@f']",
    ])
    func whatIsPrintedReadsTheSame(keys: String) throws {
        let printed = try load(jsonFeed + "[sinks.s]\n" + keys).effectiveText
        #expect(try load(printed).effectiveText == printed)
        let again = try #require(try load(printed).sinks.first)
        #expect(try again.message == sink(keys).message && again.timetable == sink(keys).timetable)
    }
}
