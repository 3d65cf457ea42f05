import Documents
import Testing

@testable import Feeds

@Suite struct SummaryTests {
    private func weather(_ degrees: String, code: Int) -> String {
        #"{"current":{"temperature_2m":\#(degrees),"weather_code":\#(code)}}"#
    }

    @Test func weatherLeadsWithTheSkyOrACrossing() throws {
        let frost = try recipe("open-meteo") { $0.rules = [Rule(path: try path("temperature"), levels: [0])] }
        let feed = try Watcher(frost, first: weather("3.1", code: 2))
        #expect(frost.headline(of: feed.data) == "3.1 °C, partly cloudy")
        #expect(try feed.summary(after: weather("1.5", code: 63)) == "it: rain, temperature 3.1 → 1.5 °C")
        #expect(try feed.summary(after: weather("-1", code: 71)) == "it: temperature fell below 0 °C (1.5 → -1), snow")
    }

    @Test func ratesLeadWithTheLargestMove() throws {
        let feed = try Watcher(recipe("fixer"), first: #"{"rates":{"AUD":2,"BRL":6,"CAD":1.5,"USD":1.25}}"#)
        #expect(feed.recipe.headline(of: feed.data) == "USD 1.25, AUD 2, BRL 6")
        let summary = try feed.summary(after: #"{"rates":{"AUD":2.01,"BRL":6,"USD":1.2}}"#)
        #expect(summary == "it: CAD is gone (was 1.5), USD 1.25 → 1.2 (-4.00%), AUD 2 → 2.01 (+0.50%)")
    }

    @Test func aChartNamesItsBestEntryAndCountsTheRest() throws {
        let feed = try Watcher(recipe("apple-music"), first: appleChart("abcdef"))
        #expect(feed.recipe.summary(feed: "it", initial: feed.data) == "it: #1 Song a by Al, 5 more entries")
        #expect(
            try feed.summary(after: appleChart("aXdbcy"))
                == #"it: new at #2 "Song X" by Zoë, 1 more entry, 1 move, 2 exits"#)
        #expect(try feed.summary(after: appleChart("yaXdbc")) == #"it: "Song y" by Al up from #6 to #1"#)
    }

    @Test func newsNamesItsNewItems() throws {
        func item(_ id: Int, _ text: String = "") -> String {
            "<guid>\(id)</guid><title>T\(id)</title><description>\(text)</description>"
        }
        let feed = try Watcher(recipe("rss"), first: rss(item(1, "a")))
        #expect(feed.recipe.summary(feed: "it", initial: feed.data) == #"it: News, 1 item, first "T1""#)
        #expect(try feed.summary(after: rss(item(1, "b"), item(2))) == #"it: new "T2", summary of "T1" changed"#)
    }

    @Test func plainDataUsesLabelsWhereItHasThem() throws {
        let feed = try Watcher(#"{"a":{"b":1},"l":[{"id":1,"name":"Tea","price":3}]}"#)
        let summary = try feed.summary(
            after: #"{"a":{"b":2},"l":[{"id":1,"name":"Tea","price":4},{"id":2,"name":"Jam"}]}"#)
        #expect(summary == #"it: new "Jam", a.b 1 → 2, Tea: price 3 → 4"#)
    }

    @Test(arguments: [
        (#"{"type":"photo","tags":"sea, boat"}"#, #"item[0] "sea, boat""#),
        (#"{"update_id":2,"message":{"date":1,"text":"Hello"}}"#, #"item[0] "Hello""#),
        (#"{"tags":["a","b"],"by":{"name":"Bo"}}"#, #"item[0] "a, b""#),
        (#"{"at":"2027-01-01 10:00","remark":"Gate shut"}"#, #"item[0] "Gate shut""#),
        (#"{"n":1,"unit":"m"}"#, #"item[0] {"n":1,"unit":"m"}"#),
    ])
    func anItemWithoutALabelShowsATellingText(item: String, words: String) throws {
        let feed = try Watcher("[]")
        #expect(try feed.summary(after: "[\(item)]") == "it: new \(words)")
        #expect(feed.verdict.changes.map(\.label) == [nil])
    }

    @Test(arguments: [
        ("[]", #"[{"id":5,"tags":"sea, boat"}]"#, #"new 5 "sea, boat""#),
        (#"[{"jobNo":"71","homes":9}]"#, #"[{"jobNo":"71","homes":4}]"#, "71: homes 9 → 4"),
        ("[]", #"[{"id":5,"type":"job","street":"Oak"}]"#, #"new 5 "Oak""#),
        (#"[{"id":2,"about":{"unit":"Hill top","FireName":"Creek"}}]"#, "[]", #"2 "Creek" is gone"#),
        (
            #"{"l":[{"name":"A","x":1,"y":1},{"name":"B","x":1}],"n":1}"#,
            #"{"l":[{"name":"A","x":2,"y":3},{"name":"B","x":4}],"n":5}"#, "A: x 1 → 2, y 1 → 3; B: x 1 → 4; n 1 → 5"
        ),
        (#"[{"jobNo":"71","homes":9}]"#, "[]", #""71" is gone"#),
        (#"[{"jobNo":"71"},{"jobNo":"90"}]"#, #"[{"jobNo":"90"},{"jobNo":"71"}]"#, #""90" up from #2 to #1"#),
        (#"[{"name":"A","t":[1]}]"#, #"[{"name":"A","t":[1,2]}]"#, "A: new t[1] 2"),
        (
            #"[{"metadata":{"name":"web-1"},"containers":[{"name":"app","image":"web:1.0"}]}]"#,
            #"[{"metadata":{"name":"web-1"},"containers":[{"name":"app","image":"web:1.1"}]}]"#,
            #"web-1: image "web:1.0" → "web:1.1" in "app""#
        ),
        (#"[{"id":"x","l":[]}]"#, #"[{"id":"x","l":[{"name":"Jam"}]}]"#, #"x: new "Jam""#),
    ])
    func aSummaryNamesTheRecordEvenWithoutTheData(old: String, new: String, words: String) throws {
        let feed = try Watcher(old)
        #expect(try feed.summary(after: new) == "it: \(words)")
        let stored = feed.verdict.changes.compactMap { Change(json: $0.json) }
        #expect(feed.recipe.summary(feed: "it", changes: stored, data: .null) == "it: \(words)")
    }

    @Test func aLargeItemWithNothingToNameItShowsHowItStarts() throws {
        let item = JSON(members: (0..<20).map { ("m\($0)", JSON(1)) })
        #expect(try Watcher("[]").summary(after: "[\(item)]").hasPrefix(#"it: new item[0] {"m0":1,"m1":1,"#))
    }

    @Test func aHeadlineDescendsThroughALoneRoot() throws {
        let feed = try recipe("xml")
        let data = try feed.data("<r><gauge site='Ely'><level>1.4</level></gauge></r>")
        #expect(feed.headline(of: data) == #"@site "Ely", level "1.4""#)
        #expect(feed.headline(of: try json(#"{"a":{}}"#)) == "a {}")
    }

    @Test(arguments: [1, 30, 5000]) func anyTextFitsOnOnePrintableLine(length: Int) throws {
        let text = String(repeating: "é\u{1B}\n👍🏽", count: length)
        let feed = try Watcher("[]")
        try feed.poll(JSON(array: (0..<50).map { ["id": JSON($0), "name": JSON(text)] }).description)
        let summary = feed.recipe.summary(feed: text, changes: feed.verdict.changes, data: feed.data)
        #expect(summary.unicodeScalars.count <= 240 && summary.hasSuffix(" more changes"))
        #expect(summary.unicodeScalars.allSatisfy { $0.value >= 0x20 })
        #expect(feed.recipe.headline(of: JSON(text)).unicodeScalars.count <= 60)
    }
}
