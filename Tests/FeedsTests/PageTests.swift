import Documents
import HTTP
import Testing

@testable import Feeds

@Suite struct PageTests {
    private static let jobs = """
        <h1>Jobs</h1><div class=job id=a><h2>Cook</h2><a name=top></a><a href="../1">more</a><b>new</b></div>
        <div class=job id=b><h2>Pilot</h2><a href="/2?x=1&amp;y=2">more</a></div>
        """

    private func html(_ css: String? = nil, fields: KeyValuePairs<String, String>? = nil) throws -> Recipe {
        try recipe("html") { options in
            var page = PageOptions()
            page.css = try css.map(CSSSelector.init)
            page.fields = try fields?.map { ($0, try CSSSelector($1)) }
            options.ofKind = page
        }
    }

    private func links(in body: String, isSecret: Bool = false) throws -> JSON {
        var reply = reply(body)
        let url = try #require(WebAddress("https://me:pw@jobs.example/all/new/?key=k"))
        reply.address = ReplyAddress(url, isSecret: isSecret)
        return try html("a@href").read(reply).data
    }

    @Test func eachWayOfSelecting() throws {
        #expect(try html().data(Self.jobs) == ["Jobs", "Cook", "morenew", "Pilot", "more"])
        #expect(try html("h2").data(Self.jobs) == ["Cook", "Pilot"])
        #expect(
            try html(fields: ["top": "h1", "first": ".job h2"]).data(Self.jobs) == ["top": "Jobs", "first": "Cook"])
        let cards = try html(".job", fields: ["id": "@id", "title": "> h2", "badge": "b", "none": "div"]).read(
            reply(Self.jobs))
        #expect(cards.data == [["id": "a", "title": "Cook", "badge": "new"], ["id": "b", "title": "Pilot"]])
        #expect(cards.warnings.count == 1 && cards.warnings[0].includes("\"none\""))
    }

    @Test func linksAreAbsoluteAndHoldNoSecret() throws {
        #expect(try links(in: Self.jobs) == ["https://jobs.example/all/1", "https://jobs.example/2?x=1&y=2"])
        #expect(try links(in: "<a href=#x>") == ["https://jobs.example/all/new/#x"])
        #expect(try links(in: "<base href=/b/><a href=c>") == ["https://jobs.example/b/c"])
        #expect(try links(in: Self.jobs, isSecret: true) == ["../1", "https://jobs.example/2?x=1&y=2"])
    }

    @Test(arguments: [
        ("<h1>Welcome</h1><input type=password>", "a sign-in page"),
        ("<title>Just a moment...</title><h1>x</h1>", "a captcha"),
        ("<h1>Hi</h1><div class=g-recaptcha></div>", "a captcha"),
        ("<h1>503 Service Unavailable</h1>", "an error page"),
        ("<title>Database Error</title><h1>Oh</h1>", "an error page"),
        ("<h1>We'll be back soon!</h1>", "an error page"),
        ("<h1>Please enable JS</h1><script src=//captcha.example/c.js></script>", "a captcha"),
    ])
    func aPageInTheWayFailsThePoll(body: String, cause: String) throws {
        for recipe in [try html(), try html("h1"), try html(".job"), try html(fields: ["a": "h1", "b": ".price"])] {
            let failure = recipe.failure(body)
            #expect(failure?.kind == .shape && failure?.message.includes(cause) == true)
        }
    }

    @Test func aRealPageMayHaveSuchWords() throws {
        #expect(try html(".status").data("<h1 class=status>Service unavailable</h1>") == ["Service unavailable"])
        #expect(try html("h1").data("<h1>My blog in Paris</h1>") == ["My blog in Paris"])
        #expect(try html("h1").data("<h1>News</h1><form hidden><input type=password></form>") == ["News"])
        #expect(try html("h1").data("<div><a>Log in</a></div><h1>News</h1>") == ["News"])
        #expect(
            try html("h1").data("<input type=password><h1>News</h1>" + String(repeating: "<p>word", count: 400)) == [
                "News"
            ])
    }

    @Test func whatIsNoPageFails() throws {
        #expect(try html().failure(#"{"error": "<b>no</b>"}"#)?.kind == .parse)
        #expect(try html().failure("Too many requests")?.kind == .parse)
        #expect(try html().failure("<div id=app></div><script>go()</script>")?.message.includes("JavaScript") == true)
    }

    @Test func onlyALocalReplyMayBeEmpty() throws {
        var empty = reply("")
        #expect(try recipe("text").failure("")?.kind == .parse)
        empty.mayBeEmpty = true
        #expect(try recipe("text").read(empty).data == [] && recipe("csv").read(empty).data == [])
        #expect(throws: PollError.self) { try recipe("json").read(empty) }
    }
}

