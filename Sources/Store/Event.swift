import Documents
import Timekeeping

package enum EventType: String, CaseIterable, Sendable { case initial, changed, failed, recovered, alert, resolved }

/// An event that has no id yet.
package struct NewEvent: Sendable {
    let time: Timestamp
    let feed: String
    let type: EventType
    private let json: JSON

    package init(
        _ type: EventType, feed: String, time: Timestamp, name: String? = nil, summary: String, data: JSON? = nil,
        changes: JSON? = nil, error: JSON? = nil
    ) {
        self.time = time
        self.feed = feed
        self.type = type
        let contentSize = (data?.byteCount ?? 0) + (changes?.byteCount ?? 0) + (error?.byteCount ?? 0)
        var text: [UInt8] = []
        text.reserveCapacity(128 + feed.utf8.count + 2 * summary.utf8.count + contentSize)
        text.append(UInt8(ascii: "{"))
        text.appendMember("time", time.description)
        text.appendMember("feed", feed)
        text.appendMember("type", type.rawValue)
        text.appendMember("name", name)
        text.appendMember("summary", summary)
        text.appendMember("data", data)
        text.appendMember("changes", changes)
        text.appendMember("error", error)
        text.close(with: UInt8(ascii: "}"))
        json = JSON(trusted: text)
    }

    package func numbered(_ id: Int64) -> Event {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(json.byteCount + 26)
        bytes += "{\"id\":\(id)".utf8
        let brace = bytes.count
        json.append(to: &bytes)
        bytes[brace] = UInt8(ascii: ",")
        return Event(id: id, time: time, feed: feed, type: type, bytes: bytes)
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
