import Display
import Documents

/// Data of any shape, as `get` lays it out: members as names and values, and lists as tables. It is paged.
struct DataView {
    static let pageSize = 50
    private static let mostTables = 12
    private static let mostOnOneLine = 10
    private static let longestValue = 2000

    let context: Context
    let data: JSON

    var html: Fragment {
        var pairs: [JSON.Leaf] = []
        var tables: [DataTable] = []
        for leaf in data.leaves() {
            if tables.count < Self.mostTables, Self.isTable(leaf) {
                tables.append(DataTable(leaf, context: context))
            } else {
                pairs.append(leaf)
            }
        }
        if let text = context.request["q"]?.folded {
            pairs.removeAll { !"\($0.name) \($0.value.cellText)".folded.includes(text) }
        }

        // One pager turns the pages of all parts together.
        let total = (tables.map(\.count) + [pairs.count]).max() ?? 0
        guard total > 0 else { return context.nothingFound }
        let start = context.rows(of: total, pageSize: Self.pageSize).lowerBound
        let shownTables = tables.map { $0.html(from: start, count: Self.pageSize) }
        return """
            \(list(pairs.dropFirst(start).prefix(Self.pageSize)))\(each: shownTables)\
            \(context.pager(total: total, pageSize: Self.pageSize))
            """
    }

    /// A few scalars read better on one line, but more must be paged and searched.
    private static func isTable(_ leaf: JSON.Leaf) -> Bool {
        guard leaf.value.kind == .array else { return false }
        let items = leaf.value.items
        if leaf.name.isEmpty || items.count > mostOnOneLine { return true }
        return !items.allSatisfy(\.isScalar) || leaf.value.cellText.unicodeScalars.count > longestValue
    }

    private func list(_ pairs: ArraySlice<JSON.Leaf>) -> Fragment {
        let entries = pairs.map { leaf -> Fragment in
            let name = leaf.name.isEmpty ? "value" : leaf.name.cut(to: 200)
            let value = context.plottedCell(leaf.value, at: leaf.pointer, limit: Self.longestValue)
            return "<div><dt>\(name)</dt><dd>\(value)</dd></div>"
        }
        return "\(if: !entries.isEmpty, "<dl class='pairs'>\(each: entries)</dl>")"
    }
}

extension Context {
    /// A value, which on a feed's page links to its plot if it is a number.
    func plottedCell(_ value: JSON?, at pointer: String, limit: Int = 300) -> Fragment {
        let shown = cell(value, limit: limit)
        let hasPlot = value?.numeric != nil && request.steps.first == "feeds" && (1...500).contains(pointer.utf8.count)
        return hasPlot ? "<a href='\(request.with(["path": pointer]))' title='Plot it'>\(shown)</a>" : shown
    }

    /// The items that hold the words searched for.
    func found(in items: [JSON]) -> [JSON] {
        guard let text = request["q"] else { return items }
        var query = ItemQuery()
        query.search = text
        return (try? Listing(of: JSON(array: items)).applying(query).rows) ?? []
    }

    var nothingFound: Fragment { "<p class='none'>\(request["q"] == nil ? "No items." : "Nothing matches.")</p>" }
}
