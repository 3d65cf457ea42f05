import Display
import Documents

/// A list in a feed's data, as a table of the items that the search finds.
struct DataTable {
    private static let mostColumns = 12
    /// The members that may tell an item from the others, wherever it moves in its list.
    private static let keyNames = ["id", "@id", "name", "title"]

    private let context: Context
    private let list: JSON.Leaf
    private let rows: [(index: Int, item: JSON)]

    init(_ list: JSON.Leaf, context: Context) {
        self.context = context
        self.list = list
        let all = list.value.elements ?? []
        var found = context.found(in: all)[...]
        let isWhole = found.count == all.count
        // What is found keeps its order, so one pass gives each its index.
        var rows: [(index: Int, item: JSON)] = []
        for (index, item) in all.enumerated() where isWhole || item == found.first {
            rows.append((index, item))
            found = found.dropFirst()
        }
        self.rows = rows
    }

    var count: Int { rows.count }

    func html(from start: Int, count: Int) -> Fragment {
        let shown = rows.dropFirst(start).prefix(count)
        if shown.isEmpty { return "" }
        let names = Outline.columnNames(of: shown.map(\.item)).prefix(Self.mostColumns)
        let classes = names.map { name in
            let kinds = shown.map { Self.value(name, of: $0.item)?.kind ?? .null }
            return kinds.allSatisfy { $0 == .number || $0 == .null } ? "number" : "text"
        }
        let titles = zip(names, classes).map { name, kind -> Fragment in
            "<th scope='col' class='\(kind)'>\(name.cut(to: 100))</th>"
        }
        let key = keyName
        let body = shown.map { index, item -> Fragment in
            let pointer = pointer(to: item, at: index, key: key)
            let cells = zip(names, classes).map { name, kind -> Fragment in
                let value = Self.value(name, of: item)
                let path = item.kind == .object ? pointer + "/" + Pointer.escape(member: name) : pointer
                return "<td class='\(kind)'>\(name == key ? cell(value) : context.plottedCell(value, at: path))</td>"
            }
            return "<tr>\(each: cells)</tr>"
        }
        let caption = list.name.cut(to: 200)
        return """
            \(if: !caption.isEmpty, "<h3>\(caption)</h3>")\
            <div class="scroll" tabindex="0" role="group" aria-label="\(caption.isEmpty ? "Items" : caption)">\
            <table><thead><tr>\(each: titles)</tr></thead><tbody>\(each: body)</tbody></table></div>
            """
    }

    private static func value(_ name: String, of item: JSON) -> JSON? {
        item.kind == .object ? item[name] : name == "value" ? item : nil
    }

    /// A member that every item has, each with a value of its own.
    private var keyName: String? {
        let items = list.value.items
        return Self.keyNames.first { name in
            guard items.first?[name] != nil else { return false }
            return Set(items.keyHashes(name, of: items.indices).compactMap(\.self)).count == items.count
        }
    }

    private func pointer(to item: JSON, at index: Int, key: String?) -> String {
        guard let key, let value = item[key] else { return "\(list.pointer)/\(index)" }
        return list.pointer + "/" + Pointer.segment(key: key, value: value, occurrence: 1)
    }
}
