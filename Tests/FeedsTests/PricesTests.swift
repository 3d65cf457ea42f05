import Documents
import Testing

@testable import Feeds

@Suite struct PricesTests {
    private func gecko(_ coins: String...) throws -> Recipe {
        var options = PricesOptions()
        options.coins = coins
        options.currency = "EUR"
        return try recipe("coingecko") { $0.ofKind = options }
    }

    /// Each coin is `id symbol price`.
    private func markets(_ coins: String...) -> String {
        let rows = coins.map { $0.split(separator: " ") }.map {
            #"{"id":"\#($0[0])","symbol":"\#($0[1])","current_price":\#($0[2])}"#
        }
        return "[\(rows.joined(separator: ","))]"
    }

    @Test func pricesKeepTheirDigitsAndTheFeedsOrder() throws {
        let data = try gecko("pebble", "bitcoin").data(
            markets("bitcoin btc 50000.10", "other o 1", "pebble peb 1.2e-05"))
        #expect(data.description == #"{"currency":"EUR","prices":{"PEB":1.2e-05,"BTC":50000.10}}"#)
    }

    @Test func aMoveCountsFromOnePercentOfTheLastReportedPrice() throws {
        let feed = try Watcher(gecko("bitcoin"), first: markets("bitcoin btc 50000"))
        #expect(feed.recipe.headline(of: feed.data) == "BTC 50000 EUR")
        #expect(try feed.poll(markets("bitcoin btc 49600")) == [])
        #expect(try feed.summary(after: markets("bitcoin btc 49500")) == "it: BTC 50000 → 49500 EUR (-1.00%)")
    }

    @Test func coinsThatShareASymbolGoByTheirIds() throws {
        let data = try gecko("gold-one", "gold-two").data(markets("gold-two gld 2", "gold-one gld 1"))
        #expect(data["prices"] == ["GOLD-ONE": 1, "GOLD-TWO": 2])
    }

    @Test func aCoinWithoutAPriceIsNamed() throws {
        let body = markets("bitcoin btc 5", "dead ded null")
        #expect(try gecko("bitcoin", "dead").read(reply(body)).warnings == [#"the service has no price for "dead""#])
        let failure = try #require(try gecko("btc").failure("[]"))
        #expect(failure.kind == .shape && failure.message.includes("not by its symbol"))
    }

    @Test(arguments: [
        (400, #"{"error":"invalid vs_currency"}"#, PollError.Kind.provider),
        (429, #"{"status":{"error_code":429,"error_message":"Slow down"}}"#, .provider),
        (200, #"{"bitcoin":{"eur":1}}"#, .shape),
    ])
    func failures(status: Int, body: String, kind: PollError.Kind) throws {
        #expect(try gecko("bitcoin").failure(body, status: status)?.kind == kind)
    }

    @Test func theRequestNamesEachCoinOnceAndTheKeySuitsTheHost() throws {
        let recipe = try gecko("bitcoin", "tether", "bitcoin")
        #expect(recipe.query() == ["ids": "bitcoin,tether", "vs_currency": "eur", "per_page": "250"])
        #expect(recipe.endpoint(url: nil, at: nil).key == .query("x_cg_demo_api_key"))
        let paid = recipe.endpoint(url: "https://pro-api.coingecko.com/api/v3/coins/markets", at: nil)
        #expect(paid.key == .query("x_cg_pro_api_key"))
    }
}
