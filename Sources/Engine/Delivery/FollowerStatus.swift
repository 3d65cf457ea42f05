import Timekeeping

/// The events that a follower has given up on since it started.
package struct Skips: Sendable {
    package let count: Int
    package let lastEventID: Int64
    package let lastTime: Timestamp
    package let lastReason: String
    /// Whether nothing has been delivered since the last.
    package internal(set) var isOngoing = true
}

/// How far a follower has got.
package struct FollowerStatus: Sendable {
    package let name: String
    package let type: String
    /// The last event that it has taken.
    package let cursor: Int64
    /// How many events it has yet to take.
    package let lag: Int64
    /// Why delivery fails, while it does.
    package let error: String?
    /// Nil if it has skipped nothing.
    package let skips: Skips?
    /// A trouble that holds up no event, while it lasts.
    package var warning: String?
    /// When it will send, while it holds events back on purpose.
    package var waitsUntil: Timestamp?

    package init(name: String, type: String, cursor: Int64, record: DeliveryRecord, store: AsyncStore) {
        self.name = name
        self.type = type
        self.cursor = cursor
        lag = store.events.span.newest - cursor
        error = record.error
        skips = record.skips
    }
}
