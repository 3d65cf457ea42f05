import Display
import Documents
import Testing

private let chartText = """
    {"items":[
      {"id":"9","rank":1,"name":"Été","artist":"Zoë","url":"https://tunes.example/9"},
      {"id":"10","rank":2,"name":"apple pie","artist":"Bo"},
      {"id":"11","rank":3,"name":"Tunes","artist":"Zoe","note":"new"}]}
    """
private let ratesText = #"{"base":"EUR","date":"2026-01-02","rates":{"USD":1.10,"JPY":170,"GBP":0.85}}"#

@Suite struct ListingTests {
    private func ids(_ edit: (inout ItemQuery) throws -> Void) throws -> [String] {
        var query = ItemQuery()
        try edit(&query)
        return try Listing(of: JSON(parsing: chartText)).applying(query).rows.compactMap { $0["id"]?.string }
    }

    @Test(arguments: [
        ("@.id > 9", ": @.id holds text, which a filter does not compare with a number"),
        ("@.rank > 0 && 9 < @.rnak", #": none has "rnak"; did you mean "rank"?"#),
        ("@.rank == '1'", ": @.rank holds numbers, not text"), ("@.rank > 9", ""),
    ])
    func aFilterThatNothingPassesIsExplained(filter: String, cause: String) throws {
        let listing = try Listing(of: JSON(parsing: chartText))
        #expect(try listing.remark(on: ItemQuery.Filter(filter)) == "no item passes the filter" + cause)
        #expect(try listing.remark(on: ItemQuery.Filter(filter + " || @.note")) == nil)
    }

    @Test func searchIgnoresCaseAndAccentsAndWantsEveryWord() throws {
        #expect(try ids { $0.search = "ZOE" } == ["9", "11"])
        #expect(try ids { $0.search = "zoë ete" } == ["9"])
        #expect(try ids { $0.search = "artist" } == [])
    }

    @Test func linksAreSearchedOnlyForPartsOfLinks() throws {
        #expect(try ids { $0.search = "tunes" } == ["11"])
        #expect(try ids { $0.search = "tunes.example" } == ["9"])
    }

    @Test func sortsNumbersAsNumbersAndTextFolded() throws {
        #expect(try ids { $0.order = try .init("-id") } == ["11", "10", "9"])
        #expect(try ids { $0.order = try .init("name") } == ["10", "9", "11"])
    }

    @Test(arguments: ["note", "-note"]) func itemsWithoutTheFieldComeLastInTheirOrder(field: String) throws {
        #expect(try ids { $0.order = try .init(field) } == ["11", "9", "10"])
    }

    @Test func filtersThenSortsThenLimits() throws {
        let found = try ids { ($0.filter, $0.order, $0.limit) = (try .init("@.rank <= 2"), try .init("-rank"), 1) }
        #expect(found == ["10"])
    }

    @Test func mistakesAreNamed() {
        #expect(throws: InputError(#"there is no "rnak"; did you mean "rank"?"#)) {
            try ids { $0.order = try .init("rnak") }
        }
        #expect(throws: InputError.self) { try ItemQuery.Filter("rank <= 2") }
    }

    @Test func aMapKeepsItsShape() throws {
        var query = ItemQuery()
        (query.filter, query.order) = (try .init("@ > 1"), try .init("-value"))
        let listing = try Listing(of: JSON(parsing: ratesText)).applying(query)
        #expect(listing.json.description == #"{"JPY":170,"USD":1.10}"#)
        #expect(listing.rows.first?.description == #"{"key":"JPY","value":170}"#)
    }
}

@Suite struct DataPathTests {
    @Test(arguments: [
        ("/items/id=10/name", #""apple pie""#), ("items[-1].rank", "3"), ("$.items[*].rank", "[1,2,3]"),
        ("items[?@.rank > 5]", "[]"), ("$..note", #"["new"]"#), ("items[0:2].rank", "[1,2]"),
    ])
    func finds(path: String, expected: String) throws {
        #expect(try DataPath(path).value(in: JSON(parsing: chartText)).description == expected)
    }

    @Test(arguments: [
        ("rates.usd", #"; did you mean "USD"?"#), ("USD", #"; did you mean "rates.USD"?"#),
        ("/usd", #"; did you mean "/rates/USD"?"#), ("ratse.*", #"; did you mean "rates"?"#),
        ("zzz", "; choose from base, date, rates"), ("base.x", #": the value before "x" has no parts"#),
    ])
    func suggests(path: String, ending: String) {
        #expect(throws: InputError("there is no \"\(path)\"" + ending)) {
            try DataPath(path).value(in: JSON(parsing: ratesText))
        }
    }
}

@Suite struct TemplateTests {
    @Test(arguments: [
        ("{base}→{rates.USD} {/rates/JPY}", ["EUR→1.10 170"]), ("{rates.GBP:.1} {rates.JPY:.2f}", ["0.8 170.00"]),
        (#"{{"a": "{base}"}}\t"#, ["{\"a\": \"EUR\"}\t"]), ("{key}={value}", ["USD=1.10", "JPY=170", "GBP=0.85"]),
        ("plain", ["plain"]),
    ])
    func fills(text: String, expected: [String]) throws {
        #expect(try Template(text).render(JSON(parsing: ratesText)) == expected)
    }

    @Test func repeatsForEachItem() throws {
        #expect(try Template("{rank}{note}").render(JSON(parsing: chartText)) == ["1", "2", "3new"])
        #expect(try Template("<{}>").render([1, "a\u{1B}\nb"]) == ["<1>", "<a b>"])
        #expect(try Template("{:.0}°").render(JSON(parsing: "12.6")) == ["13°"])
    }

    @Test func mistakesAreNamed() {
        #expect(throws: InputError(#"there is no "bsae"; did you mean "base"?"#)) {
            try Template("{bsae}").render(JSON(parsing: ratesText))
        }
        #expect(throws: InputError(#"there is no "nmae"; did you mean "name"?"#)) {
            try Template("{rank} {nmae}").render(JSON(parsing: chartText))
        }
        #expect(throws: InputError.self) { try Template("{base") }
    }
}
