import Client
import Config
import Daemon
import Display
import Documents
import Feeds
import Timekeeping

extension Command {
    static let trial = Command(
        name: "try", summary: "Poll a feed once, or try its rules on the past",
        description: """
            Polls a feed once, by itself and storing nothing, and prints its data as JSON, with or without `--json`. \
            With `--since`, which needs the running daemon, or with several files, it prints instead what the feed's \
            rules would have reported.
            """,
        operands: [.feed], options: [.config, .file, .replay] + Option.client,
        examples: ["paris", "paris --since 30d", "euro --file monday.xml --file tuesday.xml"]
    ) { invocation in
        try invocation.forbid(.replay, with: .file)
        let files = invocation.options[.file] ?? []
        let since = try invocation.time(.replay)
        let onDisk = try FeedOnDisk(invocation, needsSecrets: files.isEmpty && since == nil)
        if let since {
            try printEvents(of: onDisk.feed, since: since, client: invocation.client, asJSON: invocation.has(.json))
        } else if files.count > 1 {
            try printChanges(of: onDisk, between: files)
        } else {
            try printData(of: onDisk, from: files.first)
        }
    }
}

extension Option {
    fileprivate static let file = Option(
        name: "--file", value: "PATH", count: .any, completion: .file,
        help: "Read a saved reply; with several, print the changes",
        manual: """
            Read a saved reply instead; `-` is stdin. With several, print a JSON array of changes for each pair in \
            turn
            """)
    fileprivate static let replay = Option(
        name: "--since", value: "TIME", help: "Print the events that the stored history would have given",
        manual: """
            Take the running daemon's history from this time on through the config on disk, and print the events \
            that it would have given; with `--json`, one a line. Their count, beside the real one, goes to stderr
            """)
}

private func printData(of onDisk: FeedOnDisk, from file: String?) throws {
    let feed = onDisk.feed
    let reading = try file.map(onDisk.read) ?? blaming(feed.name) { try Trial.poll(feed, in: onDisk.configuration) }
    var run = DryRun(feed: feed)
    run.warn(reading.warnings)
    _ = try run.take(reading.data, at: .now)
    Console().print(reading.data)
}

private func printChanges(of onDisk: FeedOnDisk, between files: [String]) throws {
    var run = DryRun(feed: onDisk.feed)
    for file in files {
        let reading = try onDisk.read(file: file)
        run.warn(reading.warnings)
        guard let events = try blaming(file, { try run.take(reading.data, at: .now) }) else { continue }
        Console().print(JSON(array: events.lazy.flatMap(\.json.eachElement)))
    }
}

private func printEvents(of feed: FeedConfig, since: Timestamp, client: DaemonClient, asJSON: Bool) throws {
    let history = try StoredHistory(of: feed, since: since, client: client)
    let console = Console()
    let clock = LocalTime()
    var run = DryRun(feed: feed)
    var versionCount = 0
    var eventCount = 0

    func show(_ changes: ChangeList, in data: JSON, at time: Timestamp) {
        eventCount += 1
        let summary = feed.recipe.summary(feed: feed.name, changes: changes, data: data)
        if asJSON {
            let event = JSON(object: [
                "time": JSON(time.description), "feed": JSON(feed.name), "type": "changed", "summary": JSON(summary),
                "changes": changes.json,
            ])
            console.print(text: event.description)
        } else {
            console.print([Line([Span(clock.text(time), .faint), Span(spaces: 2), Span(summary)])])
        }
    }
    func poll(_ data: JSON, at time: Timestamp) throws {
        for changes in try run.take(data, at: time) ?? [] { show(changes, in: data, at: time) }
    }
    func confirm(before time: Timestamp) throws {
        while let again = run.confirmingPoll(before: time) { try poll(again.data, at: again.time) }
    }
    try blaming(feed.name) {
        try history.forEachVersion { data, time in
            versionCount += 1
            try confirm(before: time)
            try poll(data, at: time)
        }
        try confirm(before: history.end)
    }

    var realCount = 0
    let log = EventLog(client: client, feeds: [feed.name], types: ["changed"])
    try log.read(after: nil, since: history.freshStart ?? since) { realCount += $0.count }
    let period = history.freshStart.map { " since the feed began at \(clock.text($0))" } ?? ""
    Console.note(
        "\(counted(eventCount, "event")) from \(counted(versionCount, "version"))\(period); "
            + "the daemon gave \(realCount)")
}
