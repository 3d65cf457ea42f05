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
            let page = try page([("after", cursor?.description), ("since", since?.description)])
            guard !page.events.isEmpty, let next = page.next else { return }
            handle(page.events)
            cursor = next
        }
    }

    /// The last `count` wanted events of those that `read` gives. `newest` is the id of the newest event of any feed.
    package func last(_ count: Int, newest: Int, after: Int?, since: Timestamp?, where isWanted: (JSON) -> Bool)
        throws(ClientError) -> [JSON]
    {
        // The log is only read forwards, so look at ever longer ends of it.
        var span = count
        while true {
            let isWhole = span >= newest - (after ?? 0)
            let start = isWhole ? after : newest - span
            var found: [JSON] = []
            do {
                try read(after: start, since: since) { page in found = (found + page.filter(isWanted)).suffix(count) }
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
        try page([("limit", "1")]).events.isEmpty
    }

    /// Returns when there is an event after `id`, or after `limit`, or at once if the log no longer holds `id`.
    package func wait(after id: Int, atMost limit: Duration) throws(ClientError) {
        do {
            _ = try page([("after", "\(id)"), ("limit", "1"), ("wait", limit.brief)], heldFor: limit)
        } catch {
            guard error.problem?.status == 410 else { throw error }
        }
    }

    /// Hands over each server-sent event as it comes, until the daemon goes away. `advance` gets each id that the
    /// stream has got to, which may be past events that the filter left out.
    func stream(after id: Int, store: String?, each handle: (JSON) -> Void, advance: (Int) -> Void) throws(ClientError)
    {
        let query = filter + [("after", "\(id)"), ("store", store)]
        let request = try client.open("/v1/events", query, accept: "text/event-stream", patience: nil)
        var reader = EventStreamReader(maxMessage: .max)
        while let part = try client.readPart(of: request) {
            reader.add(part)
            // With no limit on a message, only an id that no daemon sends could make this fail.
            while let message = try? reader.next() {
                try handle(client.parse(message.data))
                if let id = Int(reader.lastEventID) { advance(id) }
            }
            if let id = Int(reader.lastEventID) { advance(id) }
        }
    }

    func page(_ query: DaemonClient.Query, heldFor hold: Duration = .zero) throws(ClientError) -> (
        events: [JSON], next: Int?
    ) {
        let page = try client.json("/v1/events", filter + query, patience: hold + DaemonClient.usualPatience)
        return (page["events"]?.elements ?? [], page["next"]?.int)
    }
}
