import Documents
import Timekeeping

package enum EventType: String, CaseIterable, Sendable { case initial, changed, failed, recovered, alert, resolved }

/// An event that has no id yet.
package struct NewEvent: Sendable {
    let time: Timestamp
    let feed: String
    let type: EventType
    private let name: String?
    private let summary: String
    private let data: JSON?
    private let changes: JSON?
    private let error: JSON?

    package init(
        _ type: EventType, feed: String, time: Timestamp, name: String? = nil, summary: String, data: JSON? = nil,
        changes: JSON? = nil, error: JSON? = nil
    ) {
        self.time = time
        self.feed = feed
        self.type = type
        self.name = name
        self.summary = summary
        self.data = data
        self.changes = changes
        self.error = error
    }

    package func numbered(_ id: Int64) -> Event {
        let contentSize = (data?.byteCount ?? 0) + (changes?.byteCount ?? 0) + (error?.byteCount ?? 0)
        var text: [UInt8] = []
        text.reserveCapacity(160 + feed.utf8.count + 2 * summary.utf8.count + contentSize)
        text.append(UInt8(ascii: "{"))
        text.appendMember("id", JSON(id))
        text.appendMember("time", time.description)
        text.appendMember("feed", feed)
        text.appendMember("type", type.rawValue)
        text.appendMember("name", name)
        text.appendMember("summary", summary)
        text.appendMember("data", data)
        text.appendMember("changes", changes)
        text.appendMember("error", error)
        text.close(with: UInt8(ascii: "}"))
        return Event(id: id, time: time, feed: feed, type: type, bytes: text)
    }
}

package struct Event: Sendable {
    package let id: Int64
    package let time: Timestamp
    package let feed: String
    package let type: EventType
    /// The whole event as JSON text.
    package let bytes: [UInt8]

    package var json: JSON { JSON(trusted: bytes) }

    /// Whether it is let go once it is written, so that those of one transaction are not all in memory twice.
    var isLarge: Bool { bytes.count > 512 << 10 }

    /// Which alert an `alert` or `resolved` event is about.
    package var alertName: String? { type == .alert || type == .resolved ? json["name"]?.string : nil }

    /// With no control characters.
    package var summary: String { (json["summary"]?.string ?? "").printable }
}

/// The events after `prunedThrough`, up to and including `newest`, are kept.
package struct EventSpan: Equatable, Sendable {
    package var prunedThrough: Int64
    package var newest: Int64

    package static let empty = EventSpan(prunedThrough: 0, newest: 0)
}

/// Which events a reader wants. Nil means any.
package struct EventFilter: Sendable {
    package var feeds: Set<String>?
    package var types: Set<EventType>?
    package var since: Timestamp?
    /// For feeds that are chosen by a pattern, and so cannot be listed: it also fits those that have left the config.
    package var feedTest: (@Sendable (String) -> Bool)?

    package init(feeds: Set<String>? = nil, types: Set<EventType>? = nil, since: Timestamp? = nil) {
        self.feeds = feeds
        self.types = types
        self.since = since
    }

    var admitsAll: Bool { feeds == nil && types == nil && since == nil }

    package func admits(feed: String, type: EventType, time: Timestamp) -> Bool {
        if let feeds, !feeds.contains(feed) { return false }
        if let feedTest, !feedTest(feed) { return false }
        if let types, !types.contains(type) { return false }
        if let since, time < since { return false }
        return true
    }
}
