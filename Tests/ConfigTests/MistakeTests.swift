import Testing

@testable import Config

@Suite struct MistakeTests {
    @Test func allAtOnceInFileOrder() {
        let text = """
            [feeds.z]
            provider = "ecb"
            evry = "1h"
            place = "Oslo"
            timeout = "1M"
            fail_after = 3 times
            [feeds.a]
            provider = "opne-meteo"
            budget = "fre"
            [budgets.free]
            calls = 1
            [demon]
            """
        let expected = [
            "c.toml:3:1: unknown key \"evry\": did you mean \"every\"?",
            "c.toml:4:1: place: has no effect with provider \"ecb\"",
            "c.toml:5:11: timeout: \"M\" could be minutes or months: write \"m\" for minutes, or \"30d\"",
            "c.toml:6:16: this is not a number or a boolean: text needs quotes around it, as in \"10m\"",
            "c.toml:8:12: provider: unknown value \"opne-meteo\": did you mean \"open-meteo\"?",
            "c.toml:9:10: budget: unknown budget \"fre\": did you mean \"free\"?",
            "c.toml:10:10: free: \"per\" is missing",
            "c.toml:12:2: unknown key \"demon\": did you mean \"daemon\"?",
        ]
        #expect(mistakes(text) == expected)
    }

    @Test(arguments: [
        ("every = '99ms'", "at least 100ms"), ("every = true", "found a boolean"), ("every = 10:00:00", "a time"),
        ("every = '1h'\ncron = '@daily'", "not both"), ("timezone = 'UTC'", "without cron"),
        ("cron = '0 0 31 2 *'", "never fires"), ("cron = '@daily'\ntimezone = 'Paris'", "unknown time zone"),
        ("api_key = 'k'", "use query, headers or auth"), ("select = 'a'\nfields = { b = 'c' }", "not both"),
        ("select = 'a['", "not a JSONPath"), ("select = '/a/b'", "not a JSON Pointer"),
        ("ignore = '$'", "all the data"),
        ("confirm = 0", "from 1"), ("confirm = 1.5", "whole number"), ("fail_after = 1e300", "whole number"),
        ("max_body = '2GiB'", "to 1GiB"), ("max_body = '3 furlongs'", "unknown unit"), ("method = 'HEAD'", "unknown"),
        ("headers = { 'A B' = 'c' }", "header's name"), ("headers = { A = \"b\\r\\nC: d\" }", "line break"),
        ("headers = { A = 'b', a = 'c' }", "twice"), ("headers = { Content-Length = 1 }", "sets this header"),
        ("auth = { user = 'u' }", "\"password\" is missing"), ("auth = { user = 'u', bearer = 'b' }", "give one of"),
        ("auth.bearer = 'b'\nheaders.authorization = 'c'", "not both"), ("proxy = 'ftp://p'", "expected a URL"),
        ("proxy = 'p:1'\nunix_socket = '/s'", "no effect"), ("tls.key = '/dev/null'", "without cert"),
        ("tls.ca = '/no/such.pem'", "cannot read /no/such.pem"), ("body = { env = 'A', file = 'b' }", "exactly one"),
        ("pages = { next = 'link', param = 'p' }", "no effect"), ("long_poll.cursor = 'c'", "\"param\" is missing"),
        ("long_poll = { cursor = 'c', param = 'p' }\npages.next = 'link'", "cannot be combined"),
        ("long_poll = { cursor = 'c', param = 'p', delta = true }\nconfirm = 2", "no effect with delta"),
        ("lists = [{ path = 'a' }]", "path alone"),
        ("rules = [{ path = 'a' }]", "path alone"), ("rules = [{ path = 'a', hysteresis = 1 }]", "without levels"),
        ("rules = [{ path = 'a', min_change = -1 }]", "negative"),
        ("rules = [{ pth = 'a', quiet = true }]", "\"path\"?"),
        ("rules = [{ path = 'a', min_change = nan }]", "expected a number"),
        ("rules = [{ path = 'a', quiet = true, levels = 1 }]", "with quiet"),
        ("lists = [{ path = 'a', min_move = 2 }]", "without ranked"),
    ])
    func ofAJSONFeed(keys: String, cause: String) {
        expectOneMistake(jsonFeed + keys, saying: cause)
    }

