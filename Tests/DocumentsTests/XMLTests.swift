import Documents
import Glibc
import Testing

struct XMLTests {
    @Test func readsNamesAttributesAndMixedContent() throws {
        let root = try xml(
            #"<f xmlns="urn:f" xmlns:d="urn:d"><d:t d:k="a&amp;b" k='2'> x<b>y</b><![CDATA[<z>]]> </d:t></f>"#)
        let child = try #require(root.children.first)
        #expect(root.namespace == "urn:f")
        #expect([child.name, child.prefix, child.namespace] == ["t", "d", "urn:d"])
        #expect([child[attribute: "d:k"], child[attribute: "k"], child[attribute: "z"]] == ["a&b", "2", nil])
        #expect(child.text == "xy<z>")
    }

    @Test(arguments: [
        ("<a/>", #"{"a":""}"#), ("<a>\n 1 <!-- c --></a>", #"{"a":"1"}"#),
        (
            "<a k='v'>\n <b>1</b>\n <c u='m'>2</c>\n <b/>\n</a>",
            ##"{"a":{"@k":"v","b":["1",""],"c":{"@u":"m","#text":"2"}}}"##
        ),
        ("<p:a xmlns:p='urn:p' xml:lang='fr'><p:b>\"</p:b></p:a>", #"{"p:a":{"@xml:lang":"fr","p:b":"\""}}"#),
        (
            "<!DOCTYPE a [<!ENTITY e 'x<b>y</b>'><!ENTITY t 'z'>]><a k='&t;'>&e;&e;</a>",
            ##"{"a":{"@k":"z","#text":"xx","b":["y","y"]}}"##
        ),
    ])
    func becomesJSON(text: String, expected: String) throws {
        #expect(try xml(text).json.description == expected)
    }

    @Test func theCharsetOutranksTheDeclaration() throws {
        let latin1 = Array("<?xml version='1.0' encoding='ISO-8859-1'?><a>".utf8) + [0xE4, 0x92] + Array("</a>".utf8)
        #expect(try XMLElement(parsing: latin1).text == "ä’")
        #expect(try XMLElement(parsing: latin1, charset: "windows-1251").text == "д’")
        #expect(try xml("<?xml version='1.0' encoding='utf-16'?><a>é</a>").text == "é")
        let unmarked = "<?xml version='1.0' encoding='utf-16'?><a>é</a>".utf16.flatMap {
            [UInt8($0 & 255), UInt8($0 >> 8)]
        }
        #expect(try XMLElement(parsing: unmarked).text == "é")
    }

    @Test(arguments: [
        ("\n <?xml version='1.0'?><a>x</a>", "x"), ("<a>R&B & x&y=1;&amp;&lt;</a>", "R&B & x&y=1;&<"),
        ("<a>&eacute;&nbsp;&bogus;</a>", "é\u{A0}&bogus;"), ("<a>x\u{8}\u{0}&#1;\u{FFFF}y</a>", "xy"),
        ("<a>&#55357;&#56832;&#xD800;&#146;</a>", "😀\u{FFFD}’"), ("<a><m:b>x</m:b></a>", "x"),
        ("<a>&<![CDATA[&nbsp;&]]><!-- <![CDATA[ -->&</a>", "&&nbsp;&&"), ("<a>x</a>\n<b>Notice</b>", "x"),
        ("<!DOCTYPE a [<!ENTITY copy 'mine'>]><a>&copy; &</a>", "mine &"),
    ])
    func onlyToleranceReadsASloppyFeed(text: String, expected: String) throws {
        #expect(try xml(text, tolerant: true).text == expected)
        #expect(failure { try xml(text) }?.kind == .malformed)
    }

    @Test(arguments: [false, true])
    func everyTruncationIsReportedAsCutOff(tolerant: Bool) {
        let whole = Array("<?xml version='1.0'?><rss v='2'><t>é &amp; b</t><![CDATA[x]]><!-- c --><e/></rss>".utf8)
        for length in 1..<whole.count {
            let message = failure { try XMLElement(parsing: Array(whole.prefix(length)), tolerant: tolerant) }?.message
            #expect(message?.includes("cut off") == true, "at \(length): \(message ?? "")")
        }
    }

    @Test(arguments: [
        ("", "empty"), ("<!DOCTYPE html><html><br></html>", "HTML"), ("{\"a\":1}", "JSON"),
        ("<a>\n<b></a>", "line 2"), ("<a>x & y</a>", "bare &"),
    ])
    func namesTheCause(text: String, cause: String) throws {
        let message = try #require(failure { try xml(text) }?.message)
        #expect(message.includes(cause), "\(message)")
    }

    @Test(arguments: [false, true])
    func loadsNothingFromOutside(tolerant: Bool) throws {
        var name = Array("/tmp/pollerd-entity-XXXXXX".utf8CString)
        let descriptor = mkstemp(&name)
        try #require(descriptor >= 0)
        defer { unlink(name) }
        let contents = "<!ENTITY e 'outside'>"
        try #require(write(descriptor, contents, contents.utf8.count) > 0)
        close(descriptor)
        // Opening the file, whatever came of it, would be seen here.
        let watcher = inotify_init1(Int32(IN_NONBLOCK))
        defer { close(watcher) }
        try #require(inotify_add_watch(watcher, name, UInt32(IN_OPEN)) >= 0)

        let path = String(decoding: name.dropLast().map { UInt8($0) }, as: UTF8.self)
        for doctype in ["SYSTEM '\(path)'", "[<!ENTITY e SYSTEM '\(path)'>]", "[<!ENTITY % p SYSTEM '\(path)'> %p;]"] {
            let root = try? xml("<!DOCTYPE a \(doctype)><a>&e;</a>", tolerant: tolerant)
            #expect(root == nil || root?.text == "&e;")
        }
        #expect(try xml("<!DOCTYPE a SYSTEM '\(path)'><a>x</a>", tolerant: tolerant).text == "x")
        var event = [UInt8](repeating: 0, count: 256)
        #expect(read(watcher, &event, 256) == -1)
    }

    @Test(arguments: [false, true])
    func refusesWhatIsPastALimit(tolerant: Bool) throws {
        let laughs = "<!ENTITY e0 'ha'>" + (1...9).map { "<!ENTITY e\($0) '\(repeated("&e\($0 - 1);", 10))'>" }.joined()
        let long = repeated("x", 50_000)
        let texts: [String] = [
            "<!DOCTYPE a [\(laughs)]><a>&e9;</a>", "<!DOCTYPE a [\(laughs)]><a k='&e9;'/>",
            "<!DOCTYPE a [<!ENTITY e '\(long)'>]><a>\(repeated("&e;", 10_000))</a>",
            "<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>",
            "<!DOCTYPE a [<!ATTLIST b k CDATA '\(long)'>]><a>\(repeated("<b/>", 10_000))</a>",
            "<!DOCTYPE a [\(repeated("<!ENTITY e 'x'>", 20_000))]><a/>",
            repeated("<a>", 257) + repeated("</a>", 257), repeated("<a>", 200_000),
            "<a " + (0..<20_000).map { "k\($0)='' " }.joined() + "/>",
            "<a " + (0..<20_000).map { "xmlns:k\($0)='urn:a' " }.joined() + "/>",
        ]
        for (position, text) in texts.enumerated() {
            let error = failure { try xml(text, tolerant: tolerant) }
            #expect(error?.kind == .limit, "\(position): \(error?.message ?? "")")
        }
    }

    @Test func acceptsWhatIsLargeButWithinTheLimits() throws {
        #expect(try xml(repeated("<a>", 256) + "x" + repeated("</a>", 256)).text == "x")
        #expect(try xml("<a>" + repeated("&amp;&#233;", 70_000) + "</a>").text.utf8.count == 210_000)
    }

    @Test(arguments: [
        ("<p>One</p><P>t<b>w</b>o<br/>three</p>", "One two three"),
        ("a &lt;b&gt;&nbsp;&amp;amp; &#x263A;", "a <b> &amp; ☺"),
        ("<style>p{}</style>x<SCRIPT>if(a<b){}</SCRIPT><!-- <p> -->y", "xy"),
        ("<a title='a>b' href=x>link</a>", "link"),
        ("1 < 2 & I <3 a<b", "1 < 2 & I <3 a<b"), ("cut <img src=\"http", "cut"), (" a\n\n b ", "a b"),
        ("<a x='<a ' <b>y", "y"),
    ])
    func turnsHTMLIntoText(html: String, expected: String) {
        #expect(plainText(fromHTML: html) == expected)
    }

    @Test func turnsXHTMLIntoText() throws {
        #expect(try xml("<div><p>a<b>b</b></p><p>&lt;c&gt;</p><style>x</style></div>").plainText == "ab <c>")
    }
}
