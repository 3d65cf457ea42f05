import Testing

@testable import Config

@Suite struct SecretTests {
    @Test func noWayOfPrintingShowsIt() throws {
        let it = try feed("auth = { user = 'u', password = 'hunter2' }\nheaders.A = 'hunter2'")
        var text = "\(it.auth as Any) \(String(reflecting: it.headers))"
        dump(it, to: &text)
        #expect(text.contains(Secret.mask) && !text.contains("hunter2"))
    }

    @Test(arguments: ["k3y", "k3y\n", "k3y\r\n", "\u{FEFF}k3y\r\n\r\n"])
    func fromAFileBesideTheConfig(content: String) throws {
        let folder = Folder()
        try folder.write("keys/k", content.utf8)
        let config = try folder.load((jsonFeed + "body = { file = 'keys/k' }").utf8)
        #expect(config.feeds.first?.body == Secret("k3y", isReference: true))
    }

    @Test func fromTheEnvironment() throws {
        #expect(try feed("body = { env = 'PATH' }").body?.reveal().contains("/bin") == true)
    }

    @Test func credentialsAreFoundUnderEitherName() throws {
        let folder = Folder()
        let prefixed = try folder.write("pollerd_k", [1])
        #expect(Credentials.path(of: "k", directory: folder.path) == prefixed)
        let bare = try folder.write("k", [1])
        #expect(Credentials.path(of: "k", directory: folder.path) == bare)
        #expect(Credentials.path(of: "k", directory: nil) == "/etc/pollerd/credentials/k")
        expectOneMistake(jsonFeed + "body = { credential = '../k' }", saying: "credential's name")
    }

    @Test(arguments: ["{ file = '/no/such' }", "{ env = 'POLLERD_UNSET' }", "{ credential = 'pollerd-unset' }"])
    func anUnreadableOneStopsARunButNotACheck(reference: String) throws {
        let text = "[feeds.it]\nprovider = 'json'\nurl = \(reference)"
        expectOneMistake(text, saying: "c.toml:3:7: url: ")
        #expect(try Configuration.load(text: text, named: "c", secrets: .warnIfUnreadable).warnings.count == 1)
    }

    @Test func theEffectiveTextMasksThem() throws {
        let folder = Folder()
        try folder.write("url", "https://example.org/hunter2".utf8)
        let text = """
            translator = { provider = "google", api_key = "hunter2", url = "https://t.example/?k=hunter2" }
            sinks.a = { type = "webhook", url = { file = "url" }, headers.A = "hunter2" }
            sinks.b = { type = "mqtt", url = "mqtt://me:hunter2@broker" }
            feeds.a = { provider = "fixer", api_key = "hunter2", auth = { user = "hunter2", password = "" } }
            [feeds.b]
            provider = "json"
            url = "https://me:hunter2@example.org/path?key=hunter2"
            query.q = "hunter2"
            body = "hunter2"
            proxy = "socks5://me:hunter2@proxy:1080"
            """
        let printed = try folder.load(text.utf8).effectiveText
        #expect(!printed.contains("hunter2"))
        #expect(printed.contains("url = \"https://example.org/path?key=…\"\n"))
        #expect(printed.contains("url = \"https://example.org\"\n"))
        #expect(printed.contains("proxy = \"socks5://proxy:1080\"\n"))
    }

    @Test(arguments: [
        "body = t7654321", "body = f7654321", "body = n7654321", "body = 98765432198765432198765", "body = 0x7654321g",
        "body = 7654321e999", "body = \"7654321", "body = \"7654321\\q\"", "body = 'a' 7654321", "7654321",
        "body = 1\nbody = '7654321'", "proxy = 'x://7654321'", "headers = { 'Key: 7654321' = '' }",
        "headers.A = \"7654\\n321\"", "headers = 'Key: 7654321'", "auth = '7654321'", "body = ['7654321']",
        "auth = { token_url = '7654321', client_id = 'a', client_secret = 'b' }",
    ])
    func noMistakeQuotesOne(keys: String) {
        let found = mistakes(jsonFeed + keys)
        #expect(!found.isEmpty && !found.joined().contains("765"), "\(found)")
    }
}
