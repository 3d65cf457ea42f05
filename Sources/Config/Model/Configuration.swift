/// Everything that the config files say, checked and with the defaults filled in.
package struct Configuration: Sendable {
    package static let maxFeeds = 100_000

    package var daemon = DaemonSettings()
    /// By host name, in lower case.
    package var hosts: [String: HostSettings] = [:]
    package var budgets: [String: BudgetSettings] = [:]
    /// In the order of the files.
    package var feeds: [FeedConfig] = []
    package var graph = FeedGraph()
    package var sinks: [SinkConfig] = []
    package var translator: TranslatorConfig?
    /// Each as `FILE:LINE:COLUMN: cause`.
    package var warnings: [String] = []

    package init() {}
}
