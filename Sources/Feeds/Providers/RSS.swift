import Documents

/// RSS 0.9x to 2.0, Atom and JSON Feed, told apart by their content.
struct RSS: Provider {
    enum Body: ReplyBody {
        case xml(XMLElement)
        case json(JSON)

        init(decoding reply: Reply) throws(DocumentError) {
            // Passes over white space, a byte-order mark and the zero bytes of wide encodings.
            let opening = reply.body.first { (0x21..<0x7F).contains($0) }
            if opening == UInt8(ascii: "{") || opening == UInt8(ascii: "[") {
                self = .json(try JSON(decoding: reply))
            } else {
                self = .xml(try XMLElement(parsing: reply.body, charset: reply.charset, tolerant: true))
            }
        }

        var asJSON: JSON {
            switch self {
            case .xml(let root): root.json
            case .json(let document): document
            }
        }
    }

    let name = "rss"
    let kind = FeedKind.syndication
    var keys: Set<String> { [] }
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(30 * 60) }

    func shape(_ body: Body, of reply: Reply, options: FeedOptions) throws(PollError) -> Reading {
        let feed =
            switch body {
            case .xml(let root): root.name == "feed" ? Syndication(atom: root) : Syndication(rss: root)
            case .json(let document): Syndication(jsonFeed: document)
            }
        guard let feed else { throw PollError(.shape, "the reply is not RSS, Atom or a JSON Feed") }
        return feed.reading
    }
}

extension Syndication {
    fileprivate init?(rss root: XMLElement) {
        guard ["rss", "RDF"].contains(root.name), let channel = root.children.first(where: { $0.name == "channel" })
        else { return nil }
        // Versions 0.90 and 1.0 put the items beside the channel.
        let entries = (channel.children + root.children).filter { $0.name == "item" && $0.prefix == channel.prefix }
        self.init(title: channel.text(of: "title"), items: entries.map(Item.init(rss:)))
    }

    fileprivate init(atom feed: XMLElement) {
        self.init(title: feed.atomTitle, items: feed.own("entry").map(Item.init(atom:)))
    }

    fileprivate init?(jsonFeed feed: JSON) {
        guard let entries = feed["items"]?.elements, feed["version"] != nil || feed["title"] != nil else { return nil }
        self.init(title: feed["title"]?.text, items: entries.filter { $0.kind == .object }.map(Item.init(jsonFeed:)))
    }
}

extension Syndication.Item {
    fileprivate init(rss item: XMLElement) {
        let guid = item.text(of: "guid")
        let isPermalink = item.own("guid").first?[attribute: "isPermaLink"]?.lowercased() != "false"
        let permalink = guid.flatMap { isPermalink && ($0.hasPrefix("http://") || $0.hasPrefix("https://")) ? $0 : nil }
        self.init(
            id: guid ?? item.attributes.first { $0.name == "about" }?.value,
            title: item.text(of: "title"),
            url: item.text(of: "link") ?? permalink,
            dates: ["pubDate", "pubdate", "date", "published", "updated", "modified"].map(item.text(ofAny:)),
            summary: item.text(of: "description") ?? item.text(ofAny: "encoded"),
            enclosure: item.own("enclosure").first?[attribute: "url"])
    }

    fileprivate init(atom entry: XMLElement) {
        func link(_ relation: String) -> String? {
            entry.own("link").first { ($0[attribute: "rel"] ?? "alternate") == relation }?[attribute: "href"]
        }
        self.init(
            id: entry.text(of: "id"),
            title: entry.atomTitle,
            url: link("alternate"),
            dates: ["published", "issued", "updated", "modified"].map(entry.text(of:)),
            summary: entry.text(of: "summary") ?? entry.text(of: "content"),
            enclosure: link("enclosure"))
    }

    fileprivate init(jsonFeed item: JSON) {
        self.init(
            id: item["id"]?.text,
            title: item["title"]?.text,
            url: item["url"]?.text ?? item["external_url"]?.text,
            dates: [item["date_published"]?.text, item["date_modified"]?.text],
            summary: item["summary"]?.text ?? item["content_text"]?.text ?? item["content_html"]?.text,
            enclosure: item["attachments"]?[0]?["url"]?.text)
    }
}

extension XMLElement {
    /// The children of that name in the element's own vocabulary, so that `media:title` is not taken for `title`.
    fileprivate func own(_ name: String) -> [XMLElement] {
        children.filter { $0.name == name && $0.prefix == prefix }
    }

    fileprivate func text(of name: String) -> String? {
        own(name).lazy.compactMap(\.text.nonBlank).first
    }

    fileprivate func text(ofAny name: String) -> String? {
        children.first { $0.name == name }?.text.nonBlank
    }

    /// The title as plain text, also where it is given as escaped HTML.
    fileprivate var atomTitle: String? {
        guard let title = own("title").first else { return nil }
        return title[attribute: "type"] == "html" ? Documents.plainText(fromHTML: title.text) : title.text
    }
}
