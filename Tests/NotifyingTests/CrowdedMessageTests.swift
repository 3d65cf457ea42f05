import Documents
import HTTP
import Testing

@testable import Notifying

@Suite struct CrowdedMessageTests {
    @Test func aFullMessageKeepsTheAlertsAndTheLatestOfEachFeed() throws {
        let rig = try Rig("format = 'ntfy'\nbatch = '2m'")
        for number in 1...18 { rig.change("a", "\(number) " + String(repeating: "語", count: 150)) }
        rig.change("b", "last")
        rig.emit([rig.event(.alert, "c", "too high", name: "high")])
        rig.advance(by: .minutes(3))
        let lines = try #require(rig.calls.first).lines
        #expect(lines.first == "c: too high" && lines.dropLast().last == "b: last")
        #expect(lines.dropLast(2).last?.hasPrefix("a: 18 ") == true && lines.last == "and \(21 - lines.count) more")
    }

    @Test func aSinkThatHearsOfNoRecoveryDoesNotSayThatAFeedIsStillFailing() throws {
        let rig = try Rig("format = 'ntfy'\ntypes = ['changed', 'failed']\nquiet_hours = '11:00-13:00'")
        rig.fail("a")
        rig.recover("a")
        rig.change("b", "news")
        rig.advance(by: .hours(2))
        #expect(rig.calls.first?.lines.first == "1 feed failed: a")
    }

    @Test func whatWaitedForADigestThatIsRemovedGoesAsOne() throws {
        let rig = try Rig("format = 'text'\ndigest = '0 7 * * *'")
        for words in ["one", "two"] { rig.change("a", words) }
        try rig.restart(keys: "format = 'text'\nmessage = '{summary}'")
        rig.change("a", "three")
        #expect(rig.texts == ["a: one\na: two", "a: three"])
    }

    @Test func aGlobTakesEachChangeOfAFeedThatHasLeftTheConfig() throws {
        let rig = try Rig("format = 'text'\nfeeds = ['a*']\neach = 'change'")
        let changes = ["x", "y"].map { name -> JSON in ["op": "changed", "path": JSON("/\(name)"), "old": 1, "new": 2] }
        rig.change("b", "unwanted")
        rig.emit([rig.event(.changed, "a-gone", "both", changes: JSON(array: changes))])
        #expect(rig.texts == ["a-gone: x 1 → 2", "a-gone: y 1 → 2"])
    }

    @Test func anIndexIsNotLookedUpInLaterData() throws {
        let rig = try Rig("format = 'ntfy'\nbatch = '2m'\neach = 'change'\nmessage = '{item.name} costs {new}'")
        rig.change("a", changes: [["op": "changed", "path": "/0/price", "label": "tea", "old": 1, "new": 9]])
        rig.advance(by: .seconds(1))
        rig.change("a", changes: [], data: [["name": "other", "url": "https://shop.test/other"]])
        rig.advance(by: .minutes(3))
        #expect(rig.texts == ["a: tea: price 1 → 9"] && rig.calls.first?.request.headers["Click"] == nil)
    }

    @Test func aNewsItemsSummaryIsPlainTextAndItsTitleWhole() throws {
        let title = String(repeating: "word ", count: 25) + "end"
        let item: JSON = [
            "id": "1", "title": JSON(title), "url": "https://n.test/1", "summary": "<p>Tea &amp; <b>cake</b></p>",
        ]
        for (keys, expected) in [("each = 'change'\nmessage = '{item.summary}'", "Tea & cake"), ("", title)] {
            let rig = try Rig("format = 'ntfy'\n" + keys, provider: "rss")
            rig.change("a", changes: [["op": "added", "path": "/items/id=1", "label": JSON(title), "new": item]])
            #expect(rig.calls.first?.lines.first == expected)
        }
    }
}
