extension XMLElement {
    /// Reads a document and gives its root, without the warnings that `read` gives.
    package init(parsing bytes: [UInt8], charset: String? = nil, tolerant: Bool = false) throws(DocumentError) {
        self = try Self.read(bytes, charset: charset, tolerant: tolerant).document
    }

    /// Reads a server's reply and gives its root. Nothing outside the bytes is ever loaded.
    ///
    /// The encoding is told by a byte-order mark, else by the feed's `override`, else by the reply's `charset`, else
    /// by the declaration, else is UTF-8. A bad byte is read as U+FFFD. `tolerant` forgives what sloppy news feeds do:
    /// see `XMLRepair`, `FeedNotice` and `RawHTML`. A document that is cut off fails regardless.
    package static func read(_ bytes: [UInt8], charset: String?, override: String? = nil, tolerant: Bool = false)
        throws(DocumentError) -> Mended<XMLElement>
    {
        func decode(declaration: ArraySlice<UInt8>) throws(DocumentError) -> Mended<[UInt8]> {
            let labels = [override, charset, declaredEncoding(in: declaration)]
            return try TextEncoding(of: bytes, labels: labels).decodeReplacingBadBytes(bytes)
        }
        var text = try decode(declaration: bytes[...])
        guard tolerant else { return try parse(text, tolerant: false) }

        if let notice = FeedNotice(in: text.document) {
            // The declaration may have been hidden behind the notice.
            text = try decode(declaration: notice.declaration)
            text.document = FeedNotice(in: text.document)?.feed ?? text.document
            text.repairs.insert(.notice)
        }
        do {
            return try parse(text, tolerant: true)
        } catch {
            guard error.mayComeOfRawHTML, let escaped = try RawHTML.escaped(in: text.document) else { throw error }
            text.document = escaped
            text.repairs.insert(.rawHTML)
        }
        return try parse(text, tolerant: true)
    }

    private static func parse(_ text: Mended<[UInt8]>, tolerant: Bool) throws(DocumentError) -> Mended<XMLElement> {
        do {
            var root = try XMLReader.read(
                tolerant ? XMLRepair.repaired(text.document) : text.document, tolerant: tolerant)
            root.repairs.formUnion(text.repairs)
            return root
        } catch {
            guard error.kind == .malformed else { throw error }
            throw DocumentError(mistaking: text.document, for: "XML") ?? error
        }
    }
}

/// The encoding that `<?xml … encoding="…"?>` names, if the bytes begin with that.
private func declaredEncoding(in bytes: ArraySlice<UInt8>) -> String? {
    // A declaration that reads as UTF-16 can name nothing else.
    if bytes.starts(with: "<\0?\0".utf8) || bytes.starts(with: "\0<\0?".utf8) { return "UTF-16" }
    let declaration = Array(bytes.drop(while: \.isSpace).prefix(200).prefix { $0 != .greaterThan })
    guard declaration.starts(with: "<?xml".utf8), let key = declaration.firstOffset(of: "encoding") else { return nil }
    let isQuote = { (byte: UInt8) in byte == .quote || byte == .apostrophe }
    let name = String(utf8: declaration[key...].drop { !isQuote($0) }.dropFirst().prefix { !isQuote($0) })
    // Having been read as ASCII, it cannot be UTF-16 or UTF-32, whatever it says.
    return name.lowercased().hasPrefix("utf") ? nil : name
}
