import Store

/// The events of one delivery. A follower holds it until that has ended, and several followers may hold the same one.
package final class EventBatch: Sendable {
    /// A sink needs room in the backlog for an event that is larger.
    package static let largestUncounted = 1 << 20

    package let events: [Event]
    private let giveBackRoom: (@Sendable () -> Void)?

    /// `giveBackRoom` is called once nobody holds the batch.
    package init(_ events: [Event], giveBackRoom: (@Sendable () -> Void)? = nil) {
        self.events = events
        self.giveBackRoom = giveBackRoom
    }

    deinit { giveBackRoom?() }

    /// Whether others may be waiting for it to be let go.
    var takesRoom: Bool { giveBackRoom != nil }
}
