import Documents

/// The text of `--format`: `{path}` is a value, `{path:.1}` one rounded to a decimal, and `{{` and `}}` are braces.
package struct Template {
    private enum Part {
        case text(String)
        case field(DataPath, places: Int?)
    }

    private var parts: [Part] = []

    package init(_ text: String) throws(InputError) {
        var rest = text.unicodeScalars[...]
        while let scalar = rest.popFirst() {
            switch (scalar, rest.first) {
            case ("{", "{"), ("}", "}"), ("\\", "\\"):
                parts.append(.text(String(rest.removeFirst())))
            case ("\\", "n"), ("\\", "t"):
                parts.append(.text(rest.removeFirst() == "n" ? "\n" : "\t"))
            case ("{", _):
                guard let end = rest.firstIndex(of: "}") else {
                    throw InputError("a { is never closed; write {{ for the character itself")
                }
                parts.append(try Self.field(String(rest[..<end])))
                rest = rest[end...].dropFirst()
            default:
                parts.append(.text(String(scalar)))
            }
        }
    }

    /// The text for `value`, or for each of its items if the fields are theirs.
    package func render(_ value: JSON) throws(InputError) -> [String] {
        let isAboutItems = !fields.contains { (try? $0.find(in: value)) != nil && !$0.text.isEmpty }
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
        return rows.map { row in
            parts.map { part in
                switch part {
                case .text(let text): return text
                case .field(let path, let places):
                    guard let value = try? path.find(in: row) else { return "" }
                    return places.flatMap { value.numeric?.fixed(places: $0) } ?? value.cellText.printable
                }
            }.joined()
        }
    }

    private var fields: [DataPath] {
        parts.compactMap { if case .field(let path, _) = $0 { path } else { nil } }
    }

    private static func has(_ row: JSON, _ field: DataPath) -> Bool { (try? field.find(in: row)) != nil }

    private static func field(_ text: String) throws(InputError) -> Part {
        if let colon = text.lastIndex(of: ":"), text[colon...].hasPrefix(":."),
            let places = UInt8(text[colon...].dropFirst(2).prefix { $0 != "f" })
        {
            return try .field(DataPath(String(text[..<colon]).trimmed), places: Int(places))
        }
        return try .field(DataPath(text.trimmed), places: nil)
    }
}
