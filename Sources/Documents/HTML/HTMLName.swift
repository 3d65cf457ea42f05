/// The name of an element or an attribute, in lower case, with what it says about an element.
///
/// A page has few names and many elements, so this is worked out once for each name.
struct HTMLName: Sendable {
    private static let frame: Set = ["html", "head", "body"]
    private static let ofHead: Set = ["base", "link", "meta", "noscript", "script", "style", "template", "title"]
    private static let ofTable: Set = ["tbody", "td", "tfoot", "th", "thead", "tr"]
    private static let empty: Set = ["embed", "keygen", "source", "track", "wbr"]
    private static let endingParagraph: Set = [
        "article", "aside", "details", "dialog", "figure", "footer", "header", "hgroup", "main", "nav", "section",
    ]
    private static let outlastingBlocks: Set = [
        "a", "address", "b", "big", "dl", "font", "h1", "h2", "h3", "h4", "h5", "h6", "i", "ol", "pre", "s", "small",
        "strike", "tt", "u", "ul",
    ]
    private static let endingTooMuch: Set = ["center", "dl", "fieldset", "form", "ol", "p", "pre", "table", "ul"]
    private static let unseen: Set = ["head", "iframe", "noscript", "script", "style", "title"]
    private static let partingWords: Set = ["img", "td", "th"]
    private static let blocks = blockElements.union([
        "caption", "center", "fieldset", "form", "legend", "main", "nav", "option",
    ])

    let text: String
    let isFrame: Bool
    let belongsInHead: Bool
    let belongsInTable: Bool
    /// It has no content, and libxml2 does not know it.
    let hasNoContent: Bool
    /// It ends a paragraph, and libxml2 does not know it.
    let endsParagraph: Bool
    /// libxml2 ends it where a block begins inside it, and a browser does not.
    let outlastsBlocks: Bool
    /// It is a block at whose start libxml2 ends the elements that a browser keeps open.
    let endsTooMuch: Bool
    /// A reader never sees its text.
    let isUnseen: Bool
    /// What parts its text from that around it, if anything does.
    let separator: TextSeparator?

    init(_ text: String) {
        self.text = text
        isFrame = Self.frame.contains(text)
        belongsInHead = Self.ofHead.contains(text)
        belongsInTable = Self.ofTable.contains(text)
        hasNoContent = Self.empty.contains(text)
        endsParagraph = Self.endingParagraph.contains(text)
        outlastsBlocks = Self.outlastingBlocks.contains(text)
        endsTooMuch = Self.endingTooMuch.contains(text)
        isUnseen = Self.unseen.contains(text)
        let blockSeparator: TextSeparator? = Self.blocks.contains(text) ? .line : nil
        separator = Self.partingWords.contains(text) ? .space : blockSeparator
    }
}

enum TextSeparator: Sendable { case space, line }
