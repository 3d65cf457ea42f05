import Feeds
import Timekeeping

/// The kinds of small named values that the store keeps beside events and versions.
package enum NoteKind: String, Sendable {
    /// A feed's record, the last reply of one that depends on the clock, and its last call against a budget.
    case feed, reply, call
    /// What a feed's comparison remembers, if that is little. See `StoredMemory`.
    case memory
    /// How the items of a feed's chart have fared, and which of its versions a `backfill` has joined to the rest.
    case chart, backfill
    case host, budget
    /// The last event that the journal or a sink has taken.
    case cursor
    /// What a sink has sent, or is sending, of the events after its cursor.
    case delivery
    /// The topics at which a sink has told Home Assistant of a feed.
    case discovery
    /// When a feed left the config.
    case removed

    /// The kinds whose notes are named after a feed, and go with it. So does its memory.
    static let ofFeeds: [NoteKind] = [.feed, .reply, .call, .chart, .backfill, .removed]
}

package enum Write: Sendable {
    /// Nil removes the note.
    case note(NoteKind, name: String, value: [UInt8]?)
    case version(feed: String, Version.Row)
    case dropPastVersions(feed: String)
    case dropAllVersions(feed: String)
    /// No version from `before` on may be made from one that is earlier.
    case dropVersions(feed: String, from: Timestamp, before: Timestamp)
    /// Moves the versions dated `from` or later back in time, in the same order, and the last of them to `newest`.
    case redateVersions(feed: String, from: Timestamp, back: Duration, newest: Timestamp)
    case window(feed: String, WindowUpdate)
    case dropWindow(feed: String, window: Int)
    /// Drops all that the feed's comparison remembers, its windows included.
    case dropMemory(feed: String)
    case cache(key: String, value: [UInt8])

    package static func cursor(_ id: Int64, of follower: String) -> Write {
        .note(.cursor, name: follower, value: Array(String(id).utf8))
    }
}

/// Changes that reach the store together or not at all.
package struct Commit: Sendable {
    package var writes: [Write]
    package var events: [NewEvent] = []
    /// Whether it must survive a power cut. Any commit survives a kill; this costs a disk flush.
    package var needsFlush: Bool

    package init(_ writes: [Write] = [], needsFlush: Bool = false) {
        self.writes = writes
        self.needsFlush = needsFlush
    }

    package var isEmpty: Bool { writes.isEmpty && events.isEmpty }
}
