import Documents

/// The items of a value, to search, filter and sort: those of a list, or the members of an object.
package struct Listing {
    private struct Entry {
        let key: String?
        let value: JSON

        /// A member becomes an object that shows its name as `key`.
        var row: JSON {
            guard let key else { return value }
            let rest = value.members?.filter { $0.name != "key" } ?? [(name: "value", value: value)]
            return JSON(members: [(name: "key", value: JSON(key))] + rest)
        }
    }

    private var entries: [Entry]
    private let isObject: Bool

    /// An object that only wraps one list or map, as in `{title, items}` and `{base, rates}`, stands for that.
    package init(of value: JSON) {
        var value = value
        while let inner = value.members?.filter({ !$0.value.isScalar }), inner.count == 1 { value = inner[0].value }
        if let items = value["items"], items.kind == .array { value = items }
        isObject = value.kind == .object
        entries =
            value.members?.map { Entry(key: $0.name, value: $0.value) }
            ?? (value.elements ?? [value]).map { Entry(key: nil, value: $0) }
    }

    package var rows: [JSON] { entries.map(\.row) }

    package var count: Int { entries.count }

    /// Whether these are the members of an object, and so unlike one another that they share no columns.
    package var isMixed: Bool {
        guard isObject, let first = entries.first(where: { !$0.value.isScalar })?.value else { return false }
        let names = Set(first.members?.map(\.name) ?? [])
        return !entries.allSatisfy { entry in
            guard let members = entry.value.members else { return entry.value.kind == .null }
            return members.count { names.contains($0.name) } * 2 >= max(members.count, names.count)
        }
    }

    /// In the shape that the items came in.
    package var json: JSON {
        isObject ? JSON(members: entries.map { ($0.key ?? "", $0.value) }) : JSON(array: entries.map(\.value))
    }

    package func applying(_ query: ItemQuery) throws(InputError) -> Listing {
        var result = self
        if let filter = query.filter { result.entries = try matching(filter) }
        let words = query.search.folded.split(whereSeparator: \.isWhitespace).map(String.init)
        if !words.isEmpty { result.entries.removeAll { !Self.row($0.row, hasAll: words) } }
        if let order = query.order {
            // Checked against all items, so that a search with no results is not taken for a mistyped field.
            if let first = entries.first, entries.allSatisfy({ order.key(of: $0.row) == nil }) {
                throw order.field.absence(in: first.row)
            }
            let keyed = result.entries.map { (entry: $0, key: order.key(of: $0.row)) }
            result.entries = keyed.sorted { order.puts($0.key, before: $1.key) }.map(\.entry)
        }
        if let limit = query.limit { result.entries = Array(result.entries.prefix(limit)) }
        return result
    }

    /// Says that no item passes the filter, and why if a field shows it. Nil if some do.
    package func remark(on filter: ItemQuery.Filter) throws(InputError) -> String? {
        guard try matching(filter).isEmpty else { return nil }
        guard !entries.isEmpty else { return "there are no items" }
        let cause = filter.path.testedFields.lazy.compactMap(mismatch).first
        return "no item passes the filter" + (cause.map { ": \($0)" } ?? "")
    }

    private func mismatch(of field: JSONPath.TestedField) -> String? {
        var values = entries.map(\.value)
        for name in field.names {
            let children = values.compactMap { $0[name] }
            if children.isEmpty {
                return "none has \"\(name)\"" + name.suggestion(among: values.first?.members?.map(\.name) ?? [])
            }
            values = children
        }
        let subject = (["@"] + field.names).joined(separator: ".")
        let kinds = Set(values.map(\.kind)).subtracting([.null])
        if field.constant?.kind == .number, kinds == [.string] {
            return "\(subject) holds text, which a filter does not compare with a number"
        }
        return field.constant?.kind == .string && kinds == [.number] ? "\(subject) holds numbers, not text" : nil
    }

    private func matching(_ filter: ItemQuery.Filter) throws(InputError) -> [Entry] {
        do {
            return try filter.path.locations(in: JSON(array: entries.map(\.value))).compactMap { steps in
                if case .index(let index) = steps.first { entries[index] } else { nil }
            }
        } catch {
            throw InputError("the filter failed: \(error.message)")
        }
    }

    /// Links are only searched for what looks like part of one, or "apple" would find all of Apple's chart.
    private static func row(_ row: JSON, hasAll words: [String]) -> Bool {
        let texts = row.scalars.map(\.plainText.folded)
        return words.allSatisfy { word in
            let searchesLinks = word.contains { "./".contains($0) } || texts.count == 1
            return texts.contains { text in
                (searchesLinks || !(text.hasPrefix("https://") || text.hasPrefix("http://"))) && text.includes(word)
            }
        }
    }
}
