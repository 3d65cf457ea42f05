import Documents
import Testing

@testable import Feeds

@Suite struct RecipeTests {
    private let body = #"{"ok":true,"rows":[{"n":1,"t":5},{"n":2,"t":6}]}"#

    @Test func aSingularQueryGivesAValueAndAnyOtherAList() throws {
        #expect(try recipe("json") { $0.document.select = try path("rows[0].n") }.data(body) == 1)
        #expect(try recipe("json") { $0.document.select = try path("rows[?@.n > 5]") }.data(body) == [])
        #expect(try recipe("json") { $0.document.select = try path("rose") }.failure(body)?.kind == .shape)
    }

    @Test func requireAddressesTheReplyAndIgnoreTheData() throws {
        let feed = try recipe("json") {
            $0.require = try [path("ok")]
            $0.ignore = try [path("all[*].t")]
            $0.document.fields = try [("first", path("rows[0].n")), ("all", path("rows[*]"))]
        }
        #expect(try feed.data(body) == ["first": 1, "all": [["n": 1], ["n": 2]]])
        #expect(feed.failure(#"{"rows":[{"n":1}]}"#)?.message == "the required path ok matches nothing in the reply")
    }

    @Test func xmlIsSelectedFromLikeJSON() throws {
        let reading = try recipe("xml") { $0.document.select = try path("a.@b") }.read(reply(#"<a b="1"/>"#))
        #expect(reading.data == "1")
        #expect(reading.document == ["a": ["@b": "1"]])
    }

    @Test func anXMLElementThatListsNamesIsAlwaysAList() throws {
        let shelf = try recipe("xml") {
            $0.lists = [ListRule(path: try path("s.i"), key: "id")]
            $0.rules = [Rule(path: try path("s.i[*].p"), minChange: .absolute(5))]
        }
        func item(_ id: Int, _ price: Int) -> String { "<i><id>\(id)</id><p>\(price)</p></i>" }
        let feed = try Watcher(shelf, first: "<s>\(item(1, 10))</s>")
        #expect(try feed.poll("<s>\(item(1, 11))</s>") == [])
        #expect(try feed.poll("<s>\(item(1, 12))\(item(2, 7))</s>") == ["added /s/i/id=2"])
        #expect(try feed.poll("<s>\(item(2, 8))</s>") == ["removed /s/i/id=1"])
    }

    @Test(arguments: [
        ("s.i", ["$"], #"[{"j":{"j":"1"}}]"#), ("s", ["i[*].j", "i"], #"{"i":[{"j":[{"j":"1"}]}]}"#),
        ("s.i", ["..j", "..j"], #"{"j":[{"j":["1"]}]}"#), ("s.i", ["k"], #"{"j":{"j":"1"}}"#),
    ])
    func listsAddressWhatIsSelected(select: String, lists: [String], data: String) throws {
        let feed = try recipe("xml") { options in
            options.document.select = try path(select)
            options.lists = try lists.map { ListRule(path: try path($0)) }
        }
        #expect(try feed.data("<s><i><j><j>1</j></j></i></s>").description == data)
    }

    @Test func jsonKeepsItsShapeWhateverListsSays() throws {
        #expect(try recipe("json") { $0.lists = [ListRule(path: try path("a"))] }.data(#"{"a":1}"#) == ["a": 1])
    }

    @Test func aPathThatMatchesNothingSuggestsANearMember() throws {
        let selected = try recipe("json") { $0.document.select = try path("row[0].n") }.failure(body)
        #expect(selected?.message == #"select: row[0].n matches nothing in the reply; did you mean "rows"?"#)
        let field = try recipe("xml") { $0.document.fields = [("x", try path("a.site"))] }.failure("<a site='1'/>")
        #expect(field?.message.hasSuffix(#"did you mean "@site"?"#) == true)
        let far = try recipe("json") { $0.document.select = try path("weather") }.failure(body)
        #expect(far?.message == "select: weather matches nothing in the reply")
    }

    @Test(arguments: [
        (#"{"error":"token expired"}"#, ": token expired"), (#"{"title":"No","detail":"a\nb\u001b"}"#, ": a b"),
        (#"{"error":{"message":"inner"}}"#, ": inner"), (#"{"error":7,"message":" "}"#, ""), ("denied", ""),
        (#"{"message":"\#(String(repeating: "x", count: 201))","reason":"short"}"#, ": short"),
    ])
    func anHTTPErrorQuotesAShortMessage(body: String, ending: String) throws {
        let expected = PollError(.http, "the server answered HTTP 401" + ending, status: 401)
        for provider in ["json", "xml", "rss"] { #expect(try recipe(provider).failure(body, status: 401) == expected) }
    }

    @Test func ignoreAddressesJoinedPages() throws {
        let feed = try recipe("json") { $0.ignore = [try path("[0]")] }
        let pages = try ["[1,2]", "[]", "[3]"].map { try feed.read(page: reply($0)) }
        #expect(try feed.join(pages: pages).data == [2, 3])
        #expect(throws: PollError.self) { try feed.join(pages: pages + [feed.read(page: reply("4"))]) }
    }

    @Test func pagesOfObjectsJoinTheirLists() throws {
        let feed = try recipe("json")
        let pages = try [#"{"n":1,"l":[1]}"#, #"{"n":2,"l":[2]}"#].map { try feed.read(page: reply($0)) }
        #expect(try feed.join(pages: pages).data == ["n": 1, "l": [1, 2]])
    }

    @Test func aBadStatusComesBeforeABadBody() throws {
        let feed = try recipe("json")
        #expect(feed.failure("<p>", status: 503) == PollError(.http, "the server answered HTTP 503", status: 503))
        #expect(feed.failure("")?.kind == .parse)
        #expect(feed.failure("1e99999")?.kind == .limit)
    }

    @Test func optionsThatAProviderCannotUseAreMistakes() throws {
        func keys(_ provider: String, _ configure: (inout FeedOptions) -> Void) throws -> [String] {
            try recipe(provider, configure).mistakes.map(\.key)
        }
        let offTheGlobe = try keys("met-norway") {
            $0.weather.latitude = 91
            $0.weather.longitude = 0
        }
        #expect(offTheGlobe == ["latitude"])
        #expect(try keys("open-meteo") { _ in } == ["place"])
        #expect(try keys("ecb") { $0.rates.base = "euro" } == ["base"])
        #expect(try keys("ecb") { $0.rates.symbols = ["usd", "$"] } == ["symbols"])
        #expect(try keys("ecb") { $0.rates.symbols = ["eur"] } == ["symbols"])
        #expect(try keys("apple-music") { $0.music.country = "../" } == ["country"])
        #expect(try keys("apple-music") { $0.music.limit = 101 } == ["limit"])
        #expect(try keys("deezer") { $0.music.chart = "Albums" } == [])
    }
}

@Suite struct TranslationTests {
    @Test func google() throws {
        let request = TranslationService.google.request(text: "hi", to: "sv", from: nil, key: "a&b", url: "http://h/t")
        #expect(request.url == "http://h/t?key=a%26b")
        #expect(request.body == ["q": "hi", "target": "sv", "format": "text"])
        let body = #"{"data":{"translations":[{"translatedText":"hej","detectedSourceLanguage":"en"}]}}"#
        let answer = try TranslationService.google.read(reply(body))
        #expect(answer.text == "hej" && answer.detected == "en")
    }

    @Test func libreTranslate() throws {
        let service = TranslationService.libretranslate
        let request = service.request(text: "hi", to: "sv", from: nil, key: "k", url: "http://h:5000")
        #expect(request.url == "http://h:5000/translate")
        #expect(request.body == ["q": "hi", "target": "sv", "source": "auto", "format": "text", "api_key": "k"])
        #expect(
            try service.read(reply(#"{"translatedText":"hej","detectedLanguage":{"language":"en"}}"#)).detected == "en")
    }

    @Test(arguments: [#"{"error":"No key"}"#, #"{"error":{"message":"No key"}}"#])
    func errorBodies(body: String) {
        #expect(throws: PollError(.provider, "No key", status: 403)) {
            try TranslationService.google.read(reply(body, status: 403))
        }
    }
}
