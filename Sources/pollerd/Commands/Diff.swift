import Client
import Display
import Documents
import Timekeeping

extension Command {
    static let diff = Command(
        name: "diff", summary: "Show what differs between then and now",
        description: """
            Shows what differs in a feed's data, record by record, and within a long text word by word. By default \
            that is the last reported change, at or under PATH if one is given. With `--since` it compares two stored \
            versions by the feed's keys, and no threshold applies. `--json` gives `{from, to, changes}`, or for a \
            reported change its event.
            """,
        operands: [
            .feed,
            Operand(name: "PATH", help: "Only this part: a pointer, or names, indexes and *", count: .optional),
        ],
        options: [.start, .end, .all] + Option.client,
        examples: ["top-songs", "euro rates.USD --since 7d", "pods 'items[*].image' --since 2d --until 1d"]
    ) { invocation in
        let feed = invocation.operands[0]
        let path = try invocation.operands.count > 1 ? invocation.operand(1, DataPath.init) : nil
        if let path { _ = try invocation.operand(1) { _ in try ChangeFilter(path, in: nil) } }
        let request = DiffRequest(
            feed: feed, since: try invocation.time(.start), until: try invocation.time(.end),
            client: invocation.client)
        let data = try request.client.snapshot(of: feed, at: request.until).usableData(warnsIfStale: false)
        let filter = try ChangeFilter(path ?? DataPath(""), in: data)

        let wantsEvent = request.since == nil && !invocation.has(.all)
        let event = wantsEvent ? try request.lastEvent(filter) : nil
        let found = try event ?? request.difference(filter, includingQuiet: invocation.has(.all))
        let changes = (found["changes"] ?? []).eachElement.filter(filter.admits)
        if changes.isEmpty, let path, try path.find(in: data) == nil {
            throw Failure("\(feed): \(path.absence(in: data))")
        }

        let console = Console()
        if invocation.has(.json) {
            let others = (found.members ?? []).filter { $0.name != "changes" }
            return console.print(JSON(members: others + [("changes", JSON(array: changes))]))
        }
        if changes.isEmpty { return Console.note("nothing differs in \(feed)") }
        let heading = Line([Span(feed, .bold), Span(spaces: 2), Span(period(of: found), .faint)])
        console.print([heading] + Review(changes: changes).lines(width: console.width))
    }
}

extension Option {
    fileprivate static let start = Option(
        name: "--since", value: "TIME", help: "Compare with the data at an age (2h), a date or an RFC 3339 time",
        manual: """
            Compare with the data as it was then, or else with the oldest that is kept since the feed last started \
            afresh
            """)
    fileprivate static let end = Option(name: "--until", value: "TIME", help: "End at this time, not now")
    fileprivate static let all = Option(
        name: "--all", help: "Also show quiet values",
        manual: """
            Also show quiet values, and items that have left a window, which are otherwise shown only if nothing else \
            differs. Without `--since`, compare the last two versions
            """)
}

private struct DiffRequest {
    let feed: String
    let since: Timestamp?
    let until: Timestamp?
    let client: DaemonClient

    /// The last report of such a change since the feed started afresh.
    func lastEvent(_ filter: ChangeFilter) throws -> JSON? {
        let log = EventLog(client: client, feeds: [feed], types: ["changed", "initial"])
        let newest = try client.status()["event_id"]?.int ?? 0
        let last = try log.latest(1, through: newest) { event in
            if let until, let time = event["time"]?.timestamp, time > until { return false }
            return event["type"] == "initial" || filter.admitsAny(of: event)
        }
        return last.first { $0["type"] == "changed" }
    }

    func difference(_ filter: ChangeFilter, includingQuiet: Bool) throws -> JSON {
        let found = try client.difference(in: feed, since: since, until: until, includingQuiet: includingQuiet)
        let isEmpty = !found.changes.eachElement.contains(where: filter.admits)
        if isEmpty, !includingQuiet, found.from != found.to { return try difference(filter, includingQuiet: true) }
        if let since, let from = found.from, from > since {
            Console.note("the history of \(feed) goes back only to \(LocalTime().text(from))")
        }
        return found.json
    }
}

/// The time and id of an event, or the times of two versions.
private func period(of found: JSON) -> String {
    let times = ["time", "from", "to"].compactMap { found[$0]?.timestamp }.map(LocalTime().text)
    return times.joined(separator: " → ") + (found["id"].map { "  #\($0)" } ?? "")
}
