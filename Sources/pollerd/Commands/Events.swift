import Client
import Display
import Documents

extension Command {
    static let events = Command(
        name: "events", summary: "Print past events, or follow new ones",
        description: "Prints past events, oldest first. With `--json`, each is one line.",
        options: [.feed, .type, .since, .after, .search, .last, .long, .follow] + Option.client,
        examples: ["--feed paris --since 2h", "--search rust --long", "-f --json"]
    ) { invocation in
        try invocation.forbid(.long, with: .json)
        let search = EventSearch(invocation[.search] ?? "")
        let since = try invocation.time(.since)
        let after = try invocation.count(.after)
        let startsNearEnd = invocation.has(.follow) && since == nil && after == nil
        let count = try invocation.count(.last) ?? (startsNearEnd ? 10 : nil)
        let client = invocation.client
        let console = Console()
        let feeds = invocation.options[.feed] ?? []
        let log = EventLog(client: client, feeds: feeds, types: invocation.options[.type] ?? [])
        for feed in feeds { try client.requireKnown(feed) }

        let status = try client.status()
        // Whatever the filters, everything up to the newest event is about to be read.
        var cursor = status["event_id"]?.int ?? 0
        func text(of event: JSON) -> String {
            if invocation.has(.json) { return event.description }
            let details = invocation.has(.long) ? EventView.details(of: event, width: console.width) + [Line()] : []
            return console.text(of: [EventView.line(for: event, clock: LocalTime())] + details)
        }
        func show(_ events: [JSON]) {
            guard let id = events.last?["id"]?.int else { return }
            cursor = max(cursor, id)
            let texts = events.filter(search.finds).map(text)
            if !texts.isEmpty { console.print(text: texts.joined(separator: "\n")) }
        }
        if let count {
            if count > 0 { try show(log.last(count, newest: cursor, after: after, since: since, where: search.finds)) }
        } else {
            try log.read(after: after, since: since, each: show)
        }

        guard invocation.has(.follow) else { return }
        console.exitWhenReaderLeaves()
        try log.follow(after: cursor, store: status["store"]?.string, notify: Console.note) { show([$0]) }
    }
}

extension Option {
    fileprivate static let feed = Option(
        name: "--feed", value: "NAME", count: .any, completion: .feed, help: "Only this feed's")
    fileprivate static let type = Option(
        name: "--type", value: "TYPE", choices: ["initial", "changed", "failed", "recovered", "alert", "resolved"],
        count: .any, help: "Only those of this type")
    fileprivate static let after = Option(
        name: "--after", value: "ID", help: "Start after the event with this id",
        manual: "Start after the event with this id. Fails if any since then have been pruned")
    fileprivate static let search = Option(
        name: "--search", value: "TEXT", help: "Only those with these words, ignoring case and accents",
        manual: """
            Only those that hold all of these words, ignoring case and accents: in the summary, or in any change, \
            first data or error
            """)
    fileprivate static let long = Option(
        name: "--long", short: "-l", help: "Show every change of each event",
        manual: "Under each event, show every change as `diff` does, or else its first data or its error")
    fileprivate static let last = Option(
        name: "--limit", short: "-n", value: "N", help: "Only the last N past events (with -f alone: 10)",
        manual: "Only the last N past events")
    fileprivate static let follow = Option(
        name: "--follow", short: "-f", help: "Go on with new events, across restarts of the daemon",
        manual: """
            Go on with new events, each exactly once, across restarts of the daemon. Unless told where to start, it \
            begins with the last 10; `-n 0` gives none
            """)
}

extension DaemonClient {
    /// A feed that has left the config is still known by its events.
    fileprivate func requireKnown(_ feed: String) throws(ClientError) {
        if try EventLog(client: self, feeds: [feed]).isEmpty() { _ = try snapshot(of: feed) }
    }
}
