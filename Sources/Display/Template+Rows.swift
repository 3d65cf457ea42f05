import Documents

// How `--format` applies a template to a value or to its items.
extension Template {
    /// The text for `value`, or for each of its items if the fields are theirs.
    package func render(_ value: JSON) throws(InputError) -> [String] {
        let isAboutItems = !fields.contains { Self.has(value, $0) && !$0.text.isEmpty }
        guard isAboutItems, !value.isScalar else { return try render(rows: [value]) }
        let rows = Listing(of: value).rows
        let fitsItems = rows.isEmpty || fields.contains { field in rows.contains { Self.has($0, field) } }
        let isList = value.kind == .array || value["items"]?.kind == .array
        return try render(rows: isList || fitsItems ? rows : [value])
    }

    /// A field that only some rows have is empty in the others. One that none has is a mistake.
    package func render(rows: [JSON]) throws(InputError) -> [String] {
        if let row = rows.first, let field = fields.first(where: { field in !rows.contains { Self.has($0, field) } }) {
            throw field.absence(in: row)
        }
        return rows.map(text(for:))
    }

    private static func has(_ row: JSON, _ field: DataPath) -> Bool { (try? field.find(in: row)) != nil }
}
