import Documents
import Testing

@Suite struct HTMLPageTests {
    private func page(_ html: String) throws -> HTMLPage { try HTMLPage.read(Array(html.utf8), charset: nil).document }

    private func texts(_ css: String, in html: String) throws -> [String] {
        let page = try page(html)
        let effort = PageEffort()
        return try page.select(CSSSelector(css), effort: effort).map { try page.text(of: $0, effort: effort) }
    }

    private func table(_ html: String) throws -> JSON {
        let page = try page(html)
        let node = try #require(page.select(CSSSelector("table"), effort: PageEffort()).first)
        return try page.records(ofTable: node, effort: PageEffort())
    }

    private static let sample = """
        <DIV id=1x class="box md:flex"><h2>h</h2><p lang=en-GB>a</p><p data-x="One two">b <b>c</b></p><i></i></DIV>
        <ul><li>1<li class=new>2<li>3<li>4</ul>
        """

    @Test(arguments: [
        ("div > p", "a|b c"), ("body > DIV.box b", "c"), (#"#\31 x > h2"#, "h"), (#".md\:flex h2, li.new"#, "h|2"),
        ("h2 + p", "a"), ("h2 ~ p", "a|b c"), ("[lang|=en]", "a"), ("[data-x~=two] b", "c"),
        ("[data-x^='one' i]", "b c"),
        ("[data-x$=\"wo\"][data-x*='e t']", "b c"), ("[data-x='one two']", ""), ("li:nth-child(odd)", "1|3"),
        ("li:nth-child(-n + 2)", "1|2"), ("li:nth-last-child(2)", "3"), ("p:first-of-type", "a"), ("p:last-child", ""),
        ("div > :only-of-type:not(:empty)", "h"), ("li:not(.new, :last-child)", "1|3"), ("p:has(> b)", "b c"),
        ("li:has(+ .new)", "1"), ("li:has(~ li ~ li)", "1|2"), (":is(h2, b)", "h|c"), ("li:contains('3') + li", "4"),
        ("div li", ""), (".bo", ""),
    ])
    func selectors(css: String, expected: String) throws {
        #expect(try texts(css, in: Self.sample).joined(separator: "|") == expected)
    }

    @Test(arguments: [
        ("a:hover", ":hover is not supported"), ("p::text", "pseudo-elements"), ("//div", "XPath"),
        ("a >", "character 4"),
        ("a[href", "expected"), ("li:nth-child(x)", "2n+1"), ("a)", "out of place"), ("", "expected a tag"),
        ("+ p", "cannot begin"), ("a@", "expected a name"), ("a[b='c", "ends too soon"),
    ])
    func mistakesInSelectors(css: String, cause: String) {
        let message = #expect(throws: CSSSelector.Mistake.self) { try CSSSelector(css) }?.description ?? ""
        #expect(message.includes(cause), "\(message)")
    }

    @Test(arguments: [
        ("<table><tr><td>a<tr><td>x</table>", "body > table > tbody > tr:nth-child(2) > td"),
        ("<table><tr><td>a</tr><tfoot><tr><td>x</tfoot></table>", "table > tfoot td"),
        ("<title>t</title><header>x</header>", "html > body > header:first-child"),
        ("<p>a<section>x</section>", "body > section"), ("<picture><source><source><b>x</b></picture>", "picture > b"),
        ("<body><p>a</p></body></html><p>x", "body > p:nth-child(2)"),
        ("<template><p>a</p></template><p>x</p>", "p"), ("<script>'</p><p>a'</script><p>x", "p"),
        ("<a href=1><div><h2>x</h2></div></a>", "a > div > h2"), ("<my-card><p>x</p></my-card>", "my-card > p"),
        ("<svg><path d=1 /><path d=2 /></svg><p>x", "svg + p"),
        ("<h2><p>x</p></h2><p>a</p>", "h2"), ("<h2><p>a</h2><p>x</p>", "h2 + p"), ("<b><p>x</p></b>a", "b"),
        ("<a class=card><table><tr><td>x</table></a><table><tr><td>a</table>", "a.card td"),
        ("<h2>a</H2\n  ><p>x", "h2 + p"), ("<h2><i>a</h2><p>x", "h2 + p"), ("<h2><b><p>x</p></b></h2>a", "h2 > b > p"),
        ("<div><b><p>a</div><p>x", "div + p"), ("<p><b>a<p>x", "body > p + p"), ("<a>a<a>x", "a + a"),
        ("<table><tr><td><b>a<td>x</table>", "td + td"), ("<ul><li><span>a<li><b>b<li>x</ul>", "ul > li:nth-child(3)"),
        ("<ul><li><b>a<ol><li>x</ol></b></ul>", "li li"),
        ("<button @click='all(i => i.open())' class=go>x</button>", ".go"),
        (#"<p [a]="b > c" (d)="e" #f *g="h > i" title="a@b" id=z>x"#, "#z[title='a@b']"),
        ("<!-- <p a=' --><script>a<b c='</script><p @a='>'>x", "p"),
    ])
    func theTreeIsABrowsers(html: String, css: String) throws {
        #expect(try texts(css, in: html) == ["x"])
    }

    @Test func visibleText() throws {
        let html = """
            <title>t</title><style>p{}</style><h1> A&nbsp; <b>b</b>c </h1><!-- d --><p hidden>e<p style="DISPLAY: none">f</p>
            <table><tr><td>g<td>h</table>i<br>&amp;lt; &check;&#150;&#x1F600; R&D<pre>j\n k</pre><script>l</script>
            """
        #expect(try page(html).visibleLines(effort: PageEffort()) == ["A bc", "g h", "i", "&lt; ✓–😀 R&D", "j", "k"])
    }

    @Test func thePagesOwnCharsetComesAfterTheReplys() throws {
        func text(_ head: String, _ bytes: [UInt8], charset: String? = nil) throws -> [String] {
            try HTMLPage.read(Array((head + "<p>").utf8) + bytes, charset: charset).document.visibleLines(
                effort: PageEffort())
        }
        #expect(try text("<meta charset='koi8-r'>", [0xC4]) == ["д"])
        #expect(
            try text("<!-- <meta charset=koi8-r> --><META http-equiv=x content='text/html; charset=latin1'>", [0x80])
                == ["€"])
        #expect(try text("<meta charset=koi8-r>", [0xC3, 0xA9], charset: "utf-8") == ["é"])
        #expect(try text("<meta charset=utf-16>", [0xC3, 0xA9]) == ["é"])
    }

    @Test func tables() throws {
        #expect(try table("<table><tr><td>a<td>b<tr><td>1<td>2<tr><td><td></table>") == [["a": "1", "b": "2"]])
        let spans = """
            <table><tr><th colspan=99>Title<tr><th rowspan=2>Day<th colspan=2>Tide<tr><th>low<th>high
            <tr><th rowspan=2>Mon<td>1<td><table><tr><td>2</table><tr><td colspan=2>none<tr hidden><td>x</table>
            """
        #expect(
            try table(spans) == [
                ["Day": "Mon", "Tide low": "1", "Tide high": "2"],
                ["Day": "Mon", "Tide low": "none", "Tide high": "none"],
            ])
        #expect(
            try table("<table><tr><th>Price<td>3<tr><th>Stock<td>5</table>") == [
                ["column_1": "Price", "column_2": "3"], ["column_1": "Stock", "column_2": "5"],
            ])
        #expect(try table("<table><thead><tr><th>a<th>b</thead></table>") == [])
    }

    @Test func limits() {
        let attributes = (0..<30_000).map { " a\($0)=1" }.joined()
        for html in ["<p\(attributes)>", String(repeating: "<div>", count: 600)] {
            #expect(#expect(throws: DocumentError.self) { try page(html) }?.kind == .limit)
        }
    }

    @Test func aLongChainDoesNotTryEveryCombination() throws {
        let css = "p " + String(repeating: "div ", count: 40) + "b"
        #expect(try texts(css, in: String(repeating: "<div>", count: 400) + "<b>x") == [])
    }
}
