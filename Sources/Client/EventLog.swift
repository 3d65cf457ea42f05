import Documents
import Timekeeping

/// The daemon's events of some feeds and types. An empty list stands for all.
package struct EventLog {
    let client: DaemonClient
    private let filter: DaemonClient.Query

    package init(client: DaemonClient, feeds: [String], types: [String] = []) {
        self.client = client
        filter = feeds.map { ("feed", $0) } + types.map { ("type", $0) }
    }

    /// Hands over the stored events a page at a time, oldest first. Without `after`, from the oldest kept.
    package func read(after: Int?, since: Timestamp?, each handle: ([JSON]) -> Void) throws(ClientError) {
        var cursor = after
        while true {
            let events = try page([("after", cursor?.description), ("since", since?.description)])
            guard let last = events.last?["id"]?.int else { return }
            handle(events)
            cursor = last
        }
    }

    /// The last `count` of the events that `read` gives. `newest` is the id of the newest event of any feed.
    package func last(_ count: Int, newest: Int, after: Int?, since: Timestamp?) throws(ClientError) -> [JSON] {
        // The log is only read forwards, so look at ever longer ends of it.
        var span = count
        while true {
            let isWhole = span >= newest - (after ?? 0)
            let start = isWhole ? after : newest - span
            var found: [JSON] = []
            do {
                try read(after: start, since: since) { page in found = (found + page).suffix(count) }
            } catch {
                guard !isWhole, error.problem?.status == 410 else { throw error }
                span = newest
                continue
            }
            if isWhole || found.count == count { return found }
            span = span > newest / 8 ? newest : span * 8
        }
    }

    package func isEmpty() throws(ClientError) -> Bool {
        try page([("limit", "1")]).isEmpty
    }

    /// Returns when there is an event after `id`, or after `limit`, or at once if the log no longer holds `id`.
    func wait(after id: Int, atMost limit: Duration) throws(ClientError) {
        do {
            _ = try page([("after", "\(id)"), ("limit", "1"), ("wait", limit.brief)], heldFor: limit)
        } catch {
            guard error.problem?.status == 410 else { throw error }
        }
    }

    /// Hands over each server-sent event as it comes, until the daemon goes away.
    func stream(after id: Int, store: String?, each handle: (JSON) -> Void) throws(ClientError) {
        let query = filter + [("after", "\(id)"), ("store", store)]
        let request = try client.open("/v1/events", query, accept: "text/event-stream", patience: nil)
        var decoder = EventStreamDecoder()
        while let part = try client.readPart(of: request) {
            for data in decoder.decode(part) { try handle(client.parse(data)) }
        }
    }

    private func page(_ query: DaemonClient.Query, heldFor hold: Duration = .zero) throws(ClientError) -> [JSON] {
        let page = try client.json("/v1/events", filter + query, patience: hold + DaemonClient.usualPatience)
        return page["events"]?.elements ?? []
    }
}

/// Finds the `data` of server-sent events in a stream that may be cut anywhere.
private struct EventStreamDecoder {
    private static let newline = UInt8(ascii: "\n")
    private static let dataField = "data:".utf8

    private var line: [UInt8] = []
    private var data: [UInt8] = []

    /// The events that `bytes` completes.
    mutating func decode(_ bytes: [UInt8]) -> [[UInt8]] {
        var events: [[UInt8]] = []
        var rest = bytes[...]
        while let end = rest.firstIndex(of: Self.newline) {
            line += rest[..<end]
            rest = rest[(end + 1)...]
            if line.starts(with: Self.dataField) {
                data += line.dropFirst(Self.dataField.count) + [Self.newline]
            } else if !data.isEmpty, line.isEmpty || line == [UInt8(ascii: "\r")] {
                events.append(data)
                data = []
            }
            line = []
        }
        line += rest
        return events
    }
}
