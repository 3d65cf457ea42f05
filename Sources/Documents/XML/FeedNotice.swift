/// What a server has printed before a news feed's root element, such as PHP's warnings.
///
/// Only news feeds are read past one. Their root is known by its name, and their items are a window, so a feed that
/// the server's trouble has left short makes no event. Other data could seem to have been removed.
struct FeedNotice {
    static let rootNames: Set = ["rss", "feed", "RDF"]
    static let maxLength = 1 << 20

    /// HTML elements that need no end tag.
    private static let unpairedNames: Set = ["br", "hr", "img", "link", "meta", "p"]

    /// The feed's XML declaration, which may come before the notice or after it.
    private(set) var declaration: ArraySlice<UInt8> = []
    private var doctype: ArraySlice<UInt8> = []
    private var fromRoot: ArraySlice<UInt8> = []

    /// The text without the notice.
    var feed: [UInt8] { Array(doctype + fromRoot) }

    /// Nil if there is no notice, or no feed after it, or if the feed is only quoted in a page or in other data.
    init?(in text: [UInt8]) {
        var isNoticeSeen = false
        var at = 0
        while let start = text.firstOffset(of: "<", from: at), start < Self.maxLength {
            // Control characters are dropped from a feed anyway.
            if text[at..<start].contains(where: { $0 > .space }) { isNoticeSeen = true }
            switch Markup(in: text, at: start) {
            case .tag(let tag) where Self.isRoot(tag):
                guard isNoticeSeen, !Self.encloses(text, documentAt: start) else { return nil }
                fromRoot = text[start...]
                return
            case .tag(let tag) where !isNoticeSeen && Self.rootNames.contains(tag.localName):
                return nil
            case .comment:
                at = text.offset(after: "-->", from: start) ?? text.count
            case .instruction where text[start...].starts(with: "<?xml".utf8):
                let isFirst = at == 0
                at = text.offset(after: "?>", from: start) ?? text.count
                guard text[start...].dropFirst("<?xml".count).first?.isSpace == true else { continue }
                // Nothing may come before a declaration, not even a comment or another one.
                if !isFirst { isNoticeSeen = true }
                declaration = text[start..<at]
            case .instruction where !isNoticeSeen:
                at = text.offset(after: "?>", from: start) ?? text.count
            case .doctype:
                at = Self.endOfDoctype(in: text, at: start)
                doctype = text[start..<at]
            case .tag, .cdata, .instruction, .other:
                // A DOCTYPE that other markup follows belongs to a page of the server's.
                if doctype.prefix(20).map(\.lowercased).firstOffset(of: "html") != nil { doctype = [] }
                isNoticeSeen = true
                at = start + 1
            }
        }
        return nil
    }

    /// Whether what begins at `documentStart` is inside something else: a page, other XML, or JSON.
    static func encloses(_ text: [UInt8], documentAt documentStart: Int) -> Bool {
        let opening = text[..<documentStart].lazy.filter { !$0.isSpace }.prefix(2)
        if ["{\"", "[\"", "[{"].contains(where: { opening.elementsEqual($0.utf8) }) { return true }

        var openCounts: [String: Int] = [:]
        var enclosingNames = ["html", "body"]
        for start in 0..<documentStart where text[start] == .lessThan {
            guard case .tag(let tag) = Markup(in: text, at: start), tag.kind != .empty else { continue }
            let name = tag.localName.lowercased()
            guard !unpairedNames.contains(name) else { continue }
            if openCounts.isEmpty, opening.first == .lessThan { enclosingNames.append(name) }
            openCounts[name, default: 0] += tag.kind == .start ? 1 : -1
        }
        // A plain message may mention a tag without opening anything. Then the text does not end by closing it.
        if let start = text.lastIndex(of: .lessThan), case .tag(let last) = Markup(in: text, at: start),
            last.kind == .end
        {
            enclosingNames.append(last.localName.lowercased())
        }
        return enclosingNames.contains { openCounts[$0, default: 0] > 0 }
    }

    /// An Atom feed has a namespace, so a bare `<feed>` is only a word in a message.
    private static func isRoot(_ tag: Markup.Tag) -> Bool {
        guard tag.kind == .start, rootNames.contains(tag.localName) else { return false }
        let hasAttributes = tag.end > tag.name.endIndex + 1
        return hasAttributes || tag.localName != "feed"
    }

    /// Each declaration within a DOCTYPE has angle brackets of its own.
    private static func endOfDoctype(in text: [UInt8], at start: Int) -> Int {
        var depth = 0
        var at = start
        while at < text.count {
            let byte = text[at]
            if byte == .quote || byte == .apostrophe {
                at = text[(at + 1)...].firstIndex(of: byte) ?? text.count
            } else if text[at...].starts(with: "<!--".utf8) {
                at = text.offset(after: "-->", from: at) ?? text.count
                continue
            } else if byte == .lessThan {
                depth += 1
            } else if byte == .greaterThan {
                depth -= 1
            }
            at += 1
            if depth == 0 { break }
        }
        return min(at, text.count)
    }
}
