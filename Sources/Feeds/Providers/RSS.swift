import Documents

/// RSS 0.9x to 2.0, Atom and JSON Feed, told apart by their content.
struct RSS: Provider {
    let name = "rss"
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(30 * 60) }
    var edition: Edition { .second }

    func shape(_ body: NewsDocument, of reply: Reply, options: SyndicationOptions) throws(PollError) -> Reading {
        let feed =
            switch body {
            case .xml(let root): root.name == "feed" ? Syndication(atom: root) : Syndication(rss: root)
            case .json(let document): Syndication(jsonFeed: document)
            }
        guard let feed else { throw PollError(.shape, "the reply is not RSS, Atom or a JSON Feed") }
        return try feed.reading(as: reply.edition, within: reply.growthLimit)
    }
}

extension Syndication {
    fileprivate init?(rss root: XMLElement) {
        guard ["rss", "RDF"].contains(root.name), let channel = root.children.first(where: { $0.name == "channel" })
        else { return nil }
        let outer = LinkBase(firstOf: [channel.text(of: "link")] + channel.feedLinks).entering(root)
        func items(in parent: XMLElement, base: LinkBase) -> LazyMapSequence<[XMLElement], Item> {
            let entries = parent.children.filter { $0.name == "item" && $0.prefix == channel.prefix }
            return entries.lazy.map { Item(rss: $0, base: base.entering($0)) }
        }
        // Versions 0.90 and 1.0 put the items beside the channel.
        let all = [items(in: channel, base: outer.entering(channel)), items(in: root, base: outer)].joined()
        self.init(title: channel.text(of: "title"), standInTitle: channel.standIns.title, items: all)
    }

    fileprivate init(atom feed: XMLElement) {
        let base = LinkBase(firstOf: feed.feedLinks).entering(feed)
        let items = feed.own("entry").lazy.map { Item(atom: $0, base: base.entering($0)) }
        self.init(title: feed.atomTitle, standInTitle: feed.standIns.title, items: items)
    }

    fileprivate init?(jsonFeed feed: JSON) {
        guard let entries = feed["items"]?.elements, feed["version"] != nil || feed["title"] != nil else { return nil }
        let base = LinkBase(firstOf: [feed["feed_url"]?.text, feed["home_page_url"]?.text])
        let items = entries.lazy.filter { $0.kind == .object }.map { Item(jsonFeed: $0, base: base) }
        self.init(title: feed["title"]?.text, items: items)
    }
}

extension Syndication.Item {
    fileprivate init(rss item: XMLElement, base: LinkBase) {
        let guid = item.text(of: "guid")
        let isPermalink = item.own("guid").first?[attribute: "isPermaLink"]?.lowercased() != "false"
        let permalink = guid.flatMap { isPermalink && ($0.hasPrefix("http://") || $0.hasPrefix("https://")) ? $0 : nil }
        let link = item.own("link").lazy.compactMap { Syndication.Link($0.text, base: base.entering($0)) }.first
        self.init(
            id: guid ?? item.attributes.first { $0.name == "about" }?.value,
            title: item.text(of: "title"),
            url: link ?? Syndication.Link(permalink, base: base),
            dates: ["pubDate", "pubdate", "date", "published", "updated", "modified"].map(item.text(ofAny:)),
            summary: item.text(of: "description") ?? item.text(ofAny: "encoded"),
            enclosure: item.own("enclosure").first?.link(in: "url", base: base),
            standIns: item.standIns)
    }

    fileprivate init(atom entry: XMLElement, base: LinkBase) {
        func link(_ relation: String) -> Syndication.Link? {
            entry.own("link").first { $0.relation == relation }?.link(in: "href", base: base)
        }
        self.init(
            id: entry.text(of: "id"),
            title: entry.atomTitle,
            url: link("alternate"),
            dates: ["published", "issued", "updated", "modified"].map(entry.text(of:)),
            summary: entry.text(of: "summary") ?? entry.text(of: "content"),
            enclosure: link("enclosure"),
            standIns: entry.standIns)
    }

    fileprivate init(jsonFeed item: JSON, base: LinkBase) {
        self.init(
            id: item["id"]?.text,
            title: item["title"]?.text,
            url: Syndication.Link(item["url"]?.text ?? item["external_url"]?.text, base: base),
            dates: [item["date_published"]?.text, item["date_modified"]?.text],
            summary: item["summary"]?.text ?? item["content_text"]?.text ?? item["content_html"]?.text,
            enclosure: Syndication.Link(item["attachments"]?[0]?["url"]?.text, base: base))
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

    fileprivate var relation: String { self[attribute: "rel"] ?? "alternate" }

    fileprivate func link(in attribute: String, base: LinkBase) -> Syndication.Link? {
        Syndication.Link(self[attribute: attribute], base: base.entering(self))
    }

    /// The Atom links to the feed itself, and then to its site.
    fileprivate var feedLinks: [String?] {
        let links = children.filter { $0.name == "link" }
        return ["self", "alternate"].flatMap { wanted in
            links.filter { $0.relation == wanted }.map { $0[attribute: "href"] }
        }
    }

    /// The title as plain text, also where it is given as escaped HTML.
    fileprivate var atomTitle: String? {
        guard let title = own("title").first else { return nil }
        return title[attribute: "type"] == "html" ? Documents.plainText(fromHTML: title.text) : title.text
    }
}
