import Client
import Display
import Documents
import Timekeeping

extension Command {
    static let history = Command(
        name: "history", summary: "Plot a value over time",
        description: """
            Plots a value over time, with the changes that were too small to report. A `rank` has 1 at the top. A value \
            that is not a number is listed instead. \
            With no history in the time asked for, as in the future, it says so and exits with 1; \
            `--csv` and `--json` give no points. If an edit started the feed afresh in that time, only the data since \
            then is shown, and `--until` reaches the data before; `--json` has both, with `"break": true` on the \
            first point after the edit.
            """,
        operands: [.feed, Operand(name: "PATH", help: "A pointer (/rates/USD) or JSONPath (rates.USD) to one value")],
        options: [.since, .until, .csv, .svg] + Option.client,
        examples: [
            "paris temperature --since 2d", "euro rates.USD --csv > usd.csv", "top-songs /items/id=1001/rank",
            "paris temperature --svg > paris.svg",
        ]
    ) { invocation in
        try invocation.forbid(.csv, with: .json)
        try invocation.forbid(.svg, with: .json)
        try invocation.forbid(.svg, with: .csv)
        let feed = invocation.operands[0]
        let path = try invocation.operand(1, DataPath.init)
        guard path.isSingular else {
            throw invocation.command.usageFailure("\"\(path.text)\" can match several values, and history shows one")
        }
        let since = try invocation.time(.since)
        let until = try invocation.time(.until)
        let client = invocation.client
        let console = Console()
        var points = try client.history(of: feed, path: path.text, since: since, until: until)
        if points.allSatisfy({ $0.value == nil }) {
            let data = try client.snapshot(of: feed).usableData(warnsIfStale: false)
            if try path.find(in: data) == nil { throw Failure("\(feed): \(path.absence(in: data))") }
        }

        if invocation.has(.json) { return console.print(JSON(object: ["points": JSON(array: points.map(\.json))])) }

        points = points.lastSeries
        let restart = points.first.flatMap { $0.isBreak ? $0.time : nil }
        if let restart {
            Console.note(
                "\(feed) started afresh at \(restart); for the data before, add --until \(restart - .milliseconds(1))")
        }
        if invocation.has(.csv) {
            let records = points.map { CSV.record([JSON($0.time.description), $0.value]) }
            return console.print(text: (["time,value"] + records).joined(separator: "\n"))
        }

        let end = min(until ?? .now, .now)
        // A plot starts with the value then in force, or one that never changed would have nothing to show.
        if restart == nil, let since, since <= end, let data = try? client.snapshot(of: feed, at: since).data,
            let value = try path.find(in: data)
        {
            points = [HistoryPoint(time: since, value: value)] + points.drop { $0.value == value }
        }
        if points.isEmpty { throw Failure("\(feed) has no history in that time") }
        if invocation.has(.svg) {
            return try console.print(text: svg(of: points, at: path, in: feed, end: end, client: client).text)
        }
        console.print(picture(of: points, at: path, in: feed, end: end, width: console.width))
    }
}

extension Option {
    fileprivate static let until = Option(name: "--until", value: "TIME", help: "End at this time")
    fileprivate static let svg = Option(
        name: "--svg", help: "Print the plot as a picture",
        manual: "Print the plot as an SVG picture, with its unit, its rule's `levels`, and the feed's events marked")
    fileprivate static let csv = Option(
        name: "--csv", help: "Print CSV, for a spreadsheet",
        manual: """
            Print `time,value` records, with times in UTC. Text that a spreadsheet would take for a formula gets a `'` \
            before it
            """)
}

private func svg(
    of points: [HistoryPoint], at path: DataPath, in feed: String, end: Timestamp, client: DaemonClient
) throws -> Fragment {
    // Asked as of a time when the value was there, since the daemon tells its unit and levels from its place.
    let seen = points.last { $0.value?.numeric != nil }?.time ?? end
    let described = try client.curves(of: feed, paths: [path.text], since: seen, until: seen, limit: 1)
    var curve = described.first ?? Curve(path: path.text)
    curve.points = points.map { ($0.time, $0.value?.numeric) }

    let filter = try ChangeFilter(path, in: client.snapshot(of: feed, at: seen).data)
    var marks: [Picture.Mark] = []
    try EventLog(client: client, feeds: [feed]).read(after: nil, since: points.first?.time) { events in
        marks += events.compactMap { Picture.Mark($0, about: filter) }
    }
    guard let picture = Picture(curve, marks: marks, end: end, clock: LocalTime()) else {
        throw Failure("\(feed): \(path.text) is not a number, so it has no plot", advice: "List it without --svg.")
    }
    return picture.document(title: "\(feed) \(path.text)")
}

/// A plot of numbers, or a table of anything else.
private func picture(of points: [HistoryPoint], at path: DataPath, in feed: String, end: Timestamp, width: Int?)
    -> [Line]
{
    let clock = LocalTime()
    let isNumeric = points.allSatisfy { $0.value?.numeric != nil || ($0.value ?? .null).kind == .null }
    let numbers = points.map { ($0.time, $0.value?.numeric) }
    if isNumeric, let plot = Plot(points: numbers, end: end, isRank: Plot.showsRank(at: path.text)) {
        return [Line([Span("\(feed) \(path.text)", .bold), Span(": \(plot.summary)")])]
            + plot.lines(width: width ?? 80, height: 10, clock: clock)
    }
    let rows = points.map { [Span(clock.text($0.time)), $0.value.map { Span($0.cellText) } ?? Span("-", .faint)] }
    return Table(columns: [Table.Column("TIME"), Table.Column("VALUE")], rows: rows).lines(width: width)
}
