import Config
import Engine

/// What the routes need of the process that serves them.
package protocol Supervisor: AnyObject {
    var configuration: Configuration { get }
    /// The log, and then each sink.
    var followers: [FollowerStatus] { get }
    /// Nil unless the store is shared.
    var standing: Standing? { get }
    /// Sends a sink one message now, or only makes it.
    func test(
        sink: String, eventID: Int64?, isDryRun: Bool, done: @escaping (Result<SinkTrial, SinkTrial.Refusal>) -> Void)
    /// Reads the config again. If it has mistakes, the error is `ConfigErrors` and the old one keeps running.
    func reload(done: @escaping (Result<ReloadReport, any Error>) -> Void)
}

package struct ReloadReport {
    let feeds: Engine.Reload
    let warnings: [String]

    package init(feeds: Engine.Reload, warnings: [String]) {
        self.feeds = feeds
        self.warnings = warnings
    }
}
