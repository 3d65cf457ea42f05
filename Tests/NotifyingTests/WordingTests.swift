import Documents
import HTTP
import Testing

@testable import Notifying

@Suite struct WordingTests {
    private let song: JSON = [
        "id": "7", "rank": 2, "name": "Tide", "artist": "Ana", "url": "https://music.test/7",
        "artwork": "https://music.test/7.jpg",
    ]

    @Test func aMoveHasTheLinkAndCoverOfTheSongThatTheSummaryLeadsWith() throws {
        let rig = try Rig("format = 'ntfy'", provider: "deezer")
        let changes: JSON = [
            ["op": "moved", "path": "/items/id=1", "label": "Other", "from": 2, "to": 3],
            ["op": "moved", "path": "/items/id=7", "label": "Tide", "from": 9, "to": 2],
        ]
        rig.change(
            "a", changes: changes, data: ["items": [song, ["id": "1", "name": "Other", "url": "https://x.test"]]])
        let headers = try #require(rig.calls.first).request.headers
        #expect(rig.texts.first?.hasPrefix("a: \"Tide\" by Ana up from #9 to #2") == true)
        #expect([headers["Title"], headers["Click"]] == ["a", "https://music.test/7"])
        #expect(headers["Attach"] == "https://music.test/7.jpg" && headers["Priority"] == nil)
    }

    @Test func severalNewItemsAreListedWithTheirLinks() throws {
        let rig = try Rig("format = 'ntfy'", provider: "rss")
        rig.change("a", changes: JSON(array: (1...25).map { added("\($0)") }))
        let lines = try #require(rig.calls.first).lines
        #expect(lines.prefix(4) == ["Story 1", "https://news.test/1", "Story 2", "https://news.test/2"])
        #expect(lines.count == 41 && lines.last == "and 5 more")
    }

    @Test func peopleGetNoInitialEventUnlessTheyAsk() throws {
        for (keys, count) in [("", 0), ("types = 'initial'", 1)] {
            let rig = try Rig("format = 'discord'\n" + keys)
            rig.emit([rig.event(.initial, "a", "hello")])
            #expect(rig.calls.count == count)
        }
    }

    @Test(arguments: [("", ["a: cold", "a: warm"]), ("types = ['alert', 'changed']", ["a: cold", "a: one"])])
    func alertsAreChosenByName(keys: String, told: [String]) throws {
        let rig = try Rig("format = 'ntfy'\nalerts = 'frost'\n" + keys)
        rig.emit([rig.event(.alert, "a", "cold", name: "frost"), rig.event(.alert, "a", "wet", name: "rain")])
        rig.change("a", "one")
        rig.emit([rig.event(.resolved, "a", "warm", name: "frost")])
        #expect(rig.texts == told)
    }

    @Test func dataIsAsOfTheEvent() throws {
        let rig = try Rig("format = 'text'\nmessage = '{feed} is at {data.v:.1}'\nbatch = '1m'")
        for value: JSON in [1, 2] {
            rig.change("a", changes: [["op": "changed", "path": "/v", "new": value]], data: ["v": value])
            rig.advance(by: .seconds(1))
        }
        rig.advance(by: .minutes(1))
        #expect(rig.texts == ["a: a is at 1.0\na: a is at 2.0"])
    }

    @Test func theItemIsTheWholeRecordThatAChangeIsIn() throws {
        let rig = try Rig("format = 'text'\neach = 'change'\nmessage = '{op} {item.name}'")
        let changes: JSON = [
            ["op": "changed", "path": "/items/id=7/tags/0", "new": "x"],
            ["op": "removed", "path": "/items/id=8", "old": ["name": "Gone"]],
            ["op": "removed", "path": "/items/id=7/size", "old": ["name": "Part"]],
            ["op": "changed", "path": "/shop/price", "new": 2],
        ]
        let data: JSON = ["items": [["id": 7, "name": "Seven", "tags": ["x"]]], "shop": ["name": "Shop", "price": 2]]
        rig.change("a", changes: changes, data: data)
        #expect(rig.texts == ["changed Seven", "removed Gone", "removed Seven", "changed Shop"])
    }

    @Test(arguments: ["each = 'change'\nmessage = 'New: {item.title}'", "message = 'It is {data.v}'"])
    func aTemplateForNewsDoesNotHideAFailure(keys: String) throws {
        let rig = try Rig("format = 'text'\n" + keys)
        rig.fail("a")
        #expect(rig.texts == ["a: failing: no route"])
    }

