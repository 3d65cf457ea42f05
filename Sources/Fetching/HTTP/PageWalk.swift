import Config
import Documents
import Feeds
import HTTP
import Timekeeping

/// The pages of a feed that have been read so far, and the way to each next one.
struct PageWalk: Sendable {
    enum Step: Sendable {
        case next(HTTPRequest, PageWalk)
        case end(Reading, firstHeaders: HTTPHeaders)
    }

    let template: RequestTemplate
    /// The size of the pages so far.
    private(set) var bytes = 0
    private let pages: Pages
    private let feed: FeedConfig
    private var readings: [Reading] = []
    private var firstHeaders: HTTPHeaders?
    private var visited: Set<WebAddress>

    init(_ pages: Pages, template: RequestTemplate, feed: FeedConfig) {
        self.pages = pages
        self.template = template
        self.feed = feed
        visited = [template.request.url]
    }

    /// Reads one more page.
    func step(after exchange: HTTPExchange, at now: Timestamp) throws(PollError) -> Step {
        let response = exchange.response
        let reading = try feed.recipe.read(page: Reply(response, at: now))
        let next = try request(after: reading, headers: response.headers, at: exchange.url)
        let headers = firstHeaders ?? response.headers
        var walk = self
        walk.firstHeaders = headers
        walk.readings.append(reading)
        walk.bytes += response.body.count
        guard walk.bytes <= feed.maxBody else { throw PollError(.limit, "the pages together are over max_body") }
        guard var next else { return .end(try feed.recipe.join(pages: walk.readings), firstHeaders: headers) }
        guard walk.readings.count < pages.max else { throw PollError(.limit, "there are more than \(pages.max) pages") }
        guard walk.visited.insert(next.url).inserted else {
            throw PollError(.limit, "page \(walk.readings.count) leads to a page already read")
        }
        next.cookies = response.cookies
        return .next(next, walk)
    }

    private func request(after reading: Reading, headers: HTTPHeaders, at url: WebAddress) throws(PollError)
        -> HTTPRequest?
    {
        let reference: String?
        switch pages.next {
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

extension Reading {
    /// The last value at `path` in the whole reply. Null and the empty string count as none.
    func lastMatch(of path: JSONPath) throws(PollError) -> JSON? {
        guard let document else { return nil }
        do { return try path.values(in: document).last { $0.kind != .null && $0.string != "" } } catch {
            throw PollError(error)
        }
    }
}
