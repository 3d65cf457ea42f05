import Client
import Display
import Documents

/// Everything that is on the screen, and what each key does to it. It has no clock and does no I/O.
struct TopState {
    /// What a key asks of the world outside.
    enum Effect {
        case quit, look
        case search(String)
        case perform(DaemonClient.Action, feed: String)
    }

    struct Prompt {
        enum Purpose { case search, filter }

        let purpose: Purpose
        var text: String
    }

    private(set) var size: (columns: Int, rows: Int) = (80, 24)
    private(set) var feeds = FeedList()
    private(set) var trends: [String: Trend] = [:]
    private(set) var items: ItemList?
    private(set) var detail: (item: JSON, offset: Int)?
    private(set) var prompt: Prompt?
    private(set) var showsHelp = false
    /// Nil while it is hidden.
    private(set) var pane: EventPane? = EventPane()
    /// Why what is shown may be out of date.
    private(set) var outage: String?
    private(set) var hasLoaded = false
    /// Shown until the next key.
    var message: Span?

    /// Less the title, the column titles, the pane, the message and the keys.
    var listHeight: Int { max(size.rows - 4 - paneHeight, 1) }

    /// A third of the screen, if there is something to show and room for it.
    var paneHeight: Int {
        guard let pane, !pane.isEmpty, pane.feed == items?.feed, detail == nil, size.rows >= 15 else { return 0 }
        return size.rows / 3
    }

    /// The feed that `r` and `p` act on.
    var currentFeed: Snapshot? {
        guard let items else { return feeds.selected }
        return feeds.all.first { $0.feed == items.feed }
    }

    var nextSurvey: Survey {
        let visible = feeds.shown[feeds.selection.visibleRows(of: feeds.shown.count, height: listHeight)]
        return Survey(
            opened: items.map { ($0.feed, $0.snapshot) }, visible: hasLoaded ? visible.map(\.feed) : nil,
            trends: trends, pane: pane
        )
    }

    var detailLines: [Line] {
        guard let item = detail?.item else { return [] }
        return Outline.lines(of: item.isScalar ? ["value": item] : item, width: size.columns)
    }

    mutating func receive(_ result: Result<Survey, ClientError>) {
        switch result {
        case .failure(let error):
            outage = error.description
        case .success(let survey):
            outage = nil
            hasLoaded = true
            trends = survey.trends
            if pane != nil { pane = survey.pane ?? pane }
            feeds.update(feeds: survey.feeds, height: listHeight)
            guard let name = items?.feed else { return }
            guard currentFeed != nil else {
                items = nil
                detail = nil
                prompt = nil
                message = Span("\(name) has left the config", .caution)
                return
            }
            let width = size.columns
            let height = listHeight
            // The pane may have taken rows from the list.
            defer { move(to: position) }
            if let snapshot = survey.opened?.snapshot, snapshot.feed == name {
                items?.show(snapshot, width: width, height: height)
            }
            if let shown = detail?.item.identity, let item = items?.rows.first(where: { $0.identity == shown }) {
                detail?.item = item
            }
        }
    }

    mutating func resize(columns: Int, rows: Int) {
        size = (columns, rows)
        items?.fit(to: columns)
        move(to: position)
    }

    mutating func search(for text: String) {
        if items == nil {
            feeds.update(search: text, height: listHeight)
        } else {
            items?.change { $0.search = text }
        }
    }

    mutating func press(_ key: Key) -> Effect? {
        message = nil
        if key == .interrupt { return .quit }
        if let prompt { return edit(prompt, with: key) }
        if showsHelp {
            showsHelp = false
            return key == .character("q") ? .quit : nil
        }
        switch key {
        case .character("q"): return .quit
        case .character("?"): showsHelp = true
        case .character("e"):
            pane = pane == nil ? EventPane() : nil
            move(to: position)
            return .look
        case .character("r"): return currentFeed.map { .perform(.refresh, feed: $0.feed) }
        case .character("p"): return currentFeed.map { .perform($0.isPaused ? .resume : .pause, feed: $0.feed) }
        case .enter, .right, .character("l"): return open()
        case .escape, .left, .backspace, .character("h"): goBack()
        case .character("/") where detail == nil:
            prompt = Prompt(purpose: .search, text: items?.query.search ?? feeds.search)
        case .character("f") where detail == nil && items?.isTable == true:
            prompt = Prompt(purpose: .filter, text: items?.query.filter?.text ?? "@.")
        case .character("s") where detail == nil && items?.isTable == true: items?.sortByNextColumn()
        case .character("S") where detail == nil && items?.isTable == true: items?.reverseOrder()
        default:
            if let row = Selection.destination(of: key, from: position, height: listHeight) { move(to: row) }
        }
        return nil
    }

    private var position: Int { detail?.offset ?? (items?.selection ?? feeds.selection).index }

    private mutating func move(to row: Int) {
        let height = listHeight
        if detail != nil {
            let last = detailLines.count - (height + 1)
            detail?.offset = max(min(row, last), 0)
        } else if let count = items?.rowCount {
            items?.selection.select(row, of: count, height: height)
        } else {
            feeds.selection.select(row, of: feeds.shown.count, height: height)
        }
    }

    private mutating func open() -> Effect? {
        guard let items else {
            self.items = feeds.selected.map { ItemList(feed: $0.feed) }
            return .look
        }
        detail = detail ?? items.selected.map { ($0, 0) }
        return nil
    }

    /// Undoes one thing: the detail, else a search or filter, else the choice of feed.
    private mutating func goBack() {
        if detail != nil {
            detail = nil
        } else if let query = items?.query, !query.search.isEmpty || query.filter != nil {
            items?.change { ($0.search, $0.filter) = ("", nil) }
        } else if items != nil {
            items = nil
        } else {
            search(for: "")
        }
        move(to: position)
    }

    private mutating func edit(_ prompt: Prompt, with key: Key) -> Effect? {
        var text = prompt.text
        switch key {
        case .character(let character): text.append(character)
        case .backspace: text = String(text.dropLast())
        case .clearLine: text = ""
        case .enter, .escape:
            accept(key == .enter ? text : "", for: prompt.purpose)
            return nil
        default:
            if let row = Selection.destination(of: key, from: position, height: listHeight) { move(to: row) }
            return nil
        }
        self.prompt?.text = text
        return prompt.purpose == .search ? .search(text) : nil
    }

    /// Closes the prompt, unless it holds a filter that has a mistake.
    private mutating func accept(_ text: String, for purpose: Prompt.Purpose) {
        do {
            if purpose == .filter {
                let filter = ["", "@."].contains(text.trimmed) ? nil : try ItemQuery.Filter(text)
                items?.change { $0.filter = filter }
            } else if text != items?.query.search ?? feeds.search {
                search(for: text)
            }
            prompt = nil
        } catch {
            message = Span(error.description, .bad)
        }
    }
}
