import Client
import Display
import Documents

/// A state as lines of text: a title, the page, a message and the keys.
struct Frame {
    private(set) var lines: [Line] = []
    /// The index of the line that shows the selection.
    private(set) var highlighted: Int?
    /// Whether the last line is being typed.
    let showsCursor: Bool

    init(_ state: TopState, clock: LocalTime) {
        showsCursor = state.prompt != nil
        var page: [Line]
        if let detail = state.detail {
            page = Array(state.detailLines.dropFirst(detail.offset))
        } else {
            let selection = state.items?.selection ?? state.feeds.selection
            let count = state.rowCount
            let visible = selection.visibleRows(of: count, height: state.listHeight)
            page =
                state.items?.table.lines(width: state.size.columns) { $0 == 0 || visible.contains($0 - 1) }
                ?? state.feedTable(of: visible, clock: clock).lines(width: state.size.columns)
            if count == 0 { page = [Line(), Line(state.reasonForNoRows, .faint)] }
            highlighted = count == 0 ? nil : 2 + selection.index - visible.lowerBound
        }
        let height = state.listHeight + 1
        page = page.prefix(height) + Array(repeating: Line(), count: max(height - page.count, 0))
        lines = ([state.title] + page + [state.notice, state.footer]).map { $0.truncated(to: state.size.columns) }
    }
}

extension TopState {
    fileprivate var rowCount: Int { items?.rows.count ?? feeds.shown.count }

    fileprivate var title: Line {
        var notes: [String] = []
        let search = items?.query.search ?? feeds.search
        let (total, noun) = items.map { ($0.total, "item") } ?? (feeds.all.count, "feed")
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

    fileprivate func feedTable(of visible: Range<Int>, clock: LocalTime) -> Table {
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
        let pause = ("p", currentFeed?.isPaused == true ? "resume" : "pause")
        let keys =
            if detail != nil {
                [("esc", "back"), ("↑↓", "scroll")]
            } else if items != nil {
                [("esc", "back"), ("↵", "detail"), ("/", "search"), ("f", "filter"), ("s/S", "sort")]
            } else {
                [("↑↓", "move"), ("↵", "open"), ("/", "search")]
            }
        let all = keys + [("r", "refresh"), pause, ("q", "quit")]
        return Line(all.flatMap { [Span($0, .accent), Span(" \($1)  ")] })
    }
}

extension String {
    fileprivate func padded(to width: Int) -> String { self + Span(spaces: width - count).text }
}
