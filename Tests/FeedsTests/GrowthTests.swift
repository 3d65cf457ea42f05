import Documents
import Testing

@testable import Feeds

/// What a reply may grow into.
@Suite struct GrowthTests {
    private func repeated(_ text: String, _ count: Int) -> String { String(repeating: text, count: count) }

    private func expectLimit(_ error: PollError?, naming cause: String) {
        #expect(error?.kind == .limit)
        #expect(error?.message.includes(cause) == true, "\(error?.message ?? "no error")")
    }

    @Test func linksJoinedToALongBase() throws {
        func feed(entries: Int) -> String {
            let entry = "<entry><id>1</id><link href='a'/></entry>"
            return "<feed xml:base='http://a.test/\(repeated("b", 1900))/'>\(repeated(entry, entries))</feed>"
        }
        #expect(try recipe("rss").data(feed(entries: 100))["items"]?.elements?.count == 100)
        expectLimit(try recipe("rss").failure(feed(entries: 3000)), naming: "links")
    }

    @Test(arguments: [("rss", #""version":"1","items""#), ("deezer", #""data""#)])
    func itemsThatSayNextToNothing(provider: String, member: String) throws {
        let body = "{\(member):[\(repeated(#"{"id":1},"#, 40_000)){\"id\":2}]}"
        expectLimit(try recipe(provider).failure(body), naming: "40000 items")
    }

    @Test func fieldsThatRepeatALargeValue() throws {
        func selecting(times: Int) throws -> Recipe {
            try recipe("json") { $0.document.fields = try (0..<times).map { ("f\($0)", try path("a")) } }
        }
        let body = #"{"a":"\#(repeated("x", 500_000))"}"#
        #expect(try selecting(times: 3).failure(body) == nil)
        expectLimit(try selecting(times: 20).failure(body), naming: "field")
    }

    @Test func aSelectionOfValuesThatHoldEachOther() throws {
        let body = repeated("[", 100) + "\"\(repeated("x", 100_000))\"" + repeated("]", 100)
        expectLimit(try recipe("json") { $0.document.select = try path("$..*") }.failure(body), naming: "select")
    }

    @Test func aDefaultAttributeWithALongName() throws {
        let body = "<!DOCTYPE r [<!ATTLIST a \(repeated("n", 40_000)) CDATA ''>]><r>\(repeated("<a/>", 1000))</r>"
        expectLimit(try recipe("xml").failure(body), naming: "default attributes")
    }

    @Test func namespacesGivenByDefault() throws {
        func body(count: Int) -> String {
            let defaults = (0..<count).map { "xmlns:p\($0) CDATA 'urn:a' kind\($0) (x|y) 'x' " }.joined()
            return "<!DOCTYPE a [<!ATTLIST a \(defaults)>]><a><p0:b/></a>"
        }
        #expect(try recipe("xml").data(body(count: 1)) == ["a": ["@kind0": "x", "p0:b": ""]])
        expectLimit(try recipe("xml").failure(body(count: 100)), naming: "namespaces")
    }

    @Test func entitiesThatHoldElements() throws {
        let body = "<!DOCTYPE r [<!ENTITY e '\(repeated("<a/>", 1000))'>]><r>\(repeated("&e;", 400))</r>"
        expectLimit(try recipe("xml").failure(body), naming: "elements")
    }

    @Test func aNumberIsNotSpelledOutAsText() throws {
        let data = try recipe("rss").data(#"{"version":"1","items":[{"id":1e9999},{"id":1e3}]}"#)
        #expect(data["items"] == [["id": "1e9999"], ["id": "1000"]])
    }

    @Test func aComputedNumberIsOneThatADocumentMayHold() throws {
        let rebasing = try recipe("frankfurter") { $0.rates.base = "USD" }
        expectLimit(rebasing.failure(#"{"rates":{"USD":1e-6000,"GBP":1e6000}}"#), naming: "a rate for 1 USD")
        let data = try rebasing.data(#"{"rates":{"USD":3e9999,"GBP":1}}"#)
        #expect(try JSON(parsing: data.bytes) == data)

        let weather = #"{"current_units":{"temperature_2m":"°F"},"current":{"temperature_2m":1e9999}}"#
        expectLimit(try recipe("open-meteo").failure(weather), naming: "the temperature")
    }

    @Test func aRateThatLeapsGetsNoPercentage() throws {
        let watcher = try Watcher(recipe("frankfurter"), first: #"{"rates":{"USD":1e-9999}}"#)
        #expect(try !watcher.summary(after: #"{"rates":{"USD":1e9999}}"#).includes("%"))
    }
}
