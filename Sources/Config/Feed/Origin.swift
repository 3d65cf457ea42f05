import Feeds

/// Where a feed's replies come from.
package enum Origin: Sendable {
    /// The feed's `url`, or else its provider's.
    case web
    /// The data of other feeds, which `Configuration.graph` names.
    case feeds

    /// `provider` is nil when the feed names none that is known.
    init(_ table: Table, provider: (any Provider)?) {
        self = provider is DerivedFeed ? .feeds : .web
    }

    /// The keys that mean nothing for a feed of this origin. They are mistakes, and are not printed.
    var idleKeys: [String] {
        switch self {
        case .web: []
        case .feeds: Self.webKeys + ["every", "cron", "timezone", "timeout", "stale_after", "charset", "confirm"]
        }
    }

    /// Refuses the idle keys, and takes them out of the table.
    func removeIdleKeys(from table: inout Table) {
        for key in idleKeys where table.has(key) { table.remove(key, because: cause(ofRefusing: key)) }
    }

    private static let webKeys = [
        "url", "query", "headers", "method", "body", "auth", "tls", "proxy", "unix_socket", "budget", "cache",
        "long_poll", "pages",
    ]

    private func cause(ofRefusing key: String) -> String {
        let habit =
            switch key {
            case "every", "cron", "timezone", "confirm": "is read only when one of its inputs has new data"
            case "stale_after": "is stale when one of its inputs is"
            default: "makes no request, but reads the feeds in \"from\""
            }
        return "has no effect with provider \"feeds\", which \(habit)"
    }
}
