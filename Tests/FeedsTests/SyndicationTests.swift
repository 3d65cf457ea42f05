import Documents
import Testing

@testable import Feeds

func rss(_ items: String...) -> String {
    "<rss xmlns:m='urn:m'><channel><title>News</title>\(items.map { "<item>\($0)</item>" }.joined())</channel></rss>"
}

@Suite struct SyndicationTests {
    @Test(arguments: [
        rss(
            """
            <m:title>No</m:title><title> A & B&hellip; </title><guid>1</guid><link>http://h/1</link>
            <pubDate>Tue, 05 Jan 2027 10:00:00 +0100</pubDate><description>S</description><enclosure url="http://h/e"/>
            """),
        """
        <r:RDF xmlns:r="urn:r" xmlns:dc="urn:dc"><channel><title>News</title></channel>
        <item r:about="1"><title>A &amp; B…</title><link>http://h/1</link><dc:date>2027-01-05T09:00:00Z</dc:date>
        <description>S</description><enclosure url="http://h/e"/></item></r:RDF>
        """,
        """
        <feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><id>1</id>
        <title type="html">&lt;b>A&lt;/b> &amp;amp; B…</title><link rel="enclosure" href="http://h/e"/>
        <link href="http://h/1"/><updated>2027-01-05T09:00:00.75Z</updated><content>S</content></entry></feed>
        """,
        """
        \u{FEFF} {"version":"1.1","title":"News","items":[{"id":1,"title":"A & B…\\u0007","url":"http://h/1",
        "date_published":"soon","date_modified":"2027-01-05T04:00:00-05:00","content_text":"S",
        "attachments":[{"url":"http://h/e"}]}]}
        """,
    ])
    func everyFormatGivesOneShape(body: String) throws {
        let item: JSON = [
            "id": "1", "title": "A & B…", "url": "http://h/1", "published": "2027-01-05T09:00:00Z", "summary": "S",
            "enclosure": "http://h/e",
        ]
        #expect(try recipe("rss").data(body) == ["title": "News", "items": [item]])
    }

    @Test(arguments: [
        ("g", "http://a/b/c/g"), ("/g", "http://a/g"), ("//g", "http://g"), ("?y", "http://a/b/c/d?y"),
        ("#s", "http://a/b/c/d?q#s"), ("..", "http://a/b/"), ("../../../g", "http://a/g"), ("./é/.", "http://a/b/c/é/"),
        ("g?y/../x:1", "http://a/b/c/g?y/../x:1"), ("mailto:x", "mailto:x"), ("HTTP://h/../x", "HTTP://h/../x"),
        ("/g?y#s", "http://a/g?y#s"), ("/x/../g", "http://a/g"), ("/.", "http://a/"), ("/g.x:1", "http://a/g.x:1"),
    ])
    func linksResolveByTheStandard(link: String, resolved: String) {
        #expect(LinkBase(firstOf: [nil, "/relative", "http://a/b/c/d?q#f"]).resolve(link) == resolved)
    }

    @Test(arguments: [
        "<rss><channel><link>http://h/a/</link><item><link>1</link><enclosure url='/e'/></item></channel></rss>",
        """
        <rss xmlns:a="urn:a"><channel><link>/</link><a:link rel="self" href="http://h/a/rss"/>
        <item><link>1</link><enclosure url="../e"/></item></channel></rss>
        """,
        """
        <feed xml:base="http://h"><link href="http://other/"/><entry xml:base="a/"><link href="1"/>
        <link rel="enclosure" xml:base="/" href="e"/></entry></feed>
        """,
        "<feed><link href='http://h/a/'/><entry><link href='1'/><link rel='enclosure' href='//h/e'/></entry></feed>",
        #"{"version":"1","feed_url":"http://h/a/f","items":[{"url":"1","attachments":[{"url":"/e"}]}]}"#,
    ])
    func relativeLinksAreResolvedButIDsAreNot(body: String) throws {
        let item: JSON = ["id": "1", "url": "http://h/a/1", "enclosure": "http://h/e"]
        #expect(try recipe("rss").data(body)["items"] == [item])
    }

    @Test(arguments: [
        "<media:title>T</media:title><media:description>S</media:description>",
        "<media:group><media:content><media:title>T</media:title></media:content><media:description>S</media:description></media:group>",
        "<itunes:title>T</itunes:title><itunes:subtitle>no</itunes:subtitle><itunes:summary>S</itunes:summary>",
        #"<d:title xmlns:d="http://purl.org/dc/elements/1.1/">T</d:title><dc:description>S</dc:description>"#,
        "<media:title>no</media:title><title>T</title><itunes:summary>no</itunes:summary><description>S</description>",
    ])
    func otherVocabulariesStandInForMissingText(elements: String) throws {
        let item = try recipe("rss").data(#"<rss><channel><item>\#(elements)</item></channel></rss>"#)["items"]?[0]
        #expect([item?["title"], item?["summary"]] == ["T", "S"])
    }

    @Test func anUpgradeKeepsAChangeThatAwaitsConfirmation() throws {
        let news = try recipe("rss") { $0.confirm = 2 }
        func reading(_ title: String, as edition: Edition) throws -> JSON {
            let item = "<guid>a</guid><title>\(title)</title><media:description>S</media:description>"
            return try news.reread(news.read(reply("<rss><channel><item>\(item)</item></channel></rss>")), as: edition)
        }
        let edited = try reading("new", as: .first)
        let waiting = try news.compare(previous: reading("old", as: .first), memory: nil, new: edited, at: noon)
        let verdict = try news.compare(
            previous: edited, memory: waiting.memory, new: reading("new", as: .second), asReadBefore: edited, at: noon)
        #expect(verdict.changes.map(\.path) == ["/items/id=a/title"])
        #expect(!verdict.isConfirming)
    }

    @Test func aLinkWithoutABaseStaysAsWritten() throws {
        #expect(try recipe("rss").data(rss("<link>../1</link>"))["items"] == [["id": "../1", "url": "../1"]])
    }

    @Test func anItemWithoutAnIDGetsItsLinkElseAHash() throws {
        let feed = try Watcher(recipe("rss"), first: rss("<title>a</title>"))
        #expect(try feed.poll(rss("<link>http://h/</link>", "<title>a</title>")) == ["added /items/id=http:~1~1h~1"])
        #expect(try feed.poll(rss("<title>b</title>")).count == 1)
        #expect(try feed.poll(rss("<title>a</title>")) == [])
    }

    @Test(arguments: [
        ("<rss><channel><item><title>cut", PollError.Kind.parse), (" ", .parse), ("<html/>", .shape),
        (#"{"items":[]}"#, .shape),
    ])
    func failures(body: String, kind: PollError.Kind) throws {
        #expect(try recipe("rss").failure(body)?.kind == kind)
    }
}
