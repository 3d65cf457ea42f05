/// Turns HTML that a news feed has pasted into a description, or another of its texts, into text.
///
/// A text that is well-formed is left alone, so that an item reads the same whether or not another one is broken.
/// No tag is added and no item's end tag is touched, so a document that was cut off stays so, and no item is swallowed.
enum RawHTML {
    /// The elements that hold text, whatever their prefix.
    private static let textNames: Set = [
        "author", "body", "category", "content", "copyright", "creator", "description", "encoded", "rights", "subtitle",
        "summary", "tagline", "text", "title",
    ]
    private static let structureNames = FeedNotice.rootNames.union(["channel", "entry", "item"])
    /// Each takes a parser of its own to check.
    private static let maxTextsWithMarkup = 100_000

    /// What a text element holds, as far as it could be followed.
    private struct Content {
        let start: Int
        var end: Int
        var isClosed = false
        /// The offsets of each `<`, and of the `>` of each `]]>`, outside CDATA sections.
        var delimiters: [Int] = []
    }

    /// Nil if there is nothing that this can mend.
    static func escaped(in text: [UInt8]) throws(DocumentError) -> [UInt8]? {
        var result: [UInt8] = []
        var copied = 0
        var textsWithMarkup = 0
        var at = 0
        while let (start, tag) = nextTextElement(in: text, from: at) {
            let content = try content(of: tag, in: text)
            at = content.end
            guard content.isClosed, !content.delimiters.isEmpty else { continue }
            textsWithMarkup += 1
            guard textsWithMarkup <= maxTextsWithMarkup else { throw tooMuchMarkup }
            let element = text[start..<content.end] + "</".utf8 + tag.name + ">".utf8
            if try isWellFormed(Array(element)) { continue }
            // A CDATA section that was left open has run on into a later item.
            let inside = Array(text[content.start..<content.end])
            if ["</item>", "</entry>"].contains(where: { inside.firstOffset(of: $0) != nil }) { return nil }
            for delimiter in content.delimiters {
                result += text[copied..<delimiter]
                result += (text[delimiter] == .lessThan ? "&lt;" : "&gt;").utf8
                copied = delimiter + 1
            }
            guard result.count <= 2 * copied + (1 << 20) else { throw tooMuchMarkup }
        }
        return copied == 0 ? nil : result + text[copied...]
    }

    private static func nextTextElement(in text: [UInt8], from offset: Int) -> (start: Int, tag: Markup.Tag)? {
        var at = offset
        while let start = text.firstOffset(of: "<", from: at) {
            switch Markup(in: text, at: start) {
            case .tag(let tag) where holdsText(tag): return (start, tag)
            case .comment: at = text.offset(after: "-->", from: start) ?? text.count
            case .cdata: at = text.offset(after: "]]>", from: start) ?? text.count
            default: at = start + 1
            }
        }
        return nil
    }

    /// `media:content` holds other elements, which are mended one by one.
    private static func holdsText(_ tag: Markup.Tag) -> Bool {
        tag.kind == .start && textNames.contains(tag.localName) && !tag.name.elementsEqual("media:content".utf8)
    }

    /// Follows an element to its end tag, and gives up at the end of an item or of the feed.
    /// A comment hides nothing here, since pasted HTML may leave one open.
    private static func content(of opening: Markup.Tag, in text: [UInt8]) throws(DocumentError) -> Content {
        var content = Content(start: opening.end, end: opening.end)
        var depth = 1
        while let at = text[content.end...].firstIndex(where: { $0 == .lessThan || $0 == .greaterThan }) {
            content.end = at + 1
            guard content.delimiters.count < 2 << 20 else { throw tooMuchMarkup }
            if text[at] == .greaterThan {
                if text[..<at].suffix(2).elementsEqual("]]".utf8) { content.delimiters.append(at) }
                continue
            }
            switch Markup(in: text, at: at) {
            case .cdata:
                content.end = text.offset(after: "]]>", from: at) ?? text.count
                continue
            case .tag(let tag) where tag.name == opening.name:
                if tag.kind == .start { depth += 1 }
                if tag.kind == .end { depth -= 1 }
            // The `body` of OPML holds subscriptions, and not text.
            case .tag(let tag) where tag.name.elementsEqual("outline".utf8):
                return content
            case .tag(let tag) where tag.kind == .end && structureNames.contains(tag.localName):
                return content
            default:
                break
            }
            if depth == 0 {
                content.end = at
                content.isClosed = true
                return content
            }
            content.delimiters.append(at)
        }
        content.end = text.count
        return content
    }

    private static func isWellFormed(_ element: [UInt8]) throws(DocumentError) -> Bool {
        do {
            _ = try XMLReader.read(XMLRepair.repaired(element), tolerant: true)
            return true
        } catch {
            guard error.mayComeOfRawHTML else { throw error }
            return false
        }
    }

    private static let tooMuchMarkup = DocumentError(.limit, "the feed has too much HTML that is not escaped")
}

extension DocumentError {
    /// Tags that are never closed look like deep nesting.
    var mayComeOfRawHTML: Bool { kind == .malformed || self == .tooDeep(limit: Limits.depth) }
}
