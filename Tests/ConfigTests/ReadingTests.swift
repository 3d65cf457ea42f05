import Documents
import Feeds
import Testing
import Timekeeping

@testable import Config

@Suite struct ReadingTests {
    @Test func anEmptyConfigIsValid() throws {
        let config = try load("")
        #expect(config.feeds.isEmpty)
        #expect(config.daemon.retention.brief == "90d")
        #expect(config.daemon.maxStore == 1_073_741_824)
    }

    @Test func feedDefaults() throws {
        let expected = """
            provider = "json"
            confirm = 1
            url = "https://example.org/data"
            every = "5m"
            cache = "obey"
            method = "GET"
            timeout = "30s"
            max_body = "32MiB"
            fail_after = 3
            history = true

            """
        #expect(try load(jsonFeed).effectiveText.hasSuffix("[feeds.it]\n" + expected))
    }

    @Test func sections() throws {
        let config = try load(
            jsonFeed + """
                [daemon]
                retention = "7d"
                max_store = "1.5 MB"
                metrics_listen = "[::1]:9772"
                [hosts."API.example.org"]
                spacing = 0.25
                [budgets.free]
                calls = 100
                per = "Month"
                [translator]
                provider = "libretranslate"
                budget = "free"
                """)
        #expect(config.daemon.maxStore == 1_500_000)
        #expect(config.daemon.metricsListen == ListenAddress(host: "::1", port: 9772))
        #expect(config.hosts["api.example.org"]?.spacing.brief == "250ms")
        #expect(config.budgets == ["free": BudgetSettings(calls: 100, per: .month)])
        #expect(config.translator?.budget == "free")
        #expect(config.feeds.first?.recipe.options.retention.brief == "7d")
    }

    @Test func decimalsAreExact() throws {
        let it = try feed("rules = [{ path = 'é', levels = [1_000.5e-1, 0.30000000000000000001], min_change = +0.1 }]")
        let rule = try #require(it.recipe.options.rules.first)
        #expect(rule.levels?.map(\.description) == ["0.30000000000000000001", "100.05"])
        #expect(rule.minChange == Number("0.1").map(Threshold.absolute))
    }

    @Test func fieldsKeepTheirOrder() throws {
        #expect(
            try feed("fields = { z = 'a', a = 'b' }").recipe.options[DocumentOptions.self].fields?.map(\.name) == [
                "z", "a",
            ])
    }

    @Test func aBodyMeansPOST() throws {
        #expect(try feed("body = 'x'").method == "POST")
        #expect(try feed("body = 'x'\nmethod = 'put'").method == "PUT")
    }

    @Test func everyBesideALongPollOnlyWarns() throws {
        let config = try load(jsonFeed + "every = '1h'\nlong_poll = { cursor = 'header:X-At', param = 'at' }")
        #expect(config.warnings.map { $0.prefix(27) } == ["c.toml:4:1: every: not used"])
        guard case .longPoll(let longPoll) = config.feeds.first?.schedule else {
            Issue.record("not a long poll")
            return
        }
        #expect(longPoll == LongPoll(cursor: .header("X-At"), param: "at"))
    }

    @Test func anMQTTBrokerFromItsURL() throws {
        let sink = try load("[sinks.s]\ntype = 'mqtt'\nurl = 'mqtts://me:p%40ss@Broker.example'").sinks.first
        var broker = MQTTTarget.defaults
        broker.host = "broker.example"
        broker.port = 8883
        broker.usesTLS = true
        broker.user = "me"
        broker.password = Secret("p@ss")
        #expect(sink?.target == .mqtt(broker))
    }

    @Test func sinkPathsBecomePointers() throws {
        let paths = #"["rates.USD", "/items/id=7", "$['a/b'][12].c", "$"]"#
        let sink = try load("[sinks.s]\ntype = 'exec'\ncommand = 'cat'\npaths = \(paths)").sinks.first
        #expect(sink?.paths == ["/rates/USD", "/items/id=7", "/a~1b/12/c", ""])
    }

    @Test func defaultPaths() {
        #expect(Configuration.defaultPath(isRoot: true, configHome: "/x", home: "/h") == "/etc/pollerd/pollerd.toml")
        #expect(Configuration.defaultPath(isRoot: false, configHome: "/x", home: "/h") == "/x/pollerd/pollerd.toml")
        let fallback = Configuration.defaultPath(isRoot: false, configHome: "x", home: "/h")
        #expect(fallback == "/h/.config/pollerd/pollerd.toml")
    }

    @Test func theEffectiveTextReadsBackAsItself() throws {
        let text = """
            hosts."example.org".connections = 2
            budgets.b = { calls = 1, per = "day" }
            sinks.a = { type = "exec", command = ["echo", "a \\"b\\"\\u007F"], paths = "$", feeds = "x.y" }
            sinks.b = { type = "mqtt", url = "mqtt://[::1]", topic = "t/" }
            sinks.c = { type = "webhook", url = "http://example.org/", ops = "moved" }
            [feeds."x.y"]
            provider = "met-norway"
            latitude = -1.5
            longitude = 2
            cron = "@daily"
            timezone = "asia/tokyo"
            budget = "b"
            rules = [{ path = "a", min_change = "1%", levels = [1e30, 2], hysteresis = 0.5 }]
            [feeds.paged]
            provider = "json"
            url = "http://example.org/"
            fields = { "a b" = "$['c']" }
            pages = { next = "n", param = "p" }
            lists = { path = "$", ranked = true, moves = "all" }
            [feeds.held]
            provider = "xml"
            url = "http://example.org/"
            long_poll = { cursor = "c", param = "p", delta = true }
            """
        let config = try load(text)
        let again = try load(config.effectiveText)
        #expect(again.effectiveText == config.effectiveText)
        #expect(again.feeds.map(\.fingerprint) == config.feeds.map(\.fingerprint))
        #expect(again.sinks == config.sinks)
    }
}
