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
