import Feeds
import Testing

import struct Foundation.URL

/// The examples of docs/feeds.md, word for word, with no other module of the package imported.
struct Guide {
    @Test func everyExampleIsCompiledHere() throws {
        func unindented(_ text: some StringProtocol) -> String {
            text.split(separator: "\n").map { String($0.drop { $0 == " " }) }.joined(separator: "\n")
        }
        let page = URL(filePath: #filePath).appending(path: "../../../docs/feeds.md").standardized
        let guide = try String(contentsOf: page, encoding: .utf8)
        let source = unindented(try String(contentsOfFile: #filePath, encoding: .utf8))
        let examples = guide.matches(of: /(?s)```swift\n(.*?)```/).map { unindented($0.1) }
        #expect(!examples.isEmpty)
        #expect(examples.filter { !source.contains($0) } == [])
    }

    @Test func comparing() throws {
        let before = try JSON(parsing: #"{"price": 100, "stock": 7}"#)
        let after = try JSON(parsing: #"{"price": 101, "stock": 6}"#)
        let comparison = Comparison(rules: [Rule(path: try JSONPath("$.price"), minChange: .percent(5))])

        let verdict = try comparison.compare(previous: before, memory: nil, new: after, at: .now)
        #expect(verdict.changes.map(\.path) == ["/stock"])
        #expect(verdict.changes.first?.new == 6)

        let later = try JSON(parsing: #"{"price": 105, "stock": 6}"#)
        let next = try comparison.compare(previous: after, memory: verdict.memory, new: later, at: .now)
        #expect(next.changes.first?.old == 100)
    }

    @Test func reading() throws {
        let reader = try ProviderReader("frankfurter")
        let monday = try reader.read(#"{"base": "EUR", "date": "2025-06-02", "rates": {"USD": 1.14}}"#.utf8).data
        let tuesday = try reader.read(#"{"base": "EUR", "date": "2025-06-03", "rates": {"USD": 1.15}}"#.utf8).data
        #expect(tuesday["rates"]?["USD"]?.number == Number("1.15"))

        let news = try reader.comparison.compare(previous: monday, memory: nil, new: tuesday, at: .now)
        #expect(news.changes.map(\.path) == ["/rates/USD"])

        let error = #expect(throws: PollError.self) { try reader.read(#"{"message": "not found"}"#.utf8, status: 404) }
        #expect(error?.kind == .provider && error?.message == "not found")
    }

    @Test func pricesNeedTheirCoins() throws {
        let reader = try ProviderReader("coingecko", coins: ["bitcoin", "nocoin"], currency: "eur")
        let contents = try reader.read(#"[{"id": "bitcoin", "symbol": "btc", "current_price": 9}]"#.utf8)
        #expect(contents.data == ["currency": "EUR", "prices": ["BTC": 9]])
        #expect(contents.warnings.count == 1)
        #expect(throws: ProviderReader.Mistake.self) { try ProviderReader("coingecko") }
    }

    @Test func anUnknownProviderIsRefusedWithTheNamesThatThereAre() {
        let mistake = #expect(throws: ProviderReader.Mistake.self) { try ProviderReader("ebc") }
        #expect(mistake?.description.hasPrefix(#"there is no provider "ebc"; there are open-meteo, "#) == true)
    }
}
