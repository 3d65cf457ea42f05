import Store
import Timekeeping

/// One delivery, in each of the forms that a destination may want of it.
struct Letter: Sendable {
    /// The same on every try, and unlike that of any other letter of the sink.
    var id: String
    /// Of the last event in it.
    var eventID: Int64
    var eventCount = 1
    /// Empty if it is about several.
    var feed: String
    /// The event's type, or `batch` or `digest`.
    var type: String
    var time: Timestamp
    var summary: String
    var message: Message
    /// The event, or `{"events": [...]}`. Empty if the destination has no use for it.
    var json: [UInt8] = []
    /// What the sink's `body` has made of it.
    var body: String?
    /// Under `each = "change"`, which of the stored event's changes it is about, from 1.
    var changeNumber: Int?

    /// Nil where the event's id says as much.
    var distinctID: String? { id == String(eventID) ? nil : id }

    var largeByteCount: Int { json.count + (body?.utf8.count ?? 0) }
}

extension Letter {
    /// The event as it is, with its summary for a message.
    init(_ event: Event) {
        let summary = event.summary
        let message = Message(
            title: event.feed, subject: summary, lines: [Message.Line(text: summary)], tone: event.type.tone)
        self.init(
            id: String(event.id), eventID: event.id, feed: event.feed, type: event.type.rawValue, time: event.time,
            summary: summary, message: message, json: event.bytes)
    }
}

extension EventType {
    var isAboutHealth: Bool { self == .failed || self == .recovered }

    fileprivate var tone: Message.Tone {
        switch self {
        case .initial, .changed: .plain
        case .alert: .alert
        case .failed: .trouble
        case .recovered, .resolved: .relief
        }
    }
}
