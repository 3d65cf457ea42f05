import Client
import Display
import Documents

/// The second page: one feed's items, searched, filtered and sorted. Data that makes no one table is shown as `get`
/// shows it, and its lines are searched.
struct ItemList {
    let feed: String
    private(set) var snapshot: Snapshot?
    private(set) var query = ItemQuery()
    private(set) var rows: [JSON] = []
    private(set) var table = Outline.table(of: [])
    private(set) var total = 0
    private(set) var sorting: (column: String, isDescending: Bool)?
    var selection = Selection()
    /// The lines that the search finds, if the data is not a table.
    private(set) var outline: [Line] = []
    private var listing = Listing(of: [])
    private var wholeOutline: [Line]?
    private var width = 0

    init(feed: String) { self.feed = feed }

    var selected: JSON? { rows.dropFirst(selection.index).first }

    var isTable: Bool { wholeOutline == nil }

    var rowCount: Int { isTable ? rows.count : outline.count }

    /// The selection stays on its item, wherever that has moved.
    mutating func show(_ snapshot: Snapshot, width: Int, height: Int) {
        self.width = width
        let isSame = snapshot.data.flatMap { self.snapshot?.data?.isIdentical(to: $0) } ?? false
        self.snapshot = snapshot
        if isSame { return }
        let identity = selected?.identity
        let data = snapshot.data ?? []
        let forecast = snapshot.kind == "weather" ? ForecastView(weather: data, clock: LocalTime()) : nil
        listing = Listing(of: forecast?.overview ?? data)
        wholeOutline = listing.isMixed && forecast == nil ? Outline.lines(of: data, width: width) : nil
        arrange()
        selection.select(rows.firstIndex { $0.identity == identity } ?? selection.index, of: rowCount, height: height)
    }

    mutating func fit(to width: Int) {
        guard !isTable, width != self.width, let data = snapshot?.data else { return }
        self.width = width
        wholeOutline = Outline.lines(of: data, width: width)
        arrange()
    }

    mutating func change(_ edit: (inout ItemQuery) -> Void) {
        edit(&query)
        arrange()
        selection = Selection()
    }

    /// Goes through the columns, and after the last back to the feed's own order.
    mutating func sortByNextColumn() {
        let columns = Outline.columnNames(of: listing.rows)
        let next = sorting.flatMap { columns.firstIndex(of: $0.column) }.map { $0 + 1 } ?? 0
        sort(by: columns.dropFirst(next).first.map { ($0, false) })
    }

    mutating func reverseOrder() {
        let column = sorting?.column ?? Outline.columnNames(of: listing.rows).first
        sort(by: column.map { ($0, sorting?.isDescending != true) })
    }

    private mutating func sort(by sorting: (column: String, isDescending: Bool)?) {
        self.sorting = sorting
        let field = sorting.map { ($0.isDescending ? "-/" : "/") + Pointer.escape(member: $0.column) }
        change { $0.order = field.flatMap { try? ItemQuery.Order($0) } }
    }

    private mutating func arrange() {
        if let wholeOutline {
            let words = query.search.folded.split(whereSeparator: \.isWhitespace).map(String.init)
            outline = wholeOutline.filter { line in words.allSatisfy { line.text.folded.includes($0) } }
            total = wholeOutline.count
            rows = []
            return
        }
        total = listing.count
        var unsorted = query
        unsorted.order = nil  // for data that has lost the column
        rows = ((try? listing.applying(query)) ?? (try? listing.applying(unsorted)))?.rows ?? []
        table =
            snapshot?.kind == "warnings" ? WarningsView.table(of: rows, clock: LocalTime()) : Outline.table(of: rows)
    }
}

extension JSON {
    var identity: JSON { self["id"] ?? self["key"] ?? self }
}
