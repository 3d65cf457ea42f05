import Documents
import Timekeeping

/// A feed as the daemon reports it.
package struct Snapshot: Sendable {
    package let json: JSON

    package init(_ json: JSON) { self.json = json }

    package var feed: String { json["feed"]?.string ?? "" }
    package var kind: String? { json["kind"]?.string }
    package var state: String { json["state"]?.string ?? "" }
    package var isPaused: Bool { state == "paused" }
    package var isStale: Bool { json["stale"]?.bool ?? false }
    package var isNoisy: Bool { json["noisy"]?.bool ?? false }
    package var headline: String? { json["headline"]?.string }
    package var error: String? { json["error"]?["message"]?.string }
    package var warnings: [String] { json["warnings"]?.elements?.compactMap(\.string) ?? [] }
    /// The names of those in force.
    package var alerts: [String] { json["alerts"]?.elements?.compactMap(\.string) ?? [] }
    package var checkedAt: Timestamp? { json["checked_at"]?.timestamp }
    package var changedAt: Timestamp? { json["changed_at"]?.timestamp }
    package var succeededAt: Timestamp? { json["succeeded_at"]?.timestamp }
    package var nextPollAt: Timestamp? { json["next_poll_at"]?.timestamp }
    package var nextPollReason: String? { json["next_poll_reason"]?.string }
    package var eventID: Int { json["event_id"]?.int ?? 0 }

    /// Nil until the first success. After it, a reply of `null` is data like any other.
    package var data: JSON? {
        let data = json["data"]
        if data?.kind == .null, succeededAt == nil { return nil }
        return data
    }
}
