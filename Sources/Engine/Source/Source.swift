import Config
import Feeds
import Polling
import Timekeeping

/// Where one feed's replies come from. The engine asks it for one at a time, and makes a new one when the feed's config
/// changes.
///
/// Only `fetch` is needed. The rest is for a source whose server sets limits, or that keeps a connection open.
package protocol Source: AnyObject {
    /// Gets the next reply. `done` is called once, on the loop, unless what this returns is cancelled first.
    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)?

    /// Why nothing may be fetched now, not even for a `refresh`.
    var refusal: Refusal? { get }
    /// The wait that the server has asked for, if one is in force.
    var hold: Delay? { get }
    /// The earliest next poll that lets the feed's quota last. Nil if it has no quota.
    func pace(at now: Timestamp) -> Delay?

    /// What a poll under way is doing, as `status` shows it.
    var activity: String? { get }
    /// Says that what `fetch` last gave is being stored. Until then, a poll may still be cancelled.
    func acknowledge(failure: PollError?)
    /// Lets go of whatever it holds between polls. The next `fetch`, if there is one, goes by its checkpoint alone.
    func rest()
}

extension Source {
    package var refusal: Refusal? { nil }
    package var hold: Delay? { nil }
    package func pace(at now: Timestamp) -> Delay? { nil }
    package var activity: String? { nil }
    package func acknowledge(failure: PollError?) {}
    package func rest() {}
}

/// Makes the feeds' sources, and keeps what they share.
package protocol SourceFactory: AnyObject {
    /// Moves to a new config. Returns whether any source's `pace` may now be different.
    @discardableResult
    func apply(_ configuration: Configuration) -> Bool

    /// `isEdited` says that the feed fetched something else until now.
    func source(for feed: FeedConfig, isEdited: Bool) -> any Source
}

/// What a source is told of the feed's earlier polls.
package struct PreviousPolls: Sendable {
    /// What the source gave with the last poll that was stored.
    package var checkpoint = Checkpoint()
    /// Whether the feed has data. If not, the outcome cannot be `unchanged`.
    package var hasData = false
    /// Whether the engine has to see the whole reply, even if it is the same as the last one.
    package var needsWholeReply = true
    /// Why the last poll failed, if it did.
    package var error: PollError?
    package var backfill = BackfillRecord()
    /// Whether someone waits for this poll, so that it should not wait for news.
    package var isRefresh = false
    /// When an alert or a value next needs a poll, with news or without.
    package var neededBy: Instant?
    /// Whether no other poll comes before or after this one, as in `try`.
    package var isOnlyPoll = false
}

/// A time before which a feed should not poll.
package struct Delay: Sendable {
    package let until: Timestamp
    /// As `status` shows it, after the time of the next poll.
    let reason: String

    package init(until: Timestamp, reason: String) {
        self.until = until
        self.reason = reason
    }
}

/// Why a request may not be made now.
package struct Refusal: Error, CustomStringConvertible {
    package let description: String
    package let until: Timestamp

    package init(_ description: String, until: Timestamp) {
        self.description = description
        self.until = until
    }

    /// For one that may end at any moment.
    init(_ description: String) { self.init(description, until: Timestamp(milliseconds: 0)) }
}