    @Test(arguments: [
        ("", "\"provider\" is missing"), ("provider = 'rss'", "\"url\" is missing"),
        ("provider = 'fixer'", "\"api_key\" is missing"), ("provider = 'rss'\nulr = 'x'", "\"url\"?"),
        ("provider = 'rss'\nurl = 'file:///etc/hosts'", "http://"),
        ("provider = 'rss'\nurl = 'example.org'", "http://"),
        ("provider = 'rss'\nurl = 'http://a:b'", "not a valid URL"), ("provider = 'open-meteo'", "place"),
        ("provider = 'open-meteo'\nlatitude = 1", "\"longitude\" is missing"),
        ("provider = 'open-meteo'\nplace = ' '", "empty"), ("provider = 'open-meteo'\nplce = 'x'", "\"place\"?"),
        ("provider = 'open-meteo'\nlatitude = 91\nlongitude = 0", "c.toml:3:12: latitude"),
        ("provider = 'met-norway'\nplace = 'Oslo'\ncache = 'ignore'", "forbid"),
        ("provider = 'ecb'\nsymbols = []", "empty"), ("provider = 'ecb'\nbase = 'euro'", "three-letter"),
        ("provider = 'ecb'\nselect = 'a'", "no effect"), ("provider = 'ecb'\npages.next = 'link'", "no list"),
        ("provider = 'met-norway'\nlatitude = 1\nlongitude = 1\nlanguage = 'nb'", "no effect without place"),
        ("provider = 'deezer'\ncountry = 'nowhere'", "no effect"),
    ])
    func ofAProvider(keys: String, cause: String) {
        expectOneMistake("[feeds.it]\n" + keys, saying: cause)
    }

    @Test(arguments: [
        ("type = 'exec'\ncommand = 'echo hi'", "write a list"), ("type = 'exec'\ncommand = []", "empty"),
        ("type = 'exec'\ncommand = 'a'\nformat = 'text'", "no effect"), ("type = 'webhook'", "\"url\" is missing"),
        ("type = 'exec'\ncommand = 'a'\nfeeds = 'itt'", "did you mean \"it\"?"),
        ("type = 'exec'\ncommand = 'a'\ntypes = 'failed'\nops = 'added'", "no effect"),
        ("type = 'exec'\ncommand = 'a'\npaths = 'a[*]'", "one place"), ("type = 'mqtt'\nurl = 'http://b'", "mqtt://"),
        ("type = 'mqtt'\nurl = 'mqtt://b'\ntopic = 'a/#'", "no + or #"),
        ("type = 'mqtt'\nurl = 'mqtt://b'\npassword = 'p'", "needs a user"),
    ])
    func ofASink(keys: String, cause: String) {
        expectOneMistake(jsonFeed + "[sinks.s]\n" + keys, saying: cause)
    }

    @Test(arguments: [
        ("[feeds.'a b']\nprovider = 'ecb'", "name is 1 to 128"), ("[feeds.'..']\nprovider = 'ecb'", "name is 1 to 128"),
        ("[feeds.a.b]\nprovider = 'ecb'", "needs quotes"), ("[feeds]\nprovider = 'ecb'\nbase = 'USD'", "[feeds.NAME]"),
        ("[[feeds]]\nprovider = 'ecb'", "single brackets"), ("[hosts.example.org]\nspacing = 1", "needs quotes"),
        ("[hosts.'a.org:80']", "name alone"), ("[hosts.a]\n[hosts.A]", "already defined at c.toml:1"),
        ("daemon.metrics_listen = ':9772'", "numeric address"),
        ("daemon.metrics_listen = 'a.org:1'", "numeric address"),
        ("translator.provider = 'google'", "\"api_key\" is missing"),
        ("daemon.socket = '/" + String(repeating: "s", count: 107) + "'", "107 bytes"),
        (String(repeating: "a.", count: 100_000) + "a = 1", "too many dots"),
    ])
    func ofTheWhole(text: String, cause: String) {
        expectOneMistake(text, saying: cause)
    }

    @Test func aMessageStaysOneHarmlessLine() {
        #expect(mistakes("\"a\\u001B[2J\\nb\" = 1").map { $0.prefix(33) } == ["c.toml:1:1: unknown key \"a[2J b\":"])
    }
}
