import Documents

/// The `html` provider, which takes texts, attributes and tables from any page.
struct WebPage: Provider {
    let name = "html"
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(3600) }

    func shape(_ page: HTMLPage, of reply: Reply, options: PageOptions) throws(PollError) -> Reading {
        var scraper = Scraper(page: page, reply: reply)
        if !options.isSpecific { try scraper.refuseBarrier() }
        switch (options.css, options.fields) {
        case (let css?, let fields?): return try scraper.records(css, fields: fields)
        case (let css?, nil): return Reading(data: try scraper.values(css))
        case (nil, let fields?): return Reading(data: try scraper.record(fields))
        case (nil, nil): return Reading(data: try scraper.lines())
        }
    }
}

extension HTMLPage: ReplyBody {
    package static func read(_ reply: Reply) throws(DocumentError) -> Mended<HTMLPage> {
        try read(reply.body, charset: reply.charset, override: reply.charsetOverride)
    }

    /// The lines of its visible text.
    package var asJSON: JSON { JSON(array: ((try? visibleLines(effort: PageEffort())) ?? []).map { JSON($0) }) }

    /// For the end of a message about what the page lacks: the likely reason, if there is one.
    func barrierHint() -> String {
        (try? barrier(effort: PageEffort())).map { ", which looks like \($0)" } ?? ""
    }
}

/// One reading of a page.
private struct Scraper {
    typealias Fields = [(name: String, selector: CSSSelector)]

    private static let linkAttributes: Set = ["href", "src", "action", "cite", "data-href", "data-src", "poster"]

    private let page: HTMLPage
    private let links: PageLinks
    private let limit: GrowthLimit
    private let effort = PageEffort()
    private var bytesTaken = 0

    init(page: HTMLPage, reply: Reply) {
        self.page = page
        links = PageLinks(address: reply.address, base: page.base)
        limit = reply.growthLimit
    }

    func refuseBarrier() throws(PollError) {
        guard let barrier = try failingPoll(page.barrier(effort: effort)) else { return }
        throw PollError(.shape, "the page looks like \(barrier); if it is the right one, name a class or an id in css")
    }

    func lines() throws(PollError) -> JSON {
        let lines = try failingPoll(page.visibleLines(effort: effort))
        guard !lines.isEmpty else { throw PollError(.shape, "the page has no text; it may need JavaScript") }
        return JSON(array: lines.map { JSON($0) })
    }

    mutating func values(_ css: CSSSelector) throws(PollError) -> JSON {
        let nodes = try requiredMatches(of: css, for: "css")
        if nodes.count == 1, css.attribute == nil, page.name(of: nodes[0]) == "table" {
            return try failingPoll(page.records(ofTable: nodes[0], effort: effort))
        }
        var values: [JSON] = []
        for node in nodes { values.append(try value(of: node, by: css)) }
        return JSON(array: values)
    }

    mutating func record(_ fields: Fields) throws(PollError) -> JSON {
        var members: [(name: String, value: JSON)] = []
        for (name, selector) in fields {
            let nodes = try requiredMatches(of: selector, for: "field \"\(name)\"")
            members.append((name, try value(of: nodes[0], by: selector)))
        }
        return JSON(members: members)
    }

    mutating func records(_ css: CSSSelector, fields: Fields) throws(PollError) -> Reading {
        var records: [JSON] = []
        var found: Set<String> = []
        for scope in try requiredMatches(of: css, for: "css") {
            var members: [(name: String, value: JSON)] = []
            for (name, selector) in fields {
                guard let node = try matches(of: selector, in: scope).first else { continue }
                bytesTaken += name.utf8.count
                members.append((name, try value(of: node, by: selector)))
                found.insert(name)
            }
            // A table's header is among its rows, and has none of the fields.
            if !members.isEmpty { records.append(JSON(members: members)) }
        }
        guard !records.isEmpty else { throw PollError(.shape, "no field matches anything inside \(css)") }
        let unmatched = fields.filter { !found.contains($0.name) }
        let warnings = unmatched.map { "field \"\($0.name)\": \($0.selector) matches nothing inside \(css)" }
        return Reading(data: JSON(array: records), warnings: warnings)
    }

    private func matches(of selector: CSSSelector, in scope: HTMLPage.Node?) throws(PollError) -> [HTMLPage.Node] {
        let nodes = try failingPoll(page.select(selector, in: scope, effort: effort))
        guard let attribute = selector.attribute else { return nodes }
        return nodes.filter { page.attribute(attribute, of: $0) != nil }
    }

    private func requiredMatches(of selector: CSSSelector, for purpose: String) throws(PollError) -> [HTMLPage.Node] {
        let nodes = try matches(of: selector, in: nil)
        guard nodes.isEmpty else { return nodes }
        throw PollError(.shape, "\(purpose): \(selector) matches nothing on the page\(page.barrierHint())")
    }

    private mutating func value(of node: HTMLPage.Node, by selector: CSSSelector) throws(PollError) -> JSON {
        var text: String
        if let attribute = selector.attribute {
            text = page.attribute(attribute, of: node)?.trimmed ?? ""
            if Self.linkAttributes.contains(attribute) { text = links.resolve(text) }
        } else {
            text = try failingPoll(page.text(of: node, effort: effort))
        }
        bytesTaken += text.utf8.count
        try limit.check(bytesTaken, cause: "with all that the selectors match")
        return JSON(text)
    }
}
