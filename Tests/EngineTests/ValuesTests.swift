import Documents
import HTTP
import Testing

@testable import Engine
@testable import Store

@Suite struct ValuesTests {
    private func changedPaths(_ rig: Rig) throws -> [String] {
        try rig.events().flatMap { $0.json["changes"]?.elements ?? [] }.compactMap { $0["path"]?.string }
    }

    @Test func theyComeAfterKeepAndBeforeIgnoreAndMayNameEachOther() throws {
        let rig = try Rig(
            feed(
                #"keep = "@.n > 1""#, #"ignore = ["items"]"#,
                #"values = { twice = "total * 2", total = "sum(items[*].n)", tag = "number(tag)", none = "1 / 0" }"#))
        rig.poll(["tag": "$5", "items": [["n": 1], ["n": 2], ["n": 3]]])
        #expect(try rig.versions().last?.data.description == #"{"twice":10,"total":5,"tag":5}"#)
    }

    @Test(arguments: [false, true])
    func anEditMakesNoEventAndHidesNoOther(byRestart: Bool) throws {
        let rules = #"rules = [{ path = "*", min_change = 2, levels = [50] }]"#
        let rig = try Rig(feed(rules, #"values = { gone = "a", same = "a + 1", edited = "a", built = "edited" }"#))
        rig.poll(["a": 1])
        rig.poll(["a": 2])
        let config = feed(rules, #"values = { new = "a", same = "a + 1", edited = "a * 100", built = "edited" }"#)
        if byRestart { try rig.restart(config: config) } else { try rig.reload(config) }
        rig.poll(["a": 3])
        #expect(try changedPaths(rig).sorted() == ["/a", "/same"])
        #expect(try rig.versions().count == 3)
        rig.poll(["a": 4])
        #expect(try changedPaths(rig).dropFirst(2).sorted() == ["/built", "/edited"])
    }

    @Test func givingADerivedFeedValuesOrTakingThemAwayMakesNoEvent() throws {
        let plain = feed(named: "a") + "[feeds.it]\nprovider = \"feeds\"\nfrom = [\"a\"]\n"
        let rig = try Rig(plain)
        for config in [plain, plain + #"values = { w = "a.v" }"#, plain] {
            try rig.reload(config)
            rig.advance(by: .minutes(1))
        }
        #expect(try rig.versions().map(\.data) == [["a": ["v": 1]], ["w": 1], ["a": ["v": 1]]])
        #expect(try rig.events().map(\.type) == [.initial, .initial])
    }

    @Test(arguments: [false, true])
    func whatAValueWasUnderAnotherExpressionIsNotItsPast(restarts: Bool) throws {
        let alert = #"alerts = [{ name = "high", when = "w > max(past(w, '1d'))" }]"#
        let rig = try Rig(feed(alert, #"values = { w = "v" }"#))
        rig.poll(["v": 5])
        rig.poll(["v": 4])
        try rig.reload(feed(alert, #"values = { w = "v * 100" }"#))
        rig.poll(["v": 4])
        if restarts { try rig.restart() }
        rig.poll(["v": 4])
        #expect(try rig.alertNews() == [])
        rig.poll(["v": 5])
        #expect(try rig.alertNews() == ["+high"])
    }

    @Test func oneThatUsesThePastMovesWithTheClockAndMostPollsStayConditional() throws {
        let rig = try Rig(feed(#"every = "1m""#, #"values = { top = "max(v, past(v, '1h'))" }"#))
        rig.poll(["v": 9])
        rig.poll(["v": 1])
        try rig.restart()
        rig.advance(by: .minutes(58))
        #expect(try rig.versions().last?.data == ["v": 1, "top": 9])
        rig.advance(by: .minutes(30))
        #expect(try rig.versions().last?.data == ["v": 1, "top": 1])
        #expect(rig.calls.count { $0.request.headers["If-None-Match"] == nil } <= 4)
    }

    @Test(arguments: [false, true])
    func anEditMakesNoEventDownAChainOfFeedsAndHidesNoOther(byRestart: Bool) throws {
        func config(_ values: String) -> String {
            feed("values = { \(values) }") + """
                [feeds.copy]
                provider = "feeds"
                from = ["it"]
                [feeds.made]
                provider = "feeds"
                from = ["it"]
                values = { z = "it.y + 1", q = "it.q" }
                alerts = [{ name = "high", when = "z > max(past(z, '1d'))" }]
                [feeds.last]
                provider = "feeds"
                from = ["made"]
                """
        }
        let rig = try Rig(config(#"y = "p", gone = "p""#))
        rig.poll(["p": 5, "q": 1])
        let edited = config(#"y = "p * 100", new = "p""#)
        if byRestart { try rig.restart(config: edited) } else { try rig.reload(edited) }
        rig.poll(["p": 5, "q": 2])
        try rig.restart()
        rig.advance(by: .seconds(1))
        #expect(try changedPaths(rig).sorted() == ["/it/q", "/made/q", "/q", "/q"])
        #expect(try rig.alertNews(of: "made") == [])
        rig.poll(["p": 6, "q": 2])
        #expect(try changedPaths(rig).contains("/made/z") && rig.alertNews(of: "made") == ["+high"])
    }

    @Test(arguments: [false, true])
    func thePastHasTheBackfillOfTheSamePoll(isAddedLater: Bool) throws {
        let plain = "[feeds.it]\nprovider = \"frankfurter\"\nurl = \"http://a.test/\"\n"
        let watching =
            plain + """
                values = { top = "max(past(rates.USD, '30d'))" }
                alerts = [{ name = "high", when = "rates.USD > max(past(rates.USD, '30d'))" }]

                """
        let filled = watching + #"backfill = "30d""#
        func rates(_ today: Int) -> JSON {
            ["base": "EUR", "rates": ["2025-12-29": ["USD": 13], "2026-01-01": ["USD": JSON(today)]]]
        }
        let rig = try Rig(isAddedLater ? watching : filled)
        rig.poll(rates(12))
        if isAddedLater {
            rig.poll(rates(11))
            try rig.reload(filled)
            rig.poll(rates(11))
        }
        #expect(try rig.versions().last?.data["top"] == 13)
        let count = try rig.events().count
        try rig.restart()
        rig.refresh()
        rig.advance(by: .seconds(1))
        #expect(try rig.events().count == count && rig.alertNews() == [])
        #expect(try changedPaths(rig).count { $0 == "/top" } == (isAddedLater ? 1 : 0))
    }

    @Test func aLoneXMLElementIsAListOfOne() throws {
        let xml = "[feeds.it]\nprovider = \"xml\"\nurl = \"http://a.test/\"\n"
        func data(under keys: String) throws -> JSON? {
            let rig = try Rig(xml + keys)
            rig.answer = { _ in
                .success(
                    HTTPResponse(
                        status: 200, headers: HTTPHeaders([]), body: Array("<s><item><p>3</p></item></s>".utf8)))
            }
            rig.advance(by: .seconds(1))
            return try rig.versions().last?.data
        }
        #expect(try data(under: "select = \"s.item\"\nkeep = \"@.p > 5\"") == [])
        let values =
            #"values = { sum = "sum(s.item[*].p)", low = "count(s.item[?@.p < 5])", high = "count(s.item[?@.p > 5])" }"#
        #expect(try data(under: "ignore = [\"s\"]\n" + values) == ["sum": 3, "low": 1, "high": 0])
    }

    @Test func aListCannotTakeThemAndTheErrorSaysWhatToDo() throws {
        let rig = try Rig(feed(#"values = { n = "count($)" }"#))
        rig.poll([1, 2])
        #expect(rig.overview()["error"]?["message"]?.string?.includes(#"fields = { items = "$" }"#) == true)
    }

    @Test func editingKeepStartsTheFeedAfresh() throws {
        let rig = try Rig(feed(#"keep = "@ > 1""#))
        rig.poll([1, 2, 3])
        try rig.reload(feed(#"keep = "@ > 2""#))
        rig.poll([1, 2, 3])
        #expect(try rig.events().map { $0.json["data"] } == [[2, 3], [3]])
    }
}
