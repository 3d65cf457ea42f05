/// What begins at a `<` in text that need not be well-formed. The repairs find their way by it.
enum Markup {
    case tag(Tag)
    case comment
    case cdata
    /// `<?…?>`, which the XML declaration is too.
    case instruction
    case doctype
    /// A bare `<`.
    case other

    struct Tag {
        enum Kind { case start, end, empty }

        let kind: Kind
        /// With its prefix.
        let name: ArraySlice<UInt8>
        /// The offset after its `>`.
        let end: Int

        var localName: String { String(utf8: name.split(separator: .colon).last ?? []) }
    }

    /// It looks no further than the next `<`, so that reading every piece of a text takes linear time.
    init(in text: [UInt8], at start: Int) {
        let rest = text[(start + 1)...]
        if rest.starts(with: "!--".utf8) {
            self = .comment
        } else if rest.starts(with: "![CDATA[".utf8) {
            self = .cdata
        } else if rest.starts(with: "!doctype".utf8, by: { $0.lowercased == $1 }) {
            self = .doctype
        } else if rest.starts(with: "?".utf8) {
            self = .instruction
        } else {
            self = Self.tag(rest).map(Markup.tag) ?? .other
        }
    }

    /// `text` begins after the `<`.
    private static func tag(_ text: ArraySlice<UInt8>) -> Tag? {
        let isEnd = text.first == .slash
        let inside = text.dropFirst(isEnd ? 1 : 0).prefix { $0 != .lessThan }
        let name = inside.prefix { !$0.isSpace && $0 != .slash && $0 != .greaterThan }
        guard name.first?.isLetter == true else { return nil }
        var openQuote: UInt8?
        for at in name.endIndex..<inside.endIndex {
            let byte = inside[at]
            if let quote = openQuote {
                if byte == quote { openQuote = nil }
            } else if byte == .quote || byte == .apostrophe {
                openQuote = byte
            } else if byte == .greaterThan {
                if isEnd { return Tag(kind: .end, name: name, end: at + 1) }
                return Tag(kind: inside[at - 1] == .slash ? .empty : .start, name: name, end: at + 1)
            }
        }
        return nil
    }
}

extension [UInt8] {
    /// The offset after the next `closing`, such as `-->`.
    func offset(after closing: String, from start: Int) -> Int? {
        firstOffset(of: closing, from: start).map { $0 + closing.utf8.count }
    }
}
