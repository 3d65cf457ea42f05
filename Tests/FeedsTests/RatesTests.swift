import Documents
import Testing
import Timekeeping

@testable import Feeds

@Suite struct RatesTests {
    @Test(arguments: [
        ("ecb", 90, "/eurofxref-hist-90d.xml"), ("ecb", 91, "/eurofxref-hist.xml"),
        ("frankfurter", 14, "/v1/2027-01-01.."),
    ])
    func thePastDaysAreAskedOfTheService(provider: String, days: Int, end: String) throws {
        let address = try recipe(provider).historyURL(since: noon - .seconds(days * 86_400), now: noon)
        #expect(address?.hasSuffix(end) == true)
    }

    @Test func aPastDayWithoutARowKeepsTheRateBefore() throws {
        let rows = [("01", "USD", 2), ("01", "AED", 8), ("02", "AED", 9), ("03", "USD", 3)].map { day, code, rate in
            #"{"date":"2027-01-\#(day)","base":"EUR","quote":"\#(code)","rate":\#(rate)}"#
        }
        let feed = try recipe("frankfurter") { $0.rates.base = "USD" }
        let days = try feed.pastDays(in: reply("[\(rows.joined(separator: ","))]"), within: "2027-01-02"..."2027-01-09")
        #expect(days.map { $0.data["rates"]?["AED"]?.description } == ["4.5", "3"])
    }

    private let ecb = """
        <g:Envelope xmlns:g="urn:g"><Cube>
          <Cube time='2027-01-04'><Cube currency='USD' rate='9'/></Cube>
          <Cube time='2027-01-05'><Cube currency='USD' rate='1.20'/><Cube currency='SEK' rate='11'/></Cube>
        </Cube></g:Envelope>
        """

    @Test func euroRatesKeepTheirDigits() throws {
        let data = try recipe("ecb").data(ecb)
        #expect(data.description == #"{"base":"EUR","date":"2027-01-05","rates":{"USD":1.20,"SEK":11}}"#)
    }

    @Test func otherBasesGetEightDigits() throws {
        let data = try recipe("ecb") { $0.rates.base = "usd" }.data(ecb)
        #expect(data["rates"]?.description == #"{"EUR":0.83333333,"SEK":9.1666667}"#)
    }

    @Test func aMissingSymbolIsAWarningUnlessAllAre() throws {
        let reading = try recipe("ecb") { $0.rates.symbols = ["sek", "EUR", "XTS"] }.read(reply(ecb))
        #expect(reading.data["rates"] == ["SEK": 11])
        #expect(reading.warnings == ["the service has no rate for XTS"])
        #expect(try recipe("ecb") { $0.rates.symbols = ["XTS"] }.failure(ecb)?.kind == .shape)
        #expect(try recipe("ecb") { $0.rates.base = "XTS" }.failure(ecb)?.kind == .shape)
    }

    @Test(arguments: [
        #"{"amount":1.0,"base":"EUR","date":"2027-01-05","rates":{"USD":2}}"#,
        #"{"amount":50,"base":"EUR","date":"2027-01-05","rates":{"USD":100}}"#,
        #"{"amount":1,"base":"USD","date":"2027-01-05","rates":{"EUR":0.5}}"#,
        #"{"date":"2027-01-05","base":"EUR","quote":"USD","rate":2}"#,
        #"[{"date":"2027-01-05","base":"EUR","quote":"USD","rate":2},{"date":"2027-01-04","base":"EUR","quote":"EUR","rate":1}]"#,
    ])
    func frankfurterInEveryForm(body: String) throws {
        #expect(try recipe("frankfurter").data(body) == ["base": "EUR", "date": "2027-01-05", "rates": ["USD": 2]])
    }

    @Test(arguments: [
        ("fixer", 200, #"{"success":false,"error":{"code":104}}"#, PollError.Kind.provider),
        ("fixer", 429, #"{"message":"quota"}"#, .provider),
        ("fixer", 200, #"{"success":true,"rates":{"USD":0}}"#, .shape),
        ("frankfurter", 422, #"{"status":422,"message":"bad"}"#, .provider),
        ("frankfurter", 200, "[]", .shape),
        ("ecb", 200, "<html><body>closed</body></html>", .shape),
        ("ecb", 200, "<Envelope><Cube>", .parse),
    ])
    func failures(provider: String, status: Int, body: String, kind: PollError.Kind) throws {
        #expect(try recipe(provider).failure(body, status: status)?.kind == kind)
    }

    @Test func fixersKeyGoesWhereTheHostWantsIt() throws {
        let fixer = try recipe("fixer") { $0.rates.base = "USD" }
        #expect(fixer.query().isEmpty)
        #expect(fixer.endpoint(url: nil, at: nil).key == .query("access_key"))
        #expect(fixer.endpoint(url: "https://api.apilayer.com/fixer/latest", at: nil).key == .header("apikey"))
    }

    @Test func aNewDateAloneIsNoChange() throws {
        let feed = try Watcher(recipe("fixer"), first: #"{"date":"2027-01-04","rates":{"USD":2}}"#)
        #expect(try feed.poll(#"{"date":"2027-01-05","rates":{"USD":2}}"#) == [])
    }
}
