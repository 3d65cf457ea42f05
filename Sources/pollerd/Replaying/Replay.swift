import Client
import Config
import Display
import Documents
import Feeds
import Timekeeping

/// `try --since`: prints the events that a feed's stored history would have given under the config on disk.
struct Replay {
    private let feed: FeedConfig
    private let asJSON: Bool
    private let console = Console()
    private let clock = LocalTime()
    private var run: DryRun
    private var eventCount = 0

    static func print(_ feed: FeedConfig, since: Timestamp, client: DaemonClient, asJSON: Bool) throws {
        let history = try StoredHistory(of: feed, since: since, client: client)
        var replay = Replay(feed: feed, asJSON: asJSON, run: DryRun(feed: feed))
        let versionCount = try blaming(feed.name) { try replay.play(history) }

        var realCount = 0
        let log = EventLog(client: client, feeds: [feed.name], types: ["changed", "alert", "resolved"])
        try log.read(after: nil, since: history.freshStart ?? since) { realCount += $0.count }
        if feed.recipe.options.alerts.contains(where: \.usesStaleness) {
            Console.note("the history does not show when the feed was stale, so stale() was taken to be false")
        }
        let period = history.freshStart.map { " since the feed began at \(replay.clock.text($0))" } ?? ""
        Console.note(
            "\(counted(replay.eventCount, "event")) from \(counted(versionCount, "version"))\(period); "
                + "the daemon gave \(realCount)")
    }

    /// Returns the number of versions.
    private mutating func play(_ history: StoredHistory) throws -> Int {
        var versionCount = 0
        try history.forEachReading { reading, time, isEarlier in
            if isEarlier { return run.remember(reading.data, at: time) }
            versionCount += 1
            run.warn(reading.warnings)
            try repeatPolls(before: time)
            try poll(reading.data, at: time)
        }
        try repeatPolls(before: history.end)
        return versionCount
    }

    private mutating func repeatPolls(before time: Timestamp) throws {
        while let again = run.repeatedPoll(before: time) { try poll(again.data, at: again.time) }
    }

    private mutating func poll(_ data: JSON, at time: Timestamp) throws {
        let told = try run.take(data, at: time)
        for changes in told.changes ?? [] {
            let summary = feed.recipe.summary(feed: feed.name, changes: changes, data: data)
            show("changed", summary: summary, changes: changes.json, at: time)
        }
        for news in told.alerts {
            show(
                news.isResolved ? "resolved" : "alert", name: news.name, summary: news.summary(feed: feed.name),
                at: time)
        }
    }

    private mutating func show(
        _ type: String, name: String? = nil, summary: String, changes: JSON? = nil, at time: Timestamp
    ) {
        eventCount += 1
        guard asJSON else {
            return console.print([
                Line([Span(clock.text(time), .faint), Span(spaces: 2), Span(summary, Style(ofEvent: type))])
            ])
        }
        let event = JSON(object: [
            "time": JSON(time.description), "feed": JSON(feed.name), "type": JSON(type), "name": name.map { JSON($0) },
            "summary": JSON(summary), "changes": changes,
        ])
        console.print(text: event.description)
    }
}