@Suite struct ProductTests {
    private static let kettle: JSON = ["name": "Tea & kettle", "price": 1299, "currency": "EUR", "available": true]

    private func script(_ json: String) -> String { "<script type='application/ld+json'>\(json)</script>" }

    private func product(offers: String) -> String {
        script(#"{"@type": "Product", "name": "Tea &amp; kettle", "offers": \#(offers)}"#)
    }

    @Test(arguments: [
        #"{"price": 1299.0, "priceCurrency": "EUR", "availability": "https://schema.org/InStock"}"#,
        #"[{"price": "1.299,00 €", "priceCurrency": "eur", "availability": "InStock"}]"#,
        #"{"@type": "AggregateOffer", "lowPrice": "1,299.00", "priceCurrency": "EUR", "availability": {"@id": "schema:InStock"}}"#,
        #"""
        {"availability": "InStock", "priceSpecification": [
          {"price": 2000, "priceType": "https://schema.org/ListPrice"}, {"price": 1299, "priceCurrency": "EUR"}]}
        """#,
        #"""
        {"lowPrice": 5, "offers": [{"price": 5, "priceCurrency": "EUR", "availability": "OutOfStock"},
          {"price": 1400, "priceCurrency": "EUR", "availability": "InStock"}, {"price": 9, "priceCurrency": "GBP"},
          {"price": 1299, "priceCurrency": "EUR", "availability": "LimitedAvailability"}]}
        """#,
    ])
    func waysOfWritingAnOffer(offers: String) throws {
        #expect(try recipe("product").data(product(offers: offers)) == Self.kettle)
    }

    @Test func aGraphWithReferencesAndOtherProducts() throws {
        let related = #"{"@type": "ItemList", "itemListElement": [{"@type": "Product", "offers": {"price": 1}}]}"#
        let graph = """
            //<![CDATA[
            {"@graph": [{"@type": ["ProductGroup"], "name": "Tea &
              kettle", "description": "</p>", "hasVariant": [{"@type": "Product", "offers": {"@id": "#o"}}]},
              {"@id": "#o", "price": "1299", "priceCurrency": "EUR", "availability": "InStock"}]}
            //]]>
            """
        #expect(try recipe("product").data(script("{broken") + script(related) + script(graph)) == Self.kettle)
    }

    @Test func microdata() throws {
        let body = """
            <div itemscope itemtype="https://schema.org/Product"><p itemprop=brand itemscope><b itemprop=name>Acme</b></p>
            <h1 itemprop=name>Tea &amp; kettle</h1><div itemprop=offers itemscope><span itemprop=price content=1299>1 299</span>
            <meta itemprop=priceCurrency content=EUR><link itemprop=availability href="https://schema.org/InStock"></div></div>
            """
        #expect(try recipe("product").data(body) == Self.kettle)
    }

    @Test(arguments: ["19<sup>99</sup> €", "<b>19</b>,<small>99</small>", "<a href=/buy>19.99</a>"])
    func microdataAsItIsShown(price: String) throws {
        let body = """
            <div itemprop=mainEntity itemscope itemtype="https://schema.org/Product"><a itemprop=name href=/k>Kettle</a>
            <p itemprop=offers itemscope><span itemprop=price>\(price)</span>
            <a itemprop=availability href="https://schema.org/OutOfStock">Sorry</a></p></div>
            """
        let expected = try JSON(parsing: #"{"name": "Kettle", "price": 19.99, "available": false}"#)
        #expect(try recipe("product").data(body) == expected)
    }

    @Test func soldOutIsNoPriceOfZero() throws {
        let data = try recipe("product").data(product(offers: #"{"price": 0, "availability": "SoldOut"}"#))
        #expect(data == ["name": "Tea & kettle", "available": false])
        #expect(try recipe("product").headline(of: Self.kettle) == "1299 EUR, in stock, Tea & kettle")
    }

    @Test func whatCannotBeReadFails() throws {
        #expect(
            try recipe("product").failure(product(offers: #"{"price": "1,299"}"#))?.message.includes("two things")
                == true)
        #expect(try recipe("product").failure("<title>Robot check</title>")?.message.includes("a captcha") == true)
    }
}
