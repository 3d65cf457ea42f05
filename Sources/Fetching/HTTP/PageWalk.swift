import Config
import Documents
import Feeds
import HTTP
import Platform
import Timekeeping

/// The pages of a feed that have come so far, and the way to each next one.
///
/// They wait in the spool as they came, and are read again after the last. So a walk holds no room in the backlog while
/// it waits for a server.
struct PageWalk: Sendable {
    private struct Page: Sendable {
        /// Without its body.
        let reply: Reply
        /// Where that is among `bodies`.
        let range: Range<Int>
    }

    let template: RequestTemplate
    /// The size of the pages so far.
    private(set) var bytes = 0
    private(set) var firstHeaders: HTTPHeaders?
    private let pages: Pages
    private let feed: FeedConfig
    private let bodies: SpooledBytes
    private var kept: [Page] = []
    private var dataBytes = 0
    private var visited: Set<WebAddress>
    /// Of the last page's data.
    private var lastDigest: Digest?
    /// Of the first page, where they go by number.
    private var look: ListingLook?

    init(_ pages: Pages, template: RequestTemplate, feed: FeedConfig, spool: Spool?) {
        self.pages = pages
        self.template = template
        self.feed = feed
        bodies = SpooledBytes(in: spool)
        visited = [template.request.url]
    }

    /// Takes one more page. `next` is nil after the last.
    func step(after exchange: HTTPExchange, at now: Timestamp) throws(PollError) -> (PageWalk, next: HTTPRequest?) {
        let response = exchange.response
        var reply = Reply(exchange, of: feed, at: now)
        let mayBePastEnd = look != nil
        reply.mayBeEmpty = mayBePastEnd
        if mayBePastEnd, response.status == 204 { return (self, nil) }
        let reading: Reading
        do {
            reading = try feed.recipe.read(page: reply)
        } catch {
            guard let look, feed.recipe.isEmptyListing(reply, like: look) else { throw error }
            return (self, nil)
        }
        if mayBePastEnd, reading.data.hasNoItems { return (self, nil) }
        let next = try request(after: reading, headers: response.headers, at: exchange.url)
        var walk = self
        walk.firstHeaders = firstHeaders ?? response.headers
        if pages.next == .number, look == nil { walk.look = ListingLook(of: reading) }
        try walk.keep(reply, dataBytes: reading.data.byteCount)
        guard var next else { return (walk, nil) }
        // By number, it takes one more request to find that a page was the last.
        let fewestPages = walk.kept.count + (pages.next == .number ? 0 : 1)
        guard fewestPages <= pages.max else { throw PollError(.limit, "there are more than \(pages.max) pages") }
        if pages.next == .number { try walk.refuseRepeat(of: reading.data) }
        guard walk.visited.insert(next.url).inserted else {
            throw PollError(.limit, "page \(walk.kept.count) leads to a page already read")
        }
        next.cookies = response.cookies
        return (walk, next)
    }

    /// All the pages as one.
    func joined() throws(PollError) -> Reading {
        let text: [UInt8]
        do { text = try bodies.load() } catch { throw PollError(.limit, "the pages cannot be read back: \(error)") }
        var readings: [Reading] = []
        for page in kept {
            var reply = page.reply
            reply.body = Array(text[page.range])
            readings.append(try feed.recipe.read(page: reply))
        }
        return try feed.recipe.join(pages: readings)
    }

    /// A server that does not know the parameter would be asked for the same page until `max`.
    private mutating func refuseRepeat(of data: JSON) throws(PollError) {
        let digest = Digest(of: data.bytes)
        guard digest != lastDigest else {
            let advice = "check pages.param and start, and that select gives only the list of items"
            throw PollError(.limit, "page \(kept.count) is the same as the one before: \(advice)")
        }
        lastDigest = digest
    }

    private mutating func keep(_ reply: Reply, dataBytes ownDataBytes: Int) throws(PollError) {
        let start = bytes
        bytes += reply.body.count
        dataBytes += ownDataBytes
        guard bytes <= feed.maxBody else { throw PollError(.limit, "the pages together are over max_body") }
        try GrowthLimit(replyBytes: bytes).check(dataBytes, cause: "for the pages that it is made of")
        let outcome = reply.body.withUnsafeBytes { body in
            Result { () throws(SystemError) in try bodies.append(body) }
        }
        if case .failure(let error) = outcome { throw FetchError.failed(.noRoom(error)).pollError }
        var bare = reply
        bare.body = []
        kept.append(Page(reply: bare, range: start..<bytes))
    }

    private func request(after reading: Reading, headers: HTTPHeaders, at url: WebAddress) throws(PollError)
        -> HTTPRequest?
    {
        let reference: String?
        switch pages.next {
        case .number:
            // Taking an error's body for the end would report all later items as removed.
            guard !reading.data.lists.isEmpty else {
                throw PollError(.shape, "page \(kept.count + 1) gives no list; check `select`")
            }
            if reading.data.hasNoItems { return nil }
            return template.request.moved(
                to: template.request.url.setting(query: pages.query(forPageAt: kept.count + 1)))
        case .link: reference = headers.nextLink
        case .path(let path):
            reference = try reading.lastMatch(of: path).flatMap { $0.bool == false ? nil : $0.plainText }
        }
        guard let reference, !reference.isEmpty else { return nil }
        if let param = pages.param {
            return template.request.moved(to: template.request.url.setting(query: [(param, reference)]))
        }
        guard let target = url.resolving(reference) else {
            throw PollError(.limit, "the next page is not an http or https address")
        }
        do { return try template.request(following: target) } catch { throw FetchError.failed(error).pollError }
    }
}

extension JSON {
    /// Those of a page's data that are joined to the other pages'.
    fileprivate var lists: [JSON] {
        kind == .array ? [self] : (members ?? []).map(\.value).filter { $0.kind == .array }
    }

    fileprivate var hasNoItems: Bool { !lists.isEmpty && lists.allSatisfy { $0 == JSON(array: [JSON]()) } }
}

extension Reading {
    /// The last value at `path` in the whole reply. Null and the empty string count as none.
    func lastMatch(of path: JSONPath) throws(PollError) -> JSON? {
        guard let document else { return nil }
        do { return try path.values(in: document).last { $0.kind != .null && $0.string != "" } } catch {
            throw PollError(error)
        }
    }
}
