import Documents
import Platform

extension DaemonClient {
    /// Has the daemon send a sink one message now, or only make it.
    package func test(sink: String, eventID: Int?, isDryRun: Bool) throws(ClientError) -> JSON {
        let query: Query = [("event", eventID.map(String.init)), ("dry_run", isDryRun ? "true" : nil)]
        // A try is bounded by the sink's own timeout, and may have to wait for one that is under way.
        return try json("/v1/sinks/\(sink.percentEncoded)/test", query, method: "POST", patience: .seconds(150))
    }
}
