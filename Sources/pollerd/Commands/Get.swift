import Client
import Config
import Display
import Documents
import Timekeeping

extension Command {
    static let get = Command(
        name: "get", summary: "Print a feed's data, or a part of it",
        description: """
            Prints a feed's data, or a part of it. A scalar prints bare, for `$(...)`, a list as a table, and a \
            forecast as a picture. It fails if the feed has no data yet, or the path leads nowhere. Stale data is \
            printed with a warning. With a glob, each feed's part follows its name, and `--json` gives an object of them.
            """,
        operands: [
            .feeds, Operand(name: "PATH", help: "A pointer (/rates/USD) or JSONPath (rates.USD)", count: .optional),
        ],
        options: [.at, .search, .filter, .sort, .limit, .format, .fresh, .follow] + Option.client,
        appendix: [
            .paragraph("The fields of `--format` are:"),
            .terms(
                "Field", "Gives",
                [
                    "`{PATH}`": "The value there; nothing, in an item that lacks it",
                    "`{PATH:.2}`": "A number with two decimals",
                    "`{}`": "The whole value or item",
                    #"`{{`, `}}`, `\n`, `\t`, `\\`"#: "A brace, line break, tab or backslash",
                ]),
        ],
        examples: [
            "euro rates.USD", "top-songs --where '@.rank <= 10' --sort artist",
            "paris --format '{temperature}° {condition}' -f",
        ]
    ) { invocation in
        try invocation.forbid(.format, with: .json)
        try invocation.forbid(.at, with: .follow)
        try invocation.forbid(.at, with: .fresh)
        let view = try DataView(invocation)
        let feed = invocation.operands[0]
        let time = try invocation.time(.at)
        if invocation.has(.follow) { try view.follow(invocation.onlyFeed(matching: feed), on: invocation.client) }
        if let glob = invocation.glob { return try view.printEach(matching: glob, at: time) }

        let snapshot = try invocation.client.snapshot(of: feed, at: time)
        let data = try snapshot.usableData(requiringFresh: invocation.has(.fresh), warnsIfStale: time == nil)
        let text = try view.render(data, of: snapshot)
        if let text { view.console.print(text: text) }
        if let remark = view.remark(on: data, kind: snapshot.kind) {
            Console.note(remark)
        } else if text == nil, view.console.isTerminal {
            Console.note("no items")
        }
    }
}

extension Option {
    fileprivate static let at = Option(
        name: "--at", value: "TIME", help: "The data as it was at an age (2h), a date or an RFC 3339 time",
        manual: "The data as it was then")
    fileprivate static let search = Option(
        name: "--search", value: "TEXT", help: "Keep items with these words, ignoring case and accents",
        manual: """
            Keep the items that hold all of these words, ignoring case and accents. Links are searched only for words \
            with a `.` or `/`
            """)
    fileprivate static let filter = Option(
        name: "--where", value: "FILTER", help: "Keep items that pass a JSONPath filter (@.rank <= 10)",
        manual: """
            Keep the items that pass a JSONPath filter, such as `@.rank <= 10`. If none does, stderr says so, naming a \
            field that is absent or holds text where a number is wanted, and the exit status is still 0
            """)
    fileprivate static let sort = Option(
        name: "--sort", value: "[-]FIELD", help: "Sort items by a field; with -, the largest first",
        manual: "Sort the items; with `-`, the largest first. Those without the field come last")
    fileprivate static let limit = Option(name: "--limit", short: "-n", value: "N", help: "Keep the first N items")
    fileprivate static let format = Option(
        name: "--format", value: "TEXT", help: "Print TEXT with each {path} replaced by its value",
        manual: "Print TEXT with its fields filled in; for a list, once for each item")
    fileprivate static let follow = Option(
        name: "--follow", short: "-f", help: "Print again on each change",
        manual: "Print again whenever the output would differ, across restarts of the daemon")
}

/// Turns a feed's data into what the options of `get` ask for.
private struct DataView {
    let console = Console()
    private let invocation: Invocation
    private let path: DataPath?
    private let template: Template?
    private var query = ItemQuery()

