import Display
import Documents

/// Data of any shape, as `get` lays it out: members as names and values, and lists as tables. It is paged.
struct DataView {
    static let pageSize = 50
    private static let mostTables = 12
    private static let mostColumns = 12

    let context: Context
    let data: JSON

    var html: Fragment {
        var pairs: [JSON.Leaf] = []
        var tables: [(name: String, rows: [JSON])] = []
        for leaf in data.leaves() {
            let isTable = leaf.value.kind == .array && (leaf.name.isEmpty || leaf.value[0]?.isScalar == false)
            if isTable, tables.count < Self.mostTables {
                tables.append((leaf.name, context.found(in: leaf.value.elements ?? [])))
            } else {
                pairs.append(leaf)
            }
        }
        if let text = context.request["q"]?.folded {
            pairs.removeAll { !"\($0.name) \($0.value.cellText)".folded.includes(text) }
        }

        // One pager turns the pages of all parts together.
        let total = (tables.map(\.rows.count) + [pairs.count]).max() ?? 0
        guard total > 0 else { return context.nothingFound }
        let start = context.rows(of: total, pageSize: Self.pageSize).lowerBound
        let shownTables = tables.map { table(Array($0.rows.dropFirst(start).prefix(Self.pageSize)), named: $0.name) }
        return """
            \(list(pairs.dropFirst(start).prefix(Self.pageSize)))\(each: shownTables)\
            \(context.pager(total: total, pageSize: Self.pageSize))
            """
    }

    private func list(_ pairs: ArraySlice<JSON.Leaf>) -> Fragment {
        let entries = pairs.map { leaf -> Fragment in
            let name = leaf.name.isEmpty ? "value" : leaf.name.cut(to: 200)
            let value = cell(leaf.value, limit: 2000)
            guard leaf.value.numeric != nil, !leaf.pointer.isEmpty, leaf.pointer.utf8.count <= 500,
                context.request.steps.first == "feeds"
            else { return "<div><dt>\(name)</dt><dd>\(value)</dd></div>" }
            let plot = context.request.with(["path": leaf.pointer])
            return "<div><dt>\(name)</dt><dd><a href='\(plot)' title='Plot it'>\(value)</a></dd></div>"
        }
        return "\(if: !entries.isEmpty, "<dl class='pairs'>\(each: entries)</dl>")"
    }

    private func table(_ rows: [JSON], named name: String) -> Fragment {
        if rows.isEmpty { return "" }
        let names = Outline.columnNames(of: rows).prefix(Self.mostColumns)
        func value(_ name: String, of row: JSON) -> JSON? {
            row.kind == .object ? row[name] : name == "value" ? row : nil
        }
        let classes = names.map { name in
            rows.allSatisfy { [.number, .null].contains(value(name, of: $0)?.kind ?? .null) } ? "number" : "text"
        }
        let titles = zip(names, classes).map { name, kind -> Fragment in
            "<th scope='col' class='\(kind)'>\(name.cut(to: 100))</th>"
        }
        let body = rows.map { row -> Fragment in
            let cells = zip(names, classes).map { name, kind -> Fragment in
                "<td class='\(kind)'>\(cell(value(name, of: row)))</td>"
            }
            return "<tr>\(each: cells)</tr>"
        }
        let caption = name.cut(to: 200)
        return """
            \(if: !name.isEmpty, "<h3>\(caption)</h3>")\
            <div class="scroll" tabindex="0" role="group" aria-label="\(name.isEmpty ? "Items" : caption)">\
            <table><thead><tr>\(each: titles)</tr></thead><tbody>\(each: body)</tbody></table></div>
            """
    }
}

extension Context {
    /// The items that hold the words searched for.
    func found(in items: [JSON]) -> [JSON] {
        guard let text = request["q"] else { return items }
        var query = ItemQuery()
        query.search = text
        return (try? Listing(of: JSON(array: items)).applying(query).rows) ?? []
    }

    var nothingFound: Fragment { "<p class='none'>\(request["q"] == nil ? "No items." : "Nothing matches.")</p>" }
}
