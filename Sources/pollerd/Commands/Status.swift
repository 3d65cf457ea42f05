import Client
import Config
import Display
import Documents
import Timekeeping

extension Command {
    static let status = Command(
        name: "status", summary: "Show how each feed is doing",
        description: """
            Shows a line for each feed: its state, alerts in force, headline value, last check, last change, next poll \
            and why then, and any error. With FEED, shows all that is known of it; with a glob, the lines of \
            those that match.
            """,
        operands: [
            Operand(
                name: "FEED", help: "Show all that is known of this feed, or those that a glob matches",
                count: .optional, completion: .feed, takesSeveralFeeds: true)
        ],
        options: [.failing, .names] + Option.client, examples: ["paris", "--failing --names"]
    ) { invocation in
        try invocation.forbid(.names, with: .json)
        let client = invocation.client
        let console = Console()
        let onlyFailing = invocation.has(.failing)
        var feeds: [Snapshot] = []
        let name = invocation.glob == nil ? invocation.operands.first : nil
        if let name {
            if onlyFailing { throw invocation.command.usageFailure("--failing cannot be used with FEED") }
            feeds = [try client.snapshot(of: name)]
            if invocation.has(.json) {
                console.print(feeds[0].jsonWithoutData)
                return
            }
        } else {
            if invocation.has(.json) {
                try console.print(client.overview(of: invocation.glob, onlyFailing: onlyFailing))
                return
            }
            feeds = try client.feeds(of: invocation.glob, onlyFailing: onlyFailing)
        }

        if invocation.has(.names) {
            console.print(feeds.map { Line($0.feed) })
        } else if name == nil {
            console.print(statusLines(of: feeds, width: console.width))
            if feeds.isEmpty {
                let advice = "no feeds yet; run `pollerd add URL`, or edit the config and run `pollerd reload`"
                Console.note(onlyFailing ? "no feed is failing" : advice)
            }
            noiseHint(for: feeds).map(Console.note)
            let daemon = try client.status()
            roleNote(daemon).map(Console.note)
            DaemonTroubles.list(in: daemon, clock: LocalTime()).forEach(Console.warn)
        } else {
            console.print(Outline.pairs(details(of: feeds[0]), width: console.width))
            noiseHint(for: feeds).map(Console.note)
        }
    }
}

extension Option {
    fileprivate static let failing = Option(name: "--failing", help: "Only the feeds that are failing or stale")
    fileprivate static let names = Option(name: "--names", help: "Print only the feeds' names")
}

extension DaemonClient {
    /// The daemon's status and every feed's, in one document.
    func overview(of glob: FeedPattern? = nil, onlyFailing: Bool = false) throws -> JSON {
        let feeds = try feeds(of: glob, onlyFailing: onlyFailing)
        return try JSON(object: ["daemon": status(), "feeds": JSON(array: feeds.map(\.json))])
    }

    fileprivate func feeds(of glob: FeedPattern?, onlyFailing: Bool) throws -> [Snapshot] {
        let all = try glob.map { try feeds(matching: $0) } ?? feeds()
        return all.filter { !onlyFailing || $0.isTroubled }
    }
}

extension Snapshot {
    fileprivate var jsonWithoutData: JSON { JSON(members: (json.members ?? []).filter { $0.name != "data" }) }

    fileprivate var isTroubled: Bool { state == "failing" || (isStale && !isPaused) }

    fileprivate var troubles: [Span] {
        (error.map { [Span($0, .bad)] } ?? []) + warnings.map { Span($0, .caution) }
    }
}

/// On a terminal, errors and warnings go below the table, where they need not be cut. Otherwise a feed is one line.
private func statusLines(of feeds: [Snapshot], width: Int?) -> [Line] {
    if feeds.isEmpty { return [] }
    let clock = LocalTime()
    let troubles = feeds.flatMap { feed in feed.troubles.map { (name: feed.feed, value: $0) } }
    let titles = ["FEED", "STATE", "VALUE", "CHECKED", "CHANGED", "NEXT"]
    let hasErrorColumn = width == nil && !troubles.isEmpty
    let rows = feeds.map { feed in
        let texts = [clock.ago(feed.checkedAt), clock.ago(feed.changedAt), feed.nextPollText(clock)]
        let trouble = Span(feed.troubles.map(\.text).joined(separator: "; "))
        return [Span(feed.feed), feed.stateCell, feed.valueCell] + texts.map { Span($0) }
            + (hasErrorColumn ? [trouble] : [])
    }
    let table = Table(columns: (titles + (hasErrorColumn ? ["PROBLEM"] : [])).map { Table.Column($0) }, rows: rows)
    let notes = hasErrorColumn || troubles.isEmpty ? [] : [Line()] + Outline.pairs(troubles, width: width)
    return table.lines(width: width) + notes
}

private func details(of feed: Snapshot) -> [(name: String, value: Span)] {
    let clock = LocalTime()
    let times = [("checked", feed.checkedAt), ("succeeded", feed.succeededAt), ("changed", feed.changedAt)]
    var pairs: [(name: String, value: Span?)] = [
        ("feed", Span(feed.feed, .bold)), ("provider", feed.json["provider"]?.string.map { Span($0) }),
        ("state", feed.stateCell), ("value", feed.headline.map { Span($0) }),
    ]
    pairs += feed.alerts.map { ("alert", Span($0, .bad)) }
    pairs += times.map { name, time in (name, Span(time.map { "\(clock.text($0)), \(clock.ago($0))" } ?? "never")) }
    pairs += [("next poll", Span(feed.nextPollText(clock))), ("error", feed.error.map { Span($0, .bad) })]
    pairs += feed.warnings.map { ("warning", Span($0, .caution)) }
    pairs.append(("credit", feed.json["credit"]?.string.map { Span($0) }))
    return pairs.compactMap { name, value in value.map { (name, $0) } }
}

private func noiseHint(for feeds: [Snapshot]) -> String? {
    let noisy = feeds.filter(\.isNoisy).map(\.feed)
    guard let first = noisy.first else { return nil }
    let others = noisy.count > 1 ? " and \(counted(noisy.count - 1, "other feed"))" : ""
    return "many events of \(first)\(others) hold only a timestamp or the like; see `pollerd suggest \(first)`"
}

/// Nil unless the daemon shares its store.
private func roleNote(_ status: JSON) -> String? {
    guard let name = status["name"]?.string else { return nil }
    if status["role"]?.string == "active" { return "\(name) is active" }
    return "\(name) stands by; " + (status["active"]?.string.map { "\($0) is active" } ?? "none is known to be active")
}
