import Documents
import Testing

@testable import Feeds

/// XML elements that are a list in one poll and alone or absent in another.
@Suite struct ElementTests {
    private func port(_ ships: String...) -> String {
        let elements = ships.map { ship in
            let cells = ship.split(separator: " ")
            return "<ship id='\(cells[0])' speed='\(cells.count > 1 ? cells[1] : "0")'/>"
        }
        return "<port>\(elements.joined())</port>"
    }

    private func watch(_ first: String, _ configure: (inout FeedOptions) throws -> Void = { _ in }) throws -> Watcher {
        try Watcher(recipe("xml", configure), first: first)
    }

    @Test func noneOneAndManyCompareAsLists() throws {
        let feed = try watch(port())
        #expect(try feed.poll(port("a", "b")) == ["added /port/ship/0", "added /port/ship/1"])
        #expect(try feed.poll(port("b 3")) == [#"changed /port/ship/0/@speed "0" "3""#, "removed /port/ship/0"])
        #expect(try feed.poll(port("b 4")) == [#"changed /port/ship/@speed "3" "4""#])
        #expect(try feed.poll(port("c 4")) == ["added /port/ship/0", "removed /port/ship/0"])
        #expect(try feed.poll(port("d", "c 4")) == ["added /port/ship/0"])
        #expect(try feed.poll(port()) == ["removed /port/ship/0", "removed /port/ship/1"])
        #expect(try feed.poll(port("e")) == ["added /port/ship"])
        #expect(try feed.poll(port()) == ["removed /port/ship"])
        #expect(feed.verdict.memory == nil)
    }

    @Test func soDoElementsOfText() throws {
        let feed = try watch("<r><tag>a</tag></r>")
        #expect(try feed.poll("<r><tag>b</tag><tag>a</tag></r>") == ["added /r/tag/0"])
    }

    @Test func jsonStillTellsAListFromWhatIsNone() throws {
        #expect(try Watcher(#"{"a":1}"#).poll(#"{"a":[1,2],"b":[1]}"#) == ["changed /a 1 [1,2]", "added /b"])
    }

    @Test func theRootIsNeverAnotherElement() throws {
        #expect(try watch("<r id='a'><v>1</v></r>").poll("<r id='b'><v>1</v></r>") == [#"changed /r/@id "a" "b""#])
    }

    @Test func aLoneReadingWithALevelStillCrossesIt() throws {
        let feed = try watch(port("a 1")) { $0.rules = [Rule(path: try path("port.ship.@speed"), levels: [5])] }
        #expect(try feed.poll(port("b 6")).last == #"crossed /port/ship/@speed up 5 "1" "6""#)
    }

    @Test func aLoneReadingKeepsItsThreshold() throws {
        let feed = try watch(port("a 1")) {
            $0.rules = [Rule(path: try path("port.ship.@speed"), minChange: .absolute(5))]
        }
        #expect(try feed.poll(port("b 2")) == [#"changed /port/ship/@id "a" "b""#])
    }

    @Test(arguments: [
        "<sky number='N' look='kindN'/>", "<queue><num>N</num></queue>",
        "<quote><transactionId>tN</transactionId><price>N</price></quote>",
        "<fleet id='N'><ship id='a' speed='1'/><ship id='b' speed='N'/></fleet>",
        "<pump id='N' make='Ajax' power='40'/>",
    ])
    func anElementThatIsNoRecordIsEdited(element: String) throws {
        func body(_ digit: String) -> String { "<r>" + element.split(separator: "N").joined(separator: digit) + "</r>" }
        let feed = try watch(body("3"))
        try feed.poll(body("4"))
        #expect(Set(feed.verdict.changes.map(\.op)) == [.changed])
    }

    @Test func theOnlyElementComesAndGoesByItsName() throws {
        let feed = try watch(port())
        #expect(try feed.summary(after: port("71")) == #"it: new "71""#)
        #expect(try feed.summary(after: port()) == #"it: "71" is gone"#)
    }

    @Test func aLoneElementThatAReadersPathLeadsIntoIsEdited() throws {
        let recipe = try recipe("xml")
        var comparison = recipe.comparison
        comparison.watchedPaths = [try #require(Pointer("/port/ship/@speed"))]
        let old = try recipe.data(port("a 1"))
        let verdict = try comparison.compare(previous: old, memory: nil, new: recipe.data(port("b 2")), at: noon)
        #expect(verdict.changes.map(\.path) == ["/port/ship/@id", "/port/ship/@speed"])
    }

    @Test(arguments: ["port.ship[*].@speed", "port.ship.@speed"]) func aRuleHoldsInEitherForm(text: String) throws {
        let feed = try watch(port("a 10")) { $0.rules = [Rule(path: try path(text), minChange: .absolute(5))] }
        #expect(try feed.poll(port("a 11")) == [])
        #expect(try feed.poll(port("b", "a 12")) == ["added /port/ship/0"])
        #expect(try feed.poll(port("a 14")) == ["removed /port/ship/0"])
        #expect(try feed.poll(port("a 15")) == [#"changed /port/ship/@speed "10" "15""#])
        #expect(feed.verdict.warnings == [])
    }

    @Test func confirmationLastsAcrossForms() throws {
        let feed = try watch(port("a")) { $0.confirm = 2 }
        let polls = [
            (port("a", "b"), []), (port("a", "b"), ["added /port/ship/1"]), (port("b"), []),
            (port(), ["removed /port/ship/0"]), (port(), ["removed /port/ship/0"]), (port("c", "d"), []),
            (port("d"), ["added /port/ship/0"]), (port("d"), []),
        ]
        for (body, changes) in polls { #expect(try feed.poll(body) == changes) }
        #expect(feed.verdict.memory == nil)
    }

    @Test func aWindowOutlastsAnEmptyParent() throws {
        let feed = try watch(port("a")) { $0.lists = [ListRule(path: try path("port.ship"), key: "@id", window: true)] }
        #expect(try feed.poll(port()) == [])
        #expect(try feed.poll(port()) == [])
        #expect(try feed.poll(port("b", "a")) == ["added /port/ship/@id=b"])
    }
}
