import Documents
import Feeds
import Timekeeping

/// Everything that the config files say, checked and with the defaults filled in.
package struct Configuration: Sendable {
    package static let maxFeeds = 100_000

    package var daemon = DaemonSettings()
    /// By host name, in lower case.
    package var hosts: [String: HostSettings] = [:]
    package var budgets: [String: BudgetSettings] = [:]
    /// In the order of the files.
    package var feeds: [FeedConfig] = []
    package var sinks: [SinkConfig] = []
    package var translator: TranslatorConfig?
    /// Each as `FILE:LINE:COLUMN: cause`.
    package var warnings: [String] = []

    package init() {}
}

package struct DaemonSettings: Equatable, Sendable {
    package var socket: String?
    package var stateDir: String?
    package var contact: String?
    package var retention = Duration.seconds(90 * 86_400)
    package var maxStore = 1 << 30
    package var metricsListen: ListenAddress?

    package init() {}
}

package struct ListenAddress: Equatable, Sendable, CustomStringConvertible {
    /// A numeric IPv4 or IPv6 address, without brackets.
    package let host: String
    package let port: UInt16

    package init(host: String, port: UInt16) {
        self.host = host
        self.port = port
    }

    package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }
}

package struct HostSettings: Equatable, Sendable {
    package var connections = 6
    package var spacing = Duration.zero

    package init() {}
}

package struct BudgetSettings: Equatable, Sendable {
    package let calls: Int
    package let per: Period

    package init(calls: Int, per: Period) {
        self.calls = calls
        self.per = per
    }
}

package struct TranslatorConfig: Equatable, Sendable {
    package let service: TranslationService
    package let url: Secret?
    package let apiKey: Secret?
    package let budget: String?
}
