import Documents
import Testing

private func rss(_ descriptions: String...) -> String {
    let items = descriptions.map { "<item><description>\($0)</description></item>" }
    return "<rss version='2.0'><channel>\(items.joined())</channel></rss>"
}

/// The text of each item, and the warnings.
private func items(in bytes: some Sequence<UInt8>) throws -> (texts: [String], warnings: [String]) {
    let read = try NewsDocument.read(Array(bytes), charset: nil)
    switch read.document {
    case .xml(let root) where root.name != "rss": return ([], read.warnings)
    case .xml(let root): return (root.children.first?.children.map(\.text) ?? [], read.warnings)
    case .json(let feed): return (feed["items"]?.elements?.compactMap(\.string) ?? [], read.warnings)
    }
}

private let notices = [
    "Warning: Undefined array key \"a\" in /srv/feed.php on line 3\n", "\u{FEFF}\u{FEFF}x",
    "<br />\n<b>Deprecated</b>: a < b & c in <b>/srv/feed.php</b> on line <b>3</b><br />\n",
    "[25-Dec-2026 10:00:00] PHP Notice: expected <feed>\n#0 {main}\n", "<p>Notice<br>",
    "<!DOCTYPE html><html><body>It's slow</body></html>",
]

struct BadByteTests {
    @Test(
        arguments: [
            (nil, [0xE9]), ("utf-8", [0xE2, 0x82]), ("Shift_JIS", [0x81]), ("windows-1253", [0xFF]), ("EUC-KR", [0xFF]),
            ("no-such", [0xE9]),
        ] as [(String?, [UInt8])])
    func becomesTheReplacementCharacter(charset: String?, bad: [UInt8]) throws {
        let json = try JSON.read(Array("[\"a".utf8) + bad + Array("\"]".utf8), charset: charset)
        let xml = try XMLElement.read(Array("<a>a".utf8) + bad + Array("</a>".utf8), charset: charset)
        #expect(json.document == ["a\u{FFFD}"])
        #expect(xml.document.text == "a\u{FFFD}")
        #expect(json.warnings.count == 1 && xml.warnings == json.warnings)
    }

    @Test func utf16StaysInStepAfterHalfAPair() throws {
        let units = Array("\u{FEFF}[\"a".utf16) + [0xD800] + Array("b\"]".utf16)
        #expect(try JSON.read(units.withUnsafeBytes { Array($0) }, charset: nil).document == ["a\u{FFFD}b"])
    }

    @Test func theFirstKnownLabelDecides() throws {
        let bytes = Array("<?xml version='1.0' encoding='latin1'?><a>é</a>".utf8)
        #expect(try XMLElement.read(bytes, charset: "koi8-r", override: "utf-8").document.text == "é")
        #expect(try XMLElement.read(bytes, charset: "no-such").document.text == "Ã©")
        #expect(try JSON.read(Array("\"é\"".utf8), charset: "latin1", override: "utf-8").document == "é")
        #expect(
            ["UTF8", "ascii", "sjis", "", "no-such"].map(TextEncoding.isKnown) == [true, true, true, false, false])
    }
}

struct NonFiniteNumberTests {
    @Test func readAsNullOutsideStrings() throws {
        let text = #"{"NaN":[NaN,Infinity,-Infinity,-1],"a\"NaN":"Infinity\\","b":NaN}"#
        let expected = #"{"NaN":[null,null,null,-1],"a\"NaN":"Infinity\\","b":null}"#
        #expect(try JSON.read(Array(text.utf8), charset: nil).document.description == expected)
        #expect(failure { try json(text) }?.kind == .malformed)
    }

    @Test(arguments: ["[NaN", "[NaNa]", "[1NaN]", "[Infinit]", "{NaN:1}", "Warning: [1]", "[1] Warning"])
    func otherFaultsRemain(text: String) {
        #expect(failure { try JSON.read(Array(text.utf8), charset: nil) }?.kind == .malformed)
    }
}

struct RawHTMLTests {
    @Test(arguments: [
        "<p>one<br>two</p>", "<b><i>x</b></i>", "<a href=x?a=1&b=2>y</a>", "1 < 2 & I <3 it", "x</p>", "a <!-- b",
        "<img src=\"cut", "a]]>b", "<?php x", "the <item> tag", "<!DOCTYPE html><html><title>x</title>",
        repeated("<br>", 300),
    ])
    func isKeptAsWrittenAndLeavesOtherItemsAlone(html: String) throws {
        let read = try items(in: rss("<b>sound</b>", html, "<![CDATA[</item>]]> &eacute;").utf8)
        #expect(read.texts == ["sound", html, "</item> é"])
        #expect(read.warnings.count == 1)
    }

