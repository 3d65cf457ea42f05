import Documents
import Feeds
import HTTP

/// Where a feed's replies come from, how it asks for them, and when it counts as failing or stale.
@usableFromInline
package struct FeedDetails: Equatable, Sendable {
    package internal(set) var origin = Origin.web
    package var from: [FeedPattern] = []
    package var command: [String] = []
    package var env: [NamedSecret] = []
    /// Where the command runs.
    package private(set) var commandFolder: String?
    package var file: String?

    package var geocodingURL: String?
    package var apiKey: Secret?

    package var query: [NamedSecret] = []
    package var headers: [NamedSecret] = []
    package var method = "GET"
    package var body: Secret?
    package var auth: Auth?
    package var tls: TLSFiles?
    package var proxy: Secret?
    package var unixSocket: String?
    package var timeout = Duration.seconds(30)
    package var maxBody = 32 << 20
    package var budget: String?

    package var failAfter = 3
    package var staleAfter: Duration?
    package var maxUnchanged: Duration?
    package var pages: Pages?
    package var keepsHistory = true
}

extension FeedDetails {
    static let originKeys = declare([
        Key(
            "from", \.from, .feedPatterns, edit: .startsAfresh,
            help: "Required: the feeds to read, by name or by glob, such as `[\"paris\", \"chart-*\"]`"
        ).only(for: Providers.names { $0 is DerivedFeed }).listed(under: .provider),
        Key(
            "command", \.command, .command, edit: .startsAfresh,
            help:
                "Instead of `url`: a program and its arguments, as a list that no shell reads. Its output is the reply"
        ).omitted { $0.command.isEmpty },
        Key(
            "env", \.env, .variables, edit: .startsAfresh { storedFields("env", of: $0) },
            help: "A table of variables for `command`"),
        Key(
            "file", \.file, .filePath, edit: .startsAfresh, help: "Instead of `url`: a file, whose content is the reply"
        ),
    ])

    static let serviceKeys = declare([
        Key(
            "geocoding_url", \.geocodingURL, .plainURL, default: "Open-Meteo's",
            edit: .startsAfresh { [DigestField("geocoding_url", storedSpelling(ofURL: $0))] },
            help: "Where `place` is looked up"
        ).only(for: Recipe.providers(withKey: "place")),
        Key(
            "api_key", \.apiKey, .secretLine, help: "Required for \(Providers.names { $0.apiKey == .required }.asCode)"
        ).only(for: Providers.names { $0.apiKey != .unused }),
    ])

    static let requestKeys = declare([
        Key(
            "query", \.query, .datedQuery, edit: .startsAfresh { storedFields("query", of: $0) },
            help: "A table of parameters"),
        Key("headers", \.headers, .headers, help: "A table of header fields"),
        Key(
            "method", \.method, .text { $0.choice(of: methods)?.uppercased() },
            default: "`\"GET\"`, or `\"POST\"` with a `body`", edit: .startsAfresh,
            help: methods.map { $0.uppercased() }.asChoices),
        Key(
            "body", \.body, .datedSecret, edit: .startsAfresh,
            help: "One that is JSON gets `Content-Type: application/json`, unless `headers` sets one"),
        Key(
            "auth", \.auth, .auth,
            help: """
                `{ user, password }`, `{ bearer }`, or for OAuth2 client credentials \
                `{ token_url, client_id, client_secret, scopes }`. Like `headers`, `api_key` and the client \
                certificate, it goes to the origin of `url` alone, not to one that a redirect or a next page names
                """),
        Key(
            "tls", \.tls, .table,
            help: "PEM files, each a path or `{ credential = \"NAME\" }`. Certificates are always verified"),
        Key(
            "proxy", \.proxy, .proxy, default: "`https_proxy` and the like",
            help: "An `http`, `https`, `socks4`, `socks4a`, `socks5` or `socks5h` URL"),
        Key(
            "unix_socket", \.unixSocket, .socketPath, edit: .startsAfresh,
            help: "Send the request over this socket instead of to the URL's host"),
        Key(
            "timeout", \.timeout, .duration,
            help: "How long a request or a command may take, a file may be in the writing, or a stream may take to open"
        ),
        Key(
            "max_body", \.maxBody, .size(atMost: 1 << 30), default: "`\"32MiB\"`, or `\"4MiB\"` with `stream`",
            help: "The largest reply, once unpacked. 1 GiB at most"),
        Key("budget", \.budget, .budgetName, help: "The name of a budget").listed(under: .schedule),
    ])

