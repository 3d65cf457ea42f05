import Feeds

/// Where a feed's replies come from.
package enum Origin: Sendable {
    /// The feed's `url`, or else its provider's.
    case web
    case command
    case file
    /// The data of other feeds, which `Configuration.graph` names.
    case feeds

    /// `provider` is nil when the feed names none that is known.
    init(_ table: Table, provider: (any Provider)?) {
        if provider is DerivedFeed {
            self = .feeds
        } else if table.mentions("command") {
            self = .command
        } else {
            self = table.mentions("file") ? .file : .web
        }
    }

    /// The keys that mean nothing for a feed of this origin. They are mistakes, and are not printed.
    var idleKeys: [String] {
        switch self {
        case .web: ["env"]
        case .command: Self.webKeys + ["file"]
        case .file: Self.webKeys + ["env"]
        case .feeds: Self.webKeys + Self.timerKeys + ["command", "env", "file", "timeout", "stale_after", "charset"]
        }
    }

    /// Refuses the idle keys, and takes them out of the table.
    func removeIdleKeys(from table: inout Table) {
        for key in idleKeys where table.has(key) { table.remove(key, because: cause(ofRefusing: key)) }
    }

    private static let timerKeys = ["every", "cron", "timezone", "confirm"]
    private static let webKeys = [
        "url", "query", "headers", "method", "body", "auth", "tls", "proxy", "unix_socket", "budget", "cache",
        "long_poll", "stream", "delta", "stream_events", "pages", "api_key",
        "geocoding_url", "forecast_url", "backfill", "backfill_url",
    ]

    private func cause(ofRefusing key: String) -> String {
        let derived = "has no effect with provider \"feeds\", which"
        return switch (self, key) {
        case (.feeds, "stale_after"): "\(derived) is stale when one of its inputs is"
        case (.feeds, _) where Self.timerKeys.contains(key): "\(derived) is read only when an input has new data"
        case (.feeds, _): "\(derived) reads nothing but the feeds in \"from\""
        case (_, "env"): "has no effect without command"
        case (_, "url"), (_, "file"): "give only one of url, command and file"
        default: "has no effect with \(self), which makes no request"
        }
    }
}