    init(_ invocation: Invocation) throws {
        self.invocation = invocation
        path = invocation.operands.count > 1 ? try invocation.operand(1, DataPath.init) : nil
        template = try invocation.value(of: .format, Template.init)
        query.search = invocation[.search] ?? ""
        query.filter = try invocation.value(of: .filter, ItemQuery.Filter.init)
        query.order = try invocation.value(of: .sort, ItemQuery.Order.init)
        query.limit = try invocation.count(.limit)
    }

    /// Nil when there is not even a line to print.
    func render(_ data: JSON, of snapshot: Snapshot) throws(Failure) -> String? {
        do {
            let part = try path?.value(in: data) ?? data
            let listing = query.isEmpty ? nil : try items(in: part, kind: snapshot.kind).applying(query)
            let value = listing?.json ?? part
            if invocation.has(.json) { return invocation.has(.follow) ? value.description : console.text(of: value) }
            if let template {
                let texts = try listing.map { try template.render(rows: $0.rows) } ?? template.render(value)
                return texts.isEmpty ? nil : texts.joined(separator: "\n")
            }
            let shown = listing.map { JSON(array: $0.rows) } ?? value
            let lines = lines(of: shown, kind: path == nil ? snapshot.kind : nil)
            return lines.isEmpty ? nil : console.text(of: lines)
        } catch {
            throw Failure("\(snapshot.feed): \(error)")
        }
    }

    /// Weather with a forecast is not a mere wrapper around it, as a listing would take it to be.
    private func items(in value: JSON, kind: String?) -> Listing {
        let forecast = kind == "weather" ? ForecastView(weather: value, clock: LocalTime()) : nil
        return Listing(of: forecast?.present ?? value)
    }

    /// Some kinds of feed have a layout of their own.
    private func lines(of value: JSON, kind: String?) -> [Line] {
        if kind == "warnings", let warnings = (value["items"] ?? value).elements {
            return WarningsView.lines(of: warnings, width: console.width, clock: LocalTime())
        }
        if kind == "weather", let forecast = ForecastView(weather: value, clock: LocalTime()) {
            return forecast.lines(width: console.width)
        }
        return Outline.lines(of: value, width: console.width)
    }

    /// Tells a filter that nothing passes from one that cannot work.
    func remark(on data: JSON, kind: String?) -> String? {
        guard let filter = query.filter else { return nil }
        return try? items(in: path?.value(in: data) ?? data, kind: kind).remark(on: filter)
    }

    /// Each feed's part after its name. With `--json`, they make one object.
    func printEach(matching glob: FeedPattern, at time: Timestamp?) throws {
        let client = invocation.client
        var members: [(name: String, value: JSON)] = []
        let failure = try invocation.forEachFeed(matching: glob) { name in
            let snapshot = try client.snapshot(of: name, at: time)
            let data = try snapshot.usableData(requiringFresh: invocation.has(.fresh), warnsIfStale: time == nil)
            let text = try render(data, of: snapshot)
            if let remark = remark(on: data, kind: snapshot.kind) { Console.note("\(name): \(remark)") }
            guard let text else { return }
            if invocation.has(.json) {
                members.append((name, try JSON(parsing: text)))
            } else {
                console.print(text: text.contains("\n") ? "\(name):\n\(text)\n" : "\(name): \(text)")
            }
        }
        if invocation.has(.json) { console.print(JSON(members: members)) }
        if let failure { throw failure }
    }

    func follow(_ feed: String, on client: DaemonClient) throws -> Never {
        console.exitWhenReaderLeaves()
        var shown: String?
        try client.follow(feed, notify: Console.note) { snapshot in
            guard snapshot.data != nil else { return }
            let data = try snapshot.usableData(requiringFresh: invocation.has(.fresh), warnsIfStale: shown == nil)
            let text: String
            do {
                text = try render(data, of: snapshot) ?? ""
            } catch {
                // At first it is a mistyped path. Later it is a value that has gone, and may come back.
                guard shown != nil else { throw error }
                text = invocation.has(.json) ? "null" : ""
            }
            if shown == nil, let remark = remark(on: data, kind: snapshot.kind) { Console.note(remark) }
            guard text != shown else { return }
            let isSetApart = console.isTerminal && shown != nil && text.contains("\n")
            console.print(text: isSetApart ? "\n" + text : text)
            shown = text
        }
    }
}
