import Documents
import Testing

@testable import Feeds

/// What is too costly for the event loop, although it is small.
@Suite struct CostTests {
    private func list(of item: String, count: Int) -> String {
        "[" + Array(repeating: item, count: count).joined(separator: ",") + "]"
    }

    private func comparing(_ text: String) throws -> Cost.Size {
        let data = try json(text)
        return try recipe("json").costs.comparing([data, data, nil]).size
    }

    private func reading(_ text: String, selecting query: String) throws -> Cost.Size {
        try recipe("json") { $0.document.select = try path(query) }.costs.reading(Array(text.utf8)).size
    }

    @Test func ordinaryDocumentsStayOnTheLoop() throws {
        let album = #"{"id":"17","hash":"9c4e9999","url":"https://a.test/0e4312/12e4567-89ab/cover.jpg","price":1.5e3}"#
        #expect(try comparing(list(of: album, count: 500)) == .small)
        #expect(try reading(list(of: album, count: 500), selecting: "$[?@.price > 1].id") == .small)
    }

    @Test(arguments: ["1e9999", "-1.5E-9999", "1e+09999", #""1e9999""#, #"{"id":1e9999}"#])
    func longNumbersCountAsSpelledOut(number: String) throws {
        #expect(try comparing(list(of: number, count: 5)) == .small)
        #expect(try comparing(list(of: number, count: 100)) == .large)
    }

    @Test func manySmallValuesCountForMoreThanTheirBytes() throws {
        #expect(try comparing(list(of: "0", count: 10_000)) == .medium)
        #expect(try reading(list(of: "0", count: 10_000), selecting: "$[0]") == .small)
        #expect(try reading(list(of: "0", count: 10_000), selecting: "$[?@ > 1]") == .medium)
    }

    @Test(arguments: ["$..*..*", "$[?@..a]", "$[?@ == $.a]", "$[?search(@, 'a+')]", "$[*,*][*,*]", "$..[?@.a]"])
    func aQueryWithNoBoundLeavesTheLoop(query: String) throws {
        #expect(try reading("[1]", selecting: query) == .medium)
    }

    @Test(arguments: ["xml", "rss", "ecb"])
    func xmlLeavesTheLoop(provider: String) throws {
        #expect(try recipe(provider).costs.reading(Array("<a/>".utf8)).size == .medium)
    }

    @Test func aBriefComparisonGivesUpOnWhatSizeDoesNotShow() throws {
        func isCutShort(_ text: (Int) -> String) throws -> Bool {
            try recipe("json").compare(
                previous: json(text(1)), memory: nil, new: json(text(2)), at: noon, mustBeBrief: true
            ).isCutShort
        }
        let long = String(repeating: "n", count: 30_000)
        #expect(try !isCutShort { #"{"rows":[{"id":1,"text":"\#(long + long)"},{"id":2,"v":\#($0)}]}"# })
        #expect(try isCutShort { #"{"\#(long)":\#(list(of: "\($0)", count: 50))}"# })
        #expect(try isCutShort { #"[[[[[[[["\#(long)",\#($0)]]]]]]]]"# })
        #expect(try isCutShort { list(of: #"[{"a":"x\#($0)"}]"#, count: 1000) })
    }
}
