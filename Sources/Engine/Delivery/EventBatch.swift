import Store

/// The events of one delivery. A follower holds it until that has ended, and several followers may hold the same one.
package final class EventBatch: Sendable {
    package let events: [Event]

    package init(_ events: [Event]) { self.events = events }
}