    static let healthKeys = declare([
        Key(
            "fail_after", \.failAfter, .integer(in: 1...1_000_000), default: "`3`, or `1` with `from`",
            help: "How many failed polls in a row make a `failed` event"),
        Key(
            "stale_after", \.staleAfter, .duration, default: "Three intervals, plus any delay by a cache or budget",
            help: "The data is stale after this long without a successful poll"),
        Key(
            "max_unchanged", \.maxUnchanged, .duration, default: "Never",
            help: "The data is stale after being the same for this long"),
        Key(
            "pages", \.pages, .table, edit: .startsAfresh { $0.storedFields },
            help: "A table, to fetch every page and join their lists"
        ).listed(under: .pages),
        Key("history", \.keepsHistory, .boolean, help: "`false` keeps no past snapshots"),
    ])

    private static let keyLists = [originKeys, serviceKeys, requestKeys, healthKeys]

    /// Those whose reply has a body to watch.
    private static let methods = ["get", "post", "put", "patch", "delete", "options", "query", "propfind", "report"]

    private static func declare(_ keys: [Key<FeedDetails>]) -> KeyList<FeedDetails> {
        KeyList(keys, defaults: FeedDetails())
    }

    private static func storedFields(_ key: String, of members: [NamedSecret]) -> [DigestField] {
        members.sorted { $0.name < $1.name }.flatMap { member in
            let form = member.value.isTemplate ? "template" : "value"
            return [DigestField(key, member.name), DigestField(form, member.value.storedSpelling)]
        }
    }

    var digestParts: [StoredDigest.Part] { Self.keyLists.flatMap { $0.digestParts(of: self) } }

    init(_ table: Table, origin: Origin, url: Secret?) {
        self.init()
        self.origin = origin
        // The same inputs would fail again, and there may be no second poll until they change.
        if origin == .feeds { failAfter = 1 }
        if table.asksForStream { maxBody = StreamSettings.defaultMaxBody }
        for keys in Self.keyLists { keys.read(table, into: &self) }
        commandFolder = table["command"]?.configFolder()
        if table.has("body") && !table.has("method") { method = "POST" }
        if tls == TLSFiles() { tls = nil }

        if !table.mentions("place") { table.refuse("geocoding_url", because: "has no effect without place") }
        if !keepsHistory { table.refuse("backfill", because: "has no effect with history = false") }
        if unixSocket != nil { table.refuse("proxy", because: "has no effect with unix_socket") }
        if auth != nil || tls?.cert != nil { refuseConflictingCredentials(in: table, url: url) }
    }

    private func refuseConflictingCredentials(in table: Table, url: Secret?) {
        let address = url.flatMap { WebAddress($0.reveal()) }
        if headers.contains(where: { $0.name.lowercased() == "authorization" }) {
            table.refuse("auth", because: "give auth or an Authorization header, not both")
        } else if address?.userInfo != nil {
            table.refuse("auth", because: "give auth or a user in the url, not both")
        }
        // The token's URL may be the one that wants the certificate.
        if case .oauth = auth { return }
        if tls?.cert != nil && address?.scheme == "http" {
            table.refuse("tls", because: "a client certificate has no effect unless the url starts with https://")
        }
    }
}

extension TLSFiles: KeyedTable {
    static let defaults = TLSFiles()
    static let keys = declare([
        Key("ca", \.ca, .pemFile, default: "The system's", help: "The authorities to trust"),
        Key("cert", \.cert, .pemFile, help: "A client certificate"),
        Key("key", \.key, .pemFile, help: "That certificate's private key"),
    ])

    func finish(reading table: Table) {
        if !table.mentions("cert") { table.refuse("key", because: "has no effect without cert") }
    }
}

extension ValueType where Value == [FeedPattern] {
    fileprivate static var feedPatterns: Self {
        Self(
            read: { setting in
                if setting.value.kind == .array, setting.items.isEmpty {
                    return setting.refused("the list is empty: name a feed")
                }
                return list(of: .feedPattern).read(setting)
            }, write: list(of: .feedPattern).write)
    }
}

extension ValueType where Value == String {
    /// A URL that cannot be given by reference. It is printed as carefully as one that can.
    static var plainURL: Self {
        Self(read: { $0.line().flatMap($0.checkedURL) }, write: { .secret(Secret($0), shown: \.printableURL) })
    }
}

/// A URL as a feed's identity has it: without the user info, which is authentication and not what is fetched.
func storedSpelling(ofURL url: String) -> String {
    WebAddress(url)?.withoutUserInfo ?? url
}