    @Test func aTitleOfEachItemStartsItsLineWhenTheyAreGathered() throws {
        let rig = try Rig("format = 'ntfy'\neach = 'change'\nbatch = 1\ntitle = '{item.title}'\nmessage = '{op}'")
        rig.change("a", changes: [added("1"), added("2")])
        rig.advance(by: .seconds(1))
        #expect(rig.texts == ["Story 1: added\nhttps://news.test/1\nStory 2: added\nhttps://news.test/2"])
        #expect(rig.calls.first?.request.headers["Title"] == "a: 2 updates")
    }

    @Test func veryManyChangesAreGatheredWithoutLookingUpEachOnesItem() throws {
        let rig = try Rig("format = 'text'\neach = 'change'\nbatch = 1\nmessage = '{item.name}'")
        let items = (1...20_000).map { JSON(object: ["id": JSON($0), "name": JSON("n\($0)")]) }
        let changes = (1...20_000).map { JSON(object: ["op": "changed", "path": JSON("/id=\($0)/v"), "new": 1]) }
        rig.change("a", changes: JSON(array: changes), data: JSON(array: items))
        rig.advance(by: .seconds(1))
        #expect(rig.calls.map(\.lines) == [(1...20).map { "a: n\($0)" } + ["and 19980 more"]])
    }

    @Test func aKillInTheMiddleOfAnEventRepeatsOneMessage() throws {
        let rig = try Rig("each = 'change'\nops = 'added'")
        let unwanted: JSON = ["op": "removed", "path": "/x", "old": 1]
        rig.answer = { [unowned rig] _ in rig.calls.count == 230 ? nil : HTTPResponse(status: 200) }
        rig.change("a", changes: JSON(array: [unwanted] + (1...450).map { added("\($0)") }))
        rig.change("b", changes: [added("451")])
        try rig.restart()
        let sent = rig.calls.compactMap { $0.json["changes"]?[0]?["new"]?["id"]?.string.flatMap { Int($0) } }
        #expect(sent == Array(1...230) + Array(230...451))
        #expect(rig.calls.suffix(2).map(\.id) == ["1.451", "2.1"])
    }

    @Test(
        arguments: [
            ("{item.url}", "javascript:alert(1)", nil),
            ("{item.url}", " https://a.test/x y\r\nB: 1", "https://a.test/x%20y%0D%0AB:%201"),
            ("{item.url}", "https://a.test/é#top", "https://a.test/%C3%A9#top"),
            ("{item.nothing}", "https://a.test", nil),
            ("https://s.test/?q={item.url}", "a&b=c/d", "https://s.test/?q=a%26b%3Dc/d"),
        ] as [(String, String, String?)])
    func aLinkIsAWebAddressOrNothing(template: String, url: String, link: String?) throws {
        let rig = try Rig("format = 'ntfy'\neach = 'change'\nlink = '\(template)'")
        rig.change("a", changes: [added("1", url: url)])
        #expect(rig.calls.map { $0.request.headers["Click"] } == [link])
    }

    @Test(arguments: [
        (
            #"body = '{{"t": "{label}\n", "raw": {label}, "id": {id}, "no": {old}}}'"#,
            #"{"t": "a\", \"x\": <1&\n", "raw": "a\", \"x\": <1&", "id": 1, "no": null}"#
        ),
        (
            "body = 't={label}'\nheaders.Content-Type = 'application/x-www-form-urlencoded'",
            "t=a%22,%20%22x%22%3A%20%3C1%26"
        ),
        ("body = '<t>{label}</t>'\nheaders.content-type = 'text/xml'", "<t>a&quot;, &quot;x&quot;: &lt;1&amp;</t>"),
        ("body = '{label} {link}'\nformat = 'text'", #"a", "x": <1& https://news.test/1"#),
    ])
    func aBodyEscapesValuesForItsType(keys: String, body: String) throws {
        let rig = try Rig("each = 'change'\n" + keys)
        rig.change("a", changes: [added("1", title: #"a", "x": <1&"#)])
        #expect(rig.texts == [body])
    }

    @Test func aBodyServesForGatheredMessagesToo() throws {
        let rig = try Rig(#"body = '{{"title": "{title}", "text": "{summary}", "n": {count}}}'"# + "\nbatch = 1")
        rig.change("a", "one")
        rig.change("a", "two")
        rig.advance(by: .seconds(1))
        #expect(rig.calls.map(\.json) == [["title": "a: 2 updates", "text": "a: one\na: two", "n": 2]])
    }
}
