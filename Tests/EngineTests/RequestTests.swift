import Documents
import HTTP
import Store
import Testing
import Timekeeping

/// Dates in a request, and pages by number.
@Suite struct RequestTests {
    @Test func aNewDateIsANewRequestAndNoNewFeed() throws {
        let rig = try Rig(
            """
            [feeds.it]
            provider = "json"
            url = { template = "http://a.test/{now:%Y/%m/%d}.json?zone={now:%z}" }
            query = { from = { template = "{now-1d:%F}" }, plain = "{now}" }
            timezone = "Asia/Tokyo"
            every = "1h"
            """)
        rig.answer = { .success(.json(["path": JSON($0.url.path)], headers: ["ETag": "\"1\""])) }
        rig.advance(by: .hours(20))

        let first = try #require(rig.calls.first).request.url.text
        #expect(first == "http://a.test/2026/01/01.json?zone=%2B0900&from=2025-12-31&plain=%7Bnow%7D")
        let nextDay = try #require(rig.calls.first { $0.request.url.path == "/2026/01/02.json" })
        #expect((Duration.hours(15)..<Duration.hours(16)).contains(nextDay.time - Rig.epoch))
        #expect(nextDay.request.headers["If-None-Match"] == nil)
        #expect(try rig.events().map(\.type) == [.initial, .changed])
    }

    @Test func aBodyThatIsJSONOnceFilledIsSentAsJSON() throws {
        let rig = try Rig(feed(#"body = { template = '{"since":{now-1h:%s}}' }"#))
        rig.advance(by: .seconds(30))
        let call = try #require(rig.calls.first)
        #expect(call.request.body == Array(#"{"since":\#(call.time.milliseconds / 1000 - 3600)}"#.utf8))
        #expect(call.request.headers["Content-Type"] == "application/json")
    }

    /// Polls once. Each request gets the next of `replies`, and the last one repeats.
    private func walk(_ pages: String, _ replies: [HTTPResponse]) throws -> Rig {
        let rig = try Rig(feed("pages = \(pages)", #"every = "1d""#))
        var rest = replies[...]
        rig.answer = { _ in .success(rest.count > 1 ? rest.removeFirst() : rest[rest.startIndex]) }
        rig.advance(by: .seconds(3))
        return rig
    }

    @Test(arguments: [HTTPResponse.json([]), HTTPResponse(status: 204, headers: HTTPHeaders(), body: [])])
    func pagesCountUpUntilOneIsEmpty(end: HTTPResponse) throws {
        let rig = try walk("{ param = 'at', start = 0, step = 2, max = 2 }", [.json([1, 2]), .json([3]), end])
        #expect(rig.calls.flatMap(\.request.url.query).map { "\($0.name)=\($0.value)" } == ["at=0", "at=2", "at=4"])
        #expect(try rig.versions().map(\.data) == [[1, 2, 3]])
    }

    /// The data of a feed with two pages. Nil if the poll fails.
    private func data(with keys: String, first: String, last: String) throws -> JSON? {
        let rig = try Rig("[feeds.it]\nurl = 'http://a.test'\npages.param = 'p'\n\(keys)")
        rig.answer = { request in
            let page = request.url.text.hasSuffix("p=1") ? first : last
            return .success(HTTPResponse(status: 200, body: Array(page.utf8)))
        }
        rig.advance(by: .seconds(3))
        return try rig.versions().first?.data
    }

    @Test(arguments: [
        ("<p>No more offers</p>", true), ("<title>Shop, page 2</title>None", true),
        ("<title>Nothing</title><nav>Home</nav>None", true), ("<title>Panne</title>Revenez plus tard", false),
        ("<input type=password>Who?", false), ("<div></div>", false),
    ])
    func aListingEndsAtAPageOfTheSameSiteWithNoMatch(last: String, isEnd: Bool) throws {
        let first = "<title>Shop, page 1</title><nav>Home</nav><p class=offer>Kettle</p>"
        let data = try data(with: "provider = 'html'\ncss = '.offer'", first: first, last: last)
        #expect(data == (isEnd ? ["Kettle"] : nil))
    }

    @Test(arguments: [("<r><n>0</n></r>", true), ("<r><error>busy</error></r>", false)])
    func xmlEndsAtAPageThatOnlyLacksTheItems(last: String, isEnd: Bool) throws {
        let first = "<r><n>2</n><i>a</i><i>b</i></r>"
        let data = try data(with: "provider = 'xml'\nselect = 'r.i'", first: first, last: last)
        #expect(data == (isEnd ? ["a", "b"] : nil))
    }

    @Test func textEndsAtABlankPage() throws {
        #expect(try data(with: "provider = 'text'", first: "a\n", last: "") == ["a"])
        #expect(try data(with: "provider = 'text'", first: "", last: "") == nil)
    }

    @Test func anEmptyFirstPageIsAnEmptyList() throws {
        let rig = try walk("{ param = 'page' }", [.json(["total": 0, "items": []])])
        #expect(rig.calls.count == 1)
        #expect(try rig.versions().map(\.data) == [["total": 0, "items": []]])
    }

    @Test(arguments: [
        ([HTTPResponse.json([1])], "page 2 is the same as the one before"),
        ([.json([1]), .json([2]), .json([3])], "more than 2 pages"),
        ([.json([1]), HTTPResponse(status: 404, headers: HTTPHeaders(), body: [])], "HTTP 404"),
        ([.json(["items": [1]]), .json(["error": "busy"])], "page 2 gives no list"),
    ])
    func aWalkThatDoesNotReachAnEmptyPageFails(replies: [HTTPResponse], cause: String) throws {
        let rig = try walk("{ param = 'page', max = 2 }", replies)
        #expect(rig.overview()["error"]?["message"]?.string?.includes(cause) == true, "\(rig.overview())")
        #expect(try rig.versions().isEmpty)
    }
}
