/// The document of a news feed: RSS or Atom, or a JSON Feed.
package enum NewsDocument: Sendable {
    case xml(XMLElement)
    case json(JSON)

    /// Reads either format, and forgives what sloppy feeds do. A document that is cut off fails regardless.
    /// See `XMLElement.read` for `charset` and `override`.
    package static func read(_ bytes: [UInt8], charset: String?, override: String? = nil) throws(DocumentError)
        -> Mended<NewsDocument>
    {
        // Passes over white space, a byte-order mark and the zero bytes of wide encodings.
        let opening = bytes.first { (0x21..<0x7F).contains($0) }
        let readJSON = { () throws(DocumentError) in
            try JSON.read(bytes, charset: charset, override: override).map(NewsDocument.json)
        }
        let readXML = { () throws(DocumentError) in
            try XMLElement.read(bytes, charset: charset, override: override, tolerant: true).map(NewsDocument.xml)
        }
        let looksLikeJSON = opening == .openBrace || opening == .openBracket
        let first = Result(catching: looksLikeJSON ? readJSON : readXML)
        switch first {
        case .success(let mended) where !mended.document.mayBeNotice: return mended
        case .failure(let error) where error.kind == .limit: throw error
        default: break
        }
        // A notice can begin with anything, such as a time in brackets, and so hide which format follows.
        if looksLikeJSON, let feed = try? readXML() { return feed }
        if let feed = JSONFeedNotice.feed(in: bytes, labels: [override, charset]) {
            return feed.map(NewsDocument.json)
        }
        return try first.get()
    }

    /// A notice that begins with `<br />` is well-formed XML, as far as that tag.
    private var mayBeNotice: Bool {
        guard case .xml(let root) = self else { return false }
        return !FeedNotice.rootNames.contains(root.name)
    }
}
