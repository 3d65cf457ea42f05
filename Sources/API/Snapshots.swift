import Config
import Documents
import Engine
import Feeds
import Store
import Timekeeping

/// Feeds as the socket's JSON shows them.
package struct Snapshots {
    let engine: Engine

    package init(engine: Engine) { self.engine = engine }

    /// The snapshot without its data.
    package func overview(of feed: FeedRunner) -> JSON { stamp.overview(of: feed.status) }

    /// The whole snapshot, as JSON text. `done` may be called before this returns.
    package func read(_ feed: FeedRunner, done: @escaping (Result<[UInt8], StoreError>) -> Void) {
        feed.readData({ [overview = overview(of: feed)] data in Self.join(overview, data: data) }, done: done)
    }

    /// The snapshot as it was at `time`, or nil if that is not kept.
    func read(_ feed: FeedRunner, at time: Timestamp, done: @escaping (Result<[UInt8]?, StoreError>) -> Void) {
        feed.readPast(
            at: time, { [stamp] status, data in Self.join(stamp.overview(of: status), data: data) }, done: done)
    }

    private var stamp: Stamp { Stamp(store: engine.store.id, eventID: engine.store.events.span.newest) }

    /// Splices the data in as text, since it may be large.
    private static func join(_ overview: JSON, data: JSON?) -> [UInt8] {
        var bytes = overview.bytes
        bytes.removeLast()
        bytes.reserveCapacity(bytes.count + (data?.byteCount ?? 0) + 16)
        bytes += #","data":"#.utf8
        (data ?? .null).append(to: &bytes)
        bytes.append(UInt8(ascii: "}"))
        return bytes
    }
}

/// The place in the event log that a snapshot goes with, from which a reader can follow on.
private struct Stamp: Sendable {
    let store: String
    let eventID: Int64

    func overview(of status: FeedStatus) -> JSON {
        func text(_ text: String?) -> JSON { text.map { JSON($0) } ?? .null }
        let provider = status.config.recipe.provider
        return JSON(object: [
            "feed": JSON(status.config.name),
            "provider": JSON(provider.name),
            "kind": JSON(provider.kind.rawValue),
            "state": JSON(status.state.rawValue),
            "stale": JSON(status.isStale),
            "noisy": JSON(status.isNoisy),
            "error": status.error?.json ?? .null,
            "warnings": JSON(array: status.warnings.map { JSON($0) }),
            "alerts": JSON(array: status.alerts.map { JSON($0) }),
            "checked_at": text(status.checkedAt?.description),
            "succeeded_at": text(status.succeededAt?.description),
            "changed_at": text(status.changedAt?.description),
            "next_poll_at": text(status.nextPollAt?.description),
            "next_poll_reason": text(status.nextPollReason),
            "headline": text(status.headline),
            "credit": text(provider.credit),
            "store": JSON(store),
            "event_id": JSON(eventID),
        ])
    }
}
