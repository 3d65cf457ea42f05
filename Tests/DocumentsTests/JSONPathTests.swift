import Documents
import Testing

struct JSONPathTests {
    private let shop: JSON = [
        "items": [["n": "ab", "p": 3], ["n": "Éc", "p": 12], ["n": "d\n", "p": 7, "tags": ["x"]]],
        "max": 7, "dc:title": ["@id": 1, "#text": "t", "content-type": "c"], "$ref": 5, "pattern": "[a-c]+",
    ]

    @Test(arguments: [
        ("$.items[-1].p", "[7]"), ("$.items[::-2].p", "[7,3]"), ("$.items[1:].p", "[12,7]"), ("$..p", "[3,12,7]"),
        ("$['max', \"max\"]", "[7,7]"), ("$.items[?@.p <= $.max && !@.tags].p", "[3]"),
        ("$.items[?@.p == 1.2e1 || (@.n < 'b')].p", "[3,12]"), ("$.items[?length(@.n) == 2].p", "[3,12,7]"),
        ("$.items[?count(@.*) > 2].p", "[7]"), ("$.items[?value(@..[0]) == 'x'].p", "[7]"),
        ("$.items[?match(@.n, $.pattern)].p", "[3]"), ("$.items[?search(@.n, $.pattern)].p", "[3,12]"),
        (#"$.items[?match(@.n, '\\p{Lu}.')].p"#, "[12]"), ("$.items[?match(@.n, '..')].p", "[3,12]"),
        (#"$.items[?match(@.n, '\\P{Cn}{2}')].p"#, "[3,12,7]"), (#"$.items[?search(@.n, '\\w')]"#, "[]"),
        ("$.max[0]", "[]"),
    ])
    func selects(path: String, expected: String) throws {
        #expect(JSON(array: try JSONPath(path).values(in: shop)).description == expected)
    }

    @Test(arguments: [
        ("max", "7"), (" $.max ", "7"), (".max", "7"), ("['max']", "7"), ("items[0].p", "3"), ("items.1.p", "12"),
        ("items.[0].p", "3"), ("dc:title.@id", "1"), ("dc:title.#text", "t"), ("$.dc:title.content-type", "c"),
        ("$ref", "5"), ("*.@id", "1"), ("..tags[0]", "x"), ("$[?@.content-type=='c'].@id", "1"),
    ])
    func readsWhatPeopleWrite(path: String, expected: String) throws {
        #expect(try JSONPath(relaxed: path).values(in: shop).map(\.plainText) == [expected])
    }

    @Test(arguments: [
        "max", " $", "$ ", "$.a-b", "$.0", "$.[0]", "$[01]", "$[?@.* == 1]", "$[?length(@)]", "$['\\ud800']",
    ])
    func theStrictFormRefuses(path: String) {
        #expect(throws: JSONPathError.self) { try JSONPath(path) }
    }

    @Test(arguments: [
        ("", 1, "empty"), ("é.", 3, "the path ends"), ("a b", 3, "['a b']"), ("/a/b", 1, "JSON Pointer"),
        ("a[“b”]", 3, "typographic"), ("a[?@.b = 1]", 8, "=="), ("a[?b > 1]", 4, "@.b"), ("a['b", 3, "never closed"),
        ("a[?size(@) > 1]", 4, "unknown function"), (#"a[?match(@, '\\d')]"#, 13, "[0-9]"),
        ("a[?match(@, '(a{999}){999}')]", 13, "too large"),
    ])
    func saysWhereAndWhy(path: String, position: Int, cause: String) throws {
        let error = try #require(throws: JSONPathError.self) { try JSONPath(relaxed: path) }
        #expect(error.position == position)
        #expect(error.cause.includes(cause), "\(error)")
    }

    @Test func knowsWhetherItIsSingular() throws {
        let paths = ["$", "a[0].b", "a.0", "a.*", "..a", "a[0,1]", "a[:1]", "a[?@]"]
        let answers = try paths.map { try JSONPath(relaxed: $0).isSingular }
        #expect(answers == [true, true, true, false, false, false, false, false])
    }

    @Test func locatesInTheOrderOfTheValues() throws {
        let locations = try JSONPath("$[2,0,2].p").locations(in: try #require(shop["items"]))
        #expect(locations == [2, 0, 2].map { [Step.index($0), .member("p")] })
        #expect(try JSONPath("$").locations(in: shop) == [[]])
    }

    @Test(arguments: [
        ("$..a", #"{"b":[{},2,3]}"#), ("$.b[0,2,2]", #"{"a":{"a":1},"b":[2]}"#), ("$..*", "{}"), ("$", "null"),
        ("$.c", #"{"a":{"a":1},"b":[{"a":1},2,3]}"#),
    ])
    func removes(path: String, expected: String) throws {
        let document: JSON = ["a": ["a": 1], "b": [["a": 1], 2, 3]]
        #expect(try JSONPath(path).removing(from: document).description == expected)
    }

    @Test func refusesDeepNesting() {
        for opening in ["(", "@[?", "length("] {
            #expect(throws: JSONPathError.self) { try JSONPath("$[?" + repeated(opening, 100_000)) }
        }
    }

    @Test func aQueryThatExplodesMeetsALimit() throws {
        let deep = try json(repeated("[", 200) + repeated("]", 200))
        #expect(failure { try JSONPath("$..*..*..*..*").values(in: deep) }?.kind == .limit)
        let heavy = try json(repeated("[", 200) + "\"" + repeated("x", 200_000) + "\"" + repeated("]", 200))
        #expect(failure { try JSONPath("$..*").values(in: heavy) }?.kind == .limit)
    }

    @Test func aPatternFromTheDocumentIsBounded() throws {
        let path = try JSONPath("$[?search(@.text, @.pattern)]")
        let text = JSON(repeated("a", 200_000))
        #expect(try path.values(in: [["text": text, "pattern": "(a*)*b"]]).isEmpty)
        for pattern in ["[ab]*a[ab]{900}c", "((a{99}){99}){99}", repeated("(", 10_000)] {
            #expect(failure { try path.values(in: [["text": text, "pattern": JSON(pattern)]]) }?.kind == .limit)
        }
    }

    @Test func aQueryFromTheRootIsRunOnceForAWholeFilter() throws {
        let list = JSON(array: (0..<5_000).map { JSON($0) })
        #expect(try JSONPath("$[?@ == $[-1]]").values(in: list) == [4_999])
    }
}
