import Documents
import HTTP

extension FeedDetails {
    static let keys = [
        "query", "headers", "method", "body", "auth", "tls", "proxy", "unix_socket", "timeout", "max_body", "cache",
        "budget", "fail_after", "stale_after", "max_unchanged", "pages", "history",
    ]
    /// Those whose reply has a body to watch.
    private static let methods = ["get", "post", "put", "patch", "delete", "options", "query", "propfind", "report"]

    init(_ table: Table, url: Secret?, budgets: Names) {
        self.init()
        geocodingURL = table["geocoding_url"].flatMap { $0.line().flatMap($0.checkedURL) }
        apiKey = table["api_key"]?.secretLine()
        query = table["query"]?.query() ?? []
        headers = table["headers"]?.headers() ?? []
        body = table["body"]?.secret()
        method = table["method"]?.choice(of: Self.methods)?.uppercased() ?? (table.has("body") ? "POST" : "GET")
        auth = table["auth"].flatMap(Auth.init)
        tls = table["tls"].flatMap(TLSFiles.init)
        proxy = table["proxy"]?.proxy()
        unixSocket = table["unix_socket"]?.socketPath()
        timeout = table["timeout"]?.duration() ?? timeout
        maxBody = table["max_body"]?.size(atMost: 1 << 30) ?? maxBody
        obeysCache = table["cache"]?.choice(of: ["obey", "ignore"]) != "ignore"
        budget = table["budget"].flatMap(budgets.resolve)
        failAfter = table["fail_after"]?.integer(in: 1...1_000_000) ?? failAfter
        staleAfter = table["stale_after"]?.duration()
        maxUnchanged = table["max_unchanged"]?.duration()
        pages = table["pages"].flatMap(Pages.init)
        keepsHistory = table["history"]?.boolean() ?? keepsHistory
        refuseConflicts(in: table, url: url)
    }

    private func refuseConflicts(in table: Table, url: Secret?) {
        if unixSocket != nil { table.refuse("proxy", because: "has no effect with unix_socket") }
        if obeysCache && table.has("long_poll") {
            table.refuse("cache", because: "has no effect with long_poll, which has no schedule to postpone")
        }
        guard auth != nil || tls?.cert != nil else { return }
        let address = url.flatMap { WebAddress($0.reveal()) }
        if headers.contains(where: { $0.name.lowercased() == "authorization" }) {
            table.refuse("auth", because: "give auth or an Authorization header, not both")
        } else if address?.userInfo != nil {
            table.refuse("auth", because: "give auth or a user in the url, not both")
        }
        if case .oauth = auth { return }
        if tls?.cert != nil && address?.scheme == "http" {
            table.refuse("tls", because: "a client certificate has no effect unless the url starts with https://")
        }
    }
}

extension Auth {
    fileprivate init?(_ setting: Setting) {
        let forms = [["user", "password"], ["bearer"], ["token_url", "client_id", "client_secret", "scopes"]]
        guard let table = setting.table(keys: forms.flatMap { $0 }) else { return nil }
        guard forms.count(where: { $0.contains(where: table.mentions) }) == 1 else {
            setting.refuse("give one of { user, password }, { bearer } and { token_url, client_id, client_secret }")
            return nil
        }
        if table.mentions("bearer") {
            guard let token = table["bearer"]?.secretLine() else { return nil }
            self = .bearer(token)
        } else if table.mentions("user") || table.mentions("password") {
            let user = table.required("user")?.verbatim()
            if user?.contains(":") == true { table["user"]?.refuse("basic authentication allows no colon in it") }
            guard let password = table.required("password")?.secret(), let user else { return nil }
            self = .basic(user: user, password: password)
        } else {
            let tokenURL = table.required("token_url")?.secretURL()
            let id = table.required("client_id")?.secretLine()
            let secret = table.required("client_secret")?.secretLine()
            let scopes = table["scopes"]?.items.compactMap { $0.line() } ?? []
            guard let tokenURL, let id, let secret else { return nil }
            let words = scopes.flatMap { $0.split(separator: " ").map(String.init) }
            self = .oauth(OAuthClient(tokenURL: tokenURL, clientID: id, clientSecret: secret, scopes: words))
        }
    }
}

extension TLSFiles {
    fileprivate init?(_ setting: Setting) {
        guard let table = setting.table(keys: ["ca", "cert", "key"]), !table.members.isEmpty else { return nil }
        if !table.mentions("cert") { table.refuse("key", because: "has no effect without cert") }
        self.init(ca: table["ca"]?.pemFile(), cert: table["cert"]?.pemFile(), key: table["key"]?.pemFile())
    }
}

extension Pages {
    fileprivate init?(_ setting: Setting) {
        guard let table = setting.table(keys: ["next", "param", "max"]) else { return nil }
        param = table["param"]?.token()
        max = table["max"]?.integer(in: 1...100_000) ?? max
        guard let source = table.required("next") else { return nil }
        if source.value.text.trimmed.lowercased() == "link" {
            table.refuse("param", because: "has no effect with next = \"link\", which gives a whole URL")
            next = .link
        } else {
            guard let path = source.jsonPath() else { return nil }
            next = .path(path)
        }
    }
}

extension Setting {
    fileprivate func proxy() -> Secret? {
        secret { text in
            guard let line = checkedLine(text) else { return nil }
            return ProxyAddress(line) == nil ? refused("expected a URL such as \"http://HOST:3128\"") : line
        }
    }
}

/// A proxy's URL. Without a scheme it is HTTP, as in the proxy variables.
struct ProxyAddress {
    private static let schemes = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"]

    /// Without the user info.
    let printable: String

    init?(_ text: String) {
        let scheme = Self.schemes.map { $0 + "://" }.first(where: text.lowercased().hasPrefix) ?? ""
        let rest = text.dropFirst(scheme.count).dropLast(text.hasSuffix("/") ? 1 : 0)
        let host = rest.lastIndex(of: "@").map { rest[$0...].dropFirst() } ?? rest
        guard Authority(host) != nil, !String(rest).includes("://") else { return nil }
        printable = scheme + host
    }
}
