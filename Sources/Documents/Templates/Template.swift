/// Text with fields: `{path}` is a value, `{path:.1}` one rounded to a decimal, and `{{` and `}}` are braces.
package struct Template: Sendable {
    package enum Piece {
        case text(String)
        /// Nil if the field leads nowhere.
        case value(JSON?)
    }

    private enum Part {
        case text(String)
        case field(DataPath, places: Int?)
    }

    /// As it was written.
    package let source: String
    private var parts: [Part] = []

    package init(_ text: String) throws(InputError) {
        source = text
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

    /// The text for `value`. A field that it lacks is left empty, and each is kept to one printable line.
    package func text(for value: JSON) -> String {
        let texts = pieces(for: value).map { piece in
            switch piece {
            case .text(let text): text
            case .value(let found): found?.cellText.printable ?? ""
            }
        }
        return texts.joined()
    }

    /// For those who must treat the values otherwise than the template's own text.
    package func pieces(for value: JSON) -> [Piece] {
        parts.map { part in
            switch part {
            case .text(let text): return .text(text)
            case .field(let path, let places):
                let found = try? path.find(in: value)
                let rounded = places.flatMap { found?.numeric?.fixed(places: $0) }
                return .value(rounded.map { JSON(trusted: Array($0.utf8)) } ?? found)
            }
        }
    }

    package var fields: [DataPath] {
        parts.compactMap { if case .field(let path, _) = $0 { path } else { nil } }
    }

    private static func field(_ text: String) throws(InputError) -> Part {
        if let colon = text.lastIndex(of: ":"), text[colon...].hasPrefix(":."),
            let places = UInt8(text[colon...].dropFirst(2).prefix { $0 != "f" })
        {
            return try .field(DataPath(String(text[..<colon]).trimmed), places: Int(places))
        }
        return try .field(DataPath(text.trimmed), places: nil)
    }
}

extension Template: Equatable {
    package static func == (a: Template, b: Template) -> Bool { a.source == b.source }
}