    @Test func anElementMayHoldOneOfItsOwnName() throws {
        let html = "<details><summary>a</summary><br></details>"
        #expect(try xml("<feed><entry><summary>\(html)</summary></entry></feed>", tolerant: true).text == html)
    }

    @Test(arguments: [
        "<rss><channel><item><description><br></item><item><description>b</description></item></channel></rss>",
        "<rss><channel><item><description><br></item><item>b</description></item></channel></rss>",
        rss("<br><![CDATA[a", "<![CDATA[b]]>"),
    ])
    func neverSwallowsAnItem(text: String) {
        #expect(failure { try items(in: text.utf8) }?.kind == .malformed)
    }

    @Test func isNotMendedInOtherXML() {
        #expect(failure { try xml(rss("<br>")) }?.kind == .malformed)
    }
}

struct NoticeTests {
    private static let feeds = [
        rss("a", "b"), "<?xml version='1.0'?><!DOCTYPE rss [<!ENTITY e 'b'>]>" + rss("a", "&e;"),
        #"{"version":"https://jsonfeed.org/version/1","items":["a","b"]}"#,
    ]

    @Test(arguments: notices, feeds)
    func isPassedOver(notice: String, feed: String) throws {
        let read = try items(in: (notice + feed + "\n<!-- cached <b>Notice</b> {main}").utf8)
        #expect(read.texts == ["a", "b"])
        #expect(read.warnings.count == 1)
    }

    @Test func doesNotHideTheDeclaration() throws {
        let declaration = "<?xml version='1.0' encoding='latin1'?>"
        for start in ["Notice\n" + declaration, declaration + "<br />Notice", "<!-- c -->" + declaration] {
            #expect(try items(in: (start + rss("é")).utf8).texts == ["Ã©"])
        }
    }

    @Test(arguments: [
        "<html><body><pre>\(rss("a"))</pre></body></html>", "<error>\(rss("a"))</error>", "<error>\(rss("a"))",
        "Error: <pre>\(rss("a"))</pre>", "{\"error\":\"\(rss("a"))\"}", "Error: {\"title\":\"x\",\"items\":[\"a\"]}",
        "<!-- \(rss("a")) -->",
    ])
    func aQuotedFeedIsNoFeed(page: String) {
        #expect((try? items(in: page.utf8))?.texts != ["a"])
    }

    @Test func isNotPassedOverInOtherXML() {
        #expect(failure { try xml("Warning\n<?xml version='1.0'?><a/>") }?.kind == .malformed)
    }

    @Test(arguments: [""] + notices, feeds + [rss("<p>a<br>", "b <", "<![CDATA[</rss>]]>")])
    func noTruncationGivesItems(notice: String, feed: String) {
        let whole = Array((notice + feed).utf8)
        for length in notice.utf8.count..<whole.count {
            for ending in ["", "<br /><b>Fatal error</b>"] {
                let texts = (try? items(in: whole.prefix(length) + ending.utf8))?.texts ?? []
                #expect(texts.isEmpty, "at \(length)")
            }
        }
    }
}

struct OutsideEntityTests {
    @Test(
        arguments: [
            "SYSTEM 'a.dtd'", "[<!ENTITY % set PUBLIC '-//A//EN' 'a.ent'> %set;]", "[<!ENTITY e SYSTEM 'e.txt'>]",
            "SYSTEM 'a.dtd' [%set;]",
        ], [false, true])
    func doesNotLoseTheDocument(doctype: String, tolerant: Bool) throws {
        let root = try xml("<!DOCTYPE a \(doctype)><a k='&eacute;&e;'>&eacute;&e;&e;&amp;</a>", tolerant: tolerant)
        #expect(root.text == "é&e;&e;&")
        #expect(root[attribute: "k"] == "é&e;")
    }

    @Test func warnsOnlyOfWhatIsLeftUnread() throws {
        let warnings = try ["&eacute;", "&e;"].map {
            try XMLElement.read(Array("<!DOCTYPE a SYSTEM 'a.dtd'><a>\($0)</a>".utf8), charset: nil).warnings.count
        }
        #expect(warnings == [0, 1])
    }
}
