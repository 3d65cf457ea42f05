import Client
import Display
import Documents

/// A state as lines of text: a title, the page, the pane, a message and the keys.
struct Frame {
    private(set) var lines: [Line] = []
    /// The index of the line that shows the selection.
    private(set) var highlighted: Int?
    /// Whether the last line is being typed.
    let showsCursor: Bool

    init(_ state: TopState, clock: LocalTime) {
        showsCursor = state.prompt != nil
        var page: [Line]
        if state.showsHelp {
            let keys = topKeys.map { (name: $0.key.withoutMarkdown, value: Span($0.value.withoutMarkdown)) }
            page = [Line()] + Outline.pairs(keys, width: state.size.columns)
        } else if let detail = state.detail {
            page = Array(state.detailLines.dropFirst(detail.offset))
        } else {
            let selection = state.items?.selection ?? state.feeds.selection
            let count = state.rowCount
            let visible = selection.visibleRows(of: count, height: state.listHeight)
            page = state.list(visible, clock: clock)
            if count == 0 { page = [Line(), Line(state.reasonForNoRows, .faint)] }
            highlighted = count == 0 ? nil : 2 + selection.index - visible.lowerBound
        }
        let height = state.listHeight + 1 + state.paneHeight
        if state.paneHeight > 0, !state.showsHelp, let pane = state.pane {
            // It also takes the rows that a short list leaves.
            let top = min(page.count + 1, state.listHeight + 1)
            page = page.filling(top) + pane.lines(height: height - top, width: state.size.columns, clock: clock)
        }
        page = page.filling(height)
        lines = ([state.title] + page + [state.notice, state.footer]).map { $0.truncated(to: state.size.columns) }
    }
}

extension TopState {
    fileprivate var rowCount: Int { items?.rowCount ?? feeds.shown.count }

    /// The column titles, and the rows in `visible`.
    fileprivate func list(_ visible: Range<Int>, clock: LocalTime) -> [Line] {
        guard let items else { return feedTable(of: visible, clock: clock).lines(width: size.columns) }
        guard items.isTable else { return [Line()] + items.outline[visible] }
        return items.table.lines(width: size.columns) { $0 == 0 || visible.contains($0 - 1) }
    }

    fileprivate var title: Line {
        var notes: [String] = []
        let search = items?.query.search ?? feeds.search
        let (total, noun) = items.map { ($0.total, $0.isTable ? "item" : "line") } ?? (feeds.all.count, "feed")
        notes.append((rowCount < total ? "\(rowCount) of " : "") + counted(total, noun))
        if !search.isEmpty { notes.append("with \"\(search)\"") }
        guard let items else {
            let failing = feeds.all.count { $0.state == "failing" }
            let alerts = feeds.all.reduce(0) { $0 + $1.alerts.count }
            var alarm = failing > 0 ? [Span(", \(failing) failing", .bad)] : []
            if alerts > 0 { alarm.append(Span(", \(counted(alerts, "alert"))", .bad)) }
            return Line([Span("pollerd", .bold), Span("  " + notes.joined(separator: ", "))] + alarm)
        }
        let name = Span("pollerd › \(items.feed)", .bold)
        if let detail {
            return Line([name, Span(" › " + (detail.item.label ?? detail.item.identity.cellText), .bold)])
        }
        if let filter = items.query.filter { notes.append("where \(filter.text)") }
        if let sorting = items.sorting { notes.append("by \(sorting.column) \(sorting.isDescending ? "↓" : "↑")") }
        return Line([name, Span("  "), currentFeed?.stateCell ?? Span(""), Span("  " + notes.joined(separator: ", "))])
    }

    private func feedTable(of visible: Range<Int>, clock: LocalTime) -> Table {
        let columns = ["FEED", "STATE", "VALUE", "TREND", "CHECKED", "CHANGED", "NEXT"].map {
            Table.Column($0, isOptional: $0 == "CHECKED" || $0 == "NEXT")
        }
        let rows = feeds.shown[visible].map { feed in
            let values = trends[feed.feed]?.values ?? []
            // Padding keeps the columns from shifting as the line grows and the times tick.
            let trend = (values.count > 1 ? sparkline(values) : "").padded(to: Trend.length)
            let times = [clock.ago(feed.checkedAt), clock.ago(feed.changedAt), feed.nextPollAt.map(clock.until) ?? "-"]
            return [Span(feed.feed), feed.stateCell, feed.valueCell, Span(trend, .accent)]
                + times.map { Span($0.padded(to: 6)) }
        }
        return Table(columns: columns, rows: rows)
    }

    fileprivate var reasonForNoRows: String {
        guard let items else {
            if !hasLoaded { return "loading…" }
            return feeds.all.isEmpty ? "no feeds" : "no feed matches"
        }
        guard let snapshot = items.snapshot else { return "loading…" }
        if snapshot.data == nil { return "no data yet" }
        return items.total == 0 ? "no items" : "no item matches"
    }

    fileprivate var notice: Line {
        if let message { return Line([message]) }
        if let outage { return Line("reconnecting: \(outage)", .bad) }
        guard let feed = currentFeed else { return Line() }
        if let error = feed.error { return Line(error, .bad) }
        if let warning = feed.warnings.first { return Line(warning, .caution) }
        return Line(feed.json["credit"]?.string ?? "", .faint)
    }

    fileprivate var footer: Line {
        if let prompt {
            let label = Span(prompt.purpose == .search ? "search: " : "filter: ", .accent)
            var typed = prompt.text.suffix(size.columns)
            while !typed.isEmpty, label.width + String(typed).displayWidth >= size.columns { typed.removeFirst() }
            return Line([label, Span(String(typed))])
        }
        if showsHelp { return Line([Span("any key", .accent), Span(" back")]) }
        let pause = ("p", currentFeed?.isPaused == true ? "resume" : "pause")
        let keys =
            if detail != nil {
                [("esc", "back"), ("↑↓", "scroll")]
            } else if items?.isTable == false {
                [("esc", "back"), ("↑↓", "scroll"), ("/", "search")]
            } else if items != nil {
                [("esc", "back"), ("↵", "detail"), ("/", "search"), ("f", "filter"), ("s/S", "sort")]
            } else {
                [("↑↓", "move"), ("↵", "open"), ("/", "search")]
            }
        func spans(_ keys: [(String, String)]) -> [Span] { keys.flatMap { [Span($0, .accent), Span(" \($1)  ")] } }
        // On a narrow screen, the way to all the keys is the last to go.
        var shown = keys + [("r", "refresh"), pause]
        let last = [("?", "help"), ("q", "quit")]
        while !shown.isEmpty, Line(spans(shown + last)).text.displayWidth > size.columns { shown.removeLast() }
        return Line(spans(shown + last))
    }
}

extension [Line] {
    /// Cut or padded to so many.
    fileprivate func filling(_ height: Int) -> [Line] {
        prefix(height) + Array(repeating: Line(), count: Swift.max(height - count, 0))
    }
}

extension String {
    fileprivate var withoutMarkdown: String { filter { $0 != "`" } }

    fileprivate func padded(to width: Int) -> String { self + Span(spaces: width - count).text }
}
