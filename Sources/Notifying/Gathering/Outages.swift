import Documents
import Store

/// The failures and recoveries of a parcel, as a few lines however many there are.
struct Outages: Sendable {
    private enum Fate: CaseIterable {
        case failing
        case recovered
        case failedAndRecovered
    }

    private struct Entry {
        var fate: Fate
        let firstEventID: Int64
    }

    private static let mostNamed = 10

    private var feeds: [String: Entry] = [:]
    /// One failure's summary, since an outage's causes are mostly alike.
    private var example: (feed: String, summary: String)?

    /// False if a feed may have recovered without this knowing.
    private let areCurrent: Bool

    init(areCurrent: Bool) { self.areCurrent = areCurrent }

    var feedCount: Int { feeds.count }

    mutating func add(_ event: Event) {
        var entry = feeds[event.feed] ?? Entry(fate: .recovered, firstEventID: event.id)
        if event.type == .failed {
            entry.fate = .failing
            if example.flatMap({ feeds[$0.feed] })?.fate != .failing { example = (event.feed, event.summary) }
        } else if entry.fate == .failing {
            entry.fate = .failedAndRecovered
        }
        feeds[event.feed] = entry
    }

    /// For a feed of which something later has been told already.
    mutating func forget(_ feed: String) { feeds[feed] = nil }

    /// Whether the event says all that there is to say.
    func isAll(inEventOf feed: String, type: String) -> Bool {
        let fate: Fate = type == EventType.failed.rawValue ? .failing : .recovered
        return feeds.count == 1 && feeds[feed]?.fate == fate
    }

    var isAnyFailing: Bool { feeds.values.contains { $0.fate == .failing } }

    var lines: [Message.Line] {
        var texts: [String] = []
        for fate in Fate.allCases {
            let entries = feeds.filter { $0.value.fate == fate }
            if entries.isEmpty { continue }
            let names = entries.sorted { $0.value.firstEventID < $1.value.firstEventID }.map(\.key)
            let list = names.listed(atMost: Self.mostNamed, of: names.count)
            texts.append("\(words(for: fate, count: names.count)): \(list)")
            if fate == .failing, let example, entries[example.feed] != nil { texts.append(example.summary) }
        }
        return texts.map { Message.Line(text: $0) }
    }

    /// Such as `162 feeds are failing`.
    var headline: String? {
        for fate in Fate.allCases {
            let count = feeds.values.count { $0.fate == fate }
            if count > 0 { return words(for: fate, count: count) }
        }
        return nil
    }

    private func words(for fate: Fate, count: Int) -> String {
        switch fate {
        case .failing where !areCurrent: counted(count, "feed") + " failed"
        case .failing: counted(count, "feed is", "feeds are") + " failing"
        case .recovered: counted(count, "feed has", "feeds have") + " recovered"
        case .failedAndRecovered: counted(count, "feed") + " failed and recovered"
        }
    }
}
