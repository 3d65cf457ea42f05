import Documents

/// The provider that suits a reply. It goes by the content, since servers label theirs carelessly.
package struct ProviderGuess {
    package let provider: String
    /// For a page, the address of the first news feed that it names.
    package private(set) var feedLink: String?

    /// `path` is the URL's. A reply that is a broken one of some format gets that format, whose error then says why.
    package init(for reply: Reply, path: String) {
        provider = Sample(reply: reply, path: path.lowercased()).provider
        if provider == "html", let page = try? HTMLPage.read(reply).document {
            feedLink = page.newsLink.map(PageLinks(address: reply.address, base: page.base).resolve)
        }
    }
}

private struct Sample {
    private static let openingSize = 16 << 10
    /// What a page, or a piece of one, starts with.
    private static let pageRoots: Set = ["html", "head", "body", "meta", "div", "p", "h1", "ul"]

    private let reply: Reply
    private let path: String
    /// The start, in lower case, without a byte-order mark or the zero bytes of a wide encoding.
    private let opening: String

    init(reply: Reply, path: String) {
        self.reply = reply
        self.path = path
        let bytes = reply.body.prefix(Self.openingSize).filter { $0 != 0 }.drop { $0 > 0x7F || $0.isBlank }
        opening = String(decoding: bytes, as: UTF8.self).lowercased()
    }

    var provider: String {
        // This one's error has the status, and any message of the service's own.
        guard reply.isSuccess else { return "json" }
        if let document = try? JSON.read(reply).document {
            // Many an API has `items` and a `title` too.
            return document["version"]?.string?.includes("jsonfeed.org") == true ? "rss" : "json"
        }
        if reads(as: "rss") { return "rss" }
        if isPage { return reads(as: "product") ? "product" : "html" }
        if [".csv", ".tsv", ".csv.gz"].contains(where: path.hasSuffix) { return "csv" }
        if ["<?xml", "<rss", "<feed"].contains(where: opening.hasPrefix) || reads(as: "xml") { return "xml" }
        if hasColumns, reads(as: "csv") { return "csv" }
        if isBrokenJSON { return "json" }
        return opening.hasPrefix("<") && opening.includes("</") ? "html" : "text"
    }

    private func reads(as name: String) -> Bool {
        guard let provider = Providers.named(name) else { return false }
        return (try? Recipe(provider: provider, options: FeedOptions()).read(reply)) != nil
    }

    private var lines: [Substring] { opening.split(whereSeparator: \.isNewline) }

    private var isPage: Bool {
        guard opening.hasPrefix("<") else { return false }
        if let root = try? XMLElement.read(reply).document { return Self.pageRoots.contains(root.name.lowercased()) }
        if ["<!doctype html", "<html"].contains(where: opening.includes) { return true }
        return Self.pageRoots.contains(String(opening.dropFirst().prefix { $0.isLetter || $0.isNumber }))
    }

    /// Whether the first lines all have as many of one delimiter, but for a title or the like. Prose and logs do not.
    private var hasColumns: Bool {
        let rows = lines.prefix(20)
        guard rows.count >= 2, !opening.hasPrefix("{") else { return false }
        return [",", ";", "\t"].contains { (delimiter: Character) in
            let counts = rows.map { Self.count(of: delimiter, outsideQuotesIn: $0) }
            let usual = counts[counts.count / 2]
            let irregular = counts.count(where: { $0 != usual })
            return usual > 0 && irregular <= counts.count / 5 && !Self.isProse(rows, delimiter: delimiter)
        }
    }

    private static func count(of delimiter: Character, outsideQuotesIn line: Substring) -> Int {
        let parts = line.split(separator: "\"", omittingEmptySubsequences: false)
        return stride(from: 0, to: parts.count, by: 2).reduce(0) { $0 + parts[$1].count(where: { $0 == delimiter }) }
    }

    /// A header is no sentence, and does not start with a time as a log's line does. And a few lines that
    /// each have a comma and a space are no sign of a table.
    private static func isProse(_ rows: ArraySlice<Substring>, delimiter: Character) -> Bool {
        guard let header = rows.first(where: { $0.contains(delimiter) }) else { return true }
        if rows.count < 4, delimiter == ",", rows.allSatisfy({ String($0).includes(", ") }) { return true }
        return header.hasSuffix(".") || header.first?.isNumber == true
    }

    /// A whole value on the first line makes it lines of JSON, which are read as text.
    private var isBrokenJSON: Bool {
        let start = String(opening.filter { !$0.isWhitespace }.prefix(2))
        guard ["{\"", "[{", "[\"", "[["].contains(start) else { return false }
        return (try? JSON(parsing: String(lines.first ?? ""))) == nil
    }
}

extension HTMLPage {
    private static let newsTypes: Set = ["application/rss+xml", "application/atom+xml", "application/feed+json"]

    fileprivate var newsLink: String? {
        guard let selector = try? CSSSelector("link[rel][type][href]") else { return nil }
        let links = (try? select(selector, effort: PageEffort())) ?? []
        let first = links.first { link in
            let relations = attribute("rel", of: link)?.lowercased().split(separator: " ") ?? []
            let type = attribute("type", of: link)?.trimmed.lowercased() ?? ""
            return relations.contains("alternate") && Self.newsTypes.contains(type)
        }
        return first.flatMap { attribute("href", of: $0)?.trimmed }
    }
}
