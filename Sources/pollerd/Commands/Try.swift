import Config
import Daemon
import Documents
import Feeds
import Timekeeping

extension Command {
    static let trial = Command(
        name: "try", summary: "Poll a feed once, or try its rules and alerts on the past",
        description: """
            Polls a feed once, by itself and storing nothing, and prints its data as JSON, with or without `--json`. \
            With `--since`, which needs the running daemon, or with several files, it prints instead what the feed's \
            rules and alerts would have reported. In place of FEED it takes a [URL](adding.md), with no config: it works \
            out the provider, and prints the table that `add` would write and the data; with `--json`, as \
            `{name, provider, table, data}`.
            """,
        operands: [Operand(name: "FEED", help: "A feed's name, or a URL", completion: .feed)],
        options: [.config, .file, .replay, .verbose, .provider] + Option.client,
        examples: [
            "paris", "paris -v", "https://example.org/news", "paris --since 30d",
            "euro --file monday.xml --file tuesday.xml",
        ]
    ) { invocation in
        if invocation.namesURL {
            for option in [Option.file, .replay] where invocation.has(option) {
                throw invocation.command.usageFailure("\(option.name) needs a feed, not a URL")
            }
            return try invocation.tryURL(isVerbose: invocation.has(.verbose))
        }
        if invocation.has(.provider) { throw invocation.command.usageFailure("--provider is only for a URL") }
        try invocation.forbid(.replay, with: .file)
        try invocation.forbid(.verbose, with: .file)
        try invocation.forbid(.verbose, with: .replay)
        let files = invocation.options[.file] ?? []
        let since = try invocation.time(.replay)
        let onDisk = try FeedOnDisk(invocation, needsSecrets: files.isEmpty && since == nil)
        if let since {
            try Replay.print(onDisk.feed, since: since, client: invocation.client, asJSON: invocation.has(.json))
        } else if files.count > 1 {
            try printChanges(of: onDisk, between: files)
        } else {
            try printData(of: onDisk, from: files.first, isVerbose: invocation.has(.verbose))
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
    fileprivate static let verbose = Option(
        name: "--verbose", short: "-v", help: "Show each request and reply, with secrets masked",
        manual: "Show on stderr each request and reply: redirects, headers, timings and the start of the body")
    fileprivate static let replay = Option(
        name: "--since", value: "TIME", help: "Print the events that the stored history would have given",
        manual: """
            Take the running daemon's history from this time on through the config on disk, and print the events \
            that it would have given; with `--json`, one a line. Their count, beside the real one, goes to stderr
            """)
}

private func printData(of onDisk: FeedOnDisk, from file: String?, isVerbose: Bool) throws {
    let feed = onDisk.feed
    let onTrace = isVerbose ? Console.show : nil
    let reading =
        try file.map(onDisk.read)
        ?? blaming(feed.name) { try Trial.poll(feed, in: onDisk.configuration, onTrace: onTrace) }
    var run = DryRun(feed: feed)
    run.warn(reading.warnings)
    let told = try run.take(reading.data, at: .now)
    Console().print(reading.data)
    note(told.alerts, of: feed)
}

private func printChanges(of onDisk: FeedOnDisk, between files: [String]) throws {
    var run = DryRun(feed: onDisk.feed)
    for file in files {
        let reading = try blaming(file) {
            try onDisk.feed.recipe.recalling(run.past, in: onDisk.read(file: file), at: .now)
        }
        run.warn(reading.warnings)
        let told = try blaming(file) { try run.take(reading.data, at: .now) }
        if let events = told.changes { Console().print(JSON(array: events.lazy.flatMap(\.json.eachElement))) }
        note(told.alerts, of: onDisk.feed)
    }
}

/// On stderr, since stdout is the data or its changes.
private func note(_ alerts: [AlertStates.News], of feed: FeedConfig) {
    for news in alerts { Console.note("\(news.isResolved ? "resolved" : "alert") \(news.summary(feed: feed.name))") }
}
