import Documents
import Testing

@testable import Feeds

private func item(_ title: String, id: String? = nil, link: String? = nil, day: Int? = nil, text: String? = nil)
    -> String
{
    let elements = [
        "title": title, "guid": id, "link": link.map { "http://h/" + $0 }, "pubDate": day.map { "2027-01-0\($0)" },
        "description": text,
    ]
    return elements.sorted { $0.key < $1.key }.compactMap { name, value in value.map { "<\(name)>\($0)</\(name)>" } }
        .joined()
}

extension Watcher {
    /// The poll's changes as their ops with the title or the old value.
    fileprivate func news(_ body: String) throws -> [String] {
        try poll(body)
        return verdict.changes.map { "\($0.op.rawValue) \($0.old?.plainText ?? $0.label ?? "")" }
    }
}

@Suite struct NewsIdentityTests {
    private func watch(_ first: String, confirm: Int = 1) throws -> Watcher {
        try Watcher(recipe("rss") { $0.confirm = confirm }, first: first)
    }

    private func offer(_ day: Int) -> String { item("Offer \(day)", link: "", day: day) }

    @Test func itemsWithOneLinkAreToldApart() throws {
        let feed = try watch(rss(offer(2), offer(1)))
        #expect(try feed.news(rss(offer(3), offer(2))) == ["added Offer 3"])
        #expect(try feed.news(rss(offer(3))) == [])
        #expect(try feed.news(rss(offer(4), offer(1))) == ["added Offer 4"])
        #expect(try feed.news(rss(item("Offer 4", link: "", day: 5), offer(2), offer(3))) == ["added Offer 4"])
    }

    @Test func soAreThoseOfAFeedOfOne() throws {
        let feed = try watch(rss(item("A", link: "today", day: 1)))
        #expect(try feed.news(rss(item("B", link: "today", day: 2))) == ["added B"])
        #expect(try feed.news(rss(item("A", link: "today", day: 1))) == [])
    }

    @Test func underOneGUIDALinkOfItsOwnIdentifiesAnItem() throws {
        let feed = try watch(rss(item("B", id: "x", link: "2"), item("A", id: "x", link: "1")))
        let changes = try feed.news(rss(item("C", id: "x", link: "3"), item("B!", id: "x", link: "2")))
        #expect(changes == ["added C", "changed B"])
    }

    @Test func anArticleThatIsRewrittenKeepsItsLink() throws {
        let feed = try watch(rss(item("B", link: "2", day: 2), item("A", link: "1", day: 1)))
        let changes = try feed.news(rss(item("A!", link: "1", day: 3), item("B", link: "2", day: 2)))
        #expect(changes == ["changed A", "changed 2027-01-01T00:00:00Z"])
    }

    @Test func aNewIDForTheSameItemIsNoEvent() throws {
        let feed = try watch(
            rss(item("A", id: "1", link: "a"), item("B", id: "2", day: 2), item("C", link: "c", day: 3)))
        let renamed = [item("A", id: "7", link: "a"), item("B", id: "8", day: 2), item("C", link: "c?x", day: 3)]
        #expect(try feed.news(rss(renamed[0], renamed[1], renamed[2])) == [])
        #expect(feed.verdict.memory == nil)
    }

    @Test func aTitleAloneOrWithASharedLinkIsNotEnough() throws {
        let feed = try watch(rss(item("Done", id: "2", link: "log"), item("Begun", id: "1", link: "log")))
        let changes = try feed.news(rss(item("Done", id: "3", link: "log"), item("Begun", id: "1", link: "log")))
        #expect(changes == ["added Done"])
    }

    @Test func aNoticeGivenAgainWithANewDateIsNotLost() throws {
        let feed = try watch(rss(item("Done", id: "1", link: "log", day: 1)))
        #expect(try feed.news(rss(item("Done", id: "2", link: "log", day: 2))) == ["changed 2027-01-01T00:00:00Z"])
    }

    @Test func aHomePageIsNoLinkOfAnItemsOwn() throws {
        let feed = try watch(rss(item("Gale", id: "1", link: "", text: "Dover")))
        #expect(try feed.news(rss(item("Gale", id: "2", link: "", text: "Wight"))) == ["added Gale"])
    }

    @Test func aNewIDHidesNoNewText() throws {
        let feed = try watch(rss(item("Gale", id: "1", link: "sea", day: 1, text: "Dover")))
        #expect(try feed.news(rss(item("Gale", id: "2", link: "sea", day: 1, text: "Wight"))) == ["changed Dover"])
        #expect(try feed.news(rss(item("Gale", id: "3", link: "sea", day: 2, text: "Lundy"))) == ["added Gale"])
    }

    @Test(arguments: ["", "Lock shut"], ["", "locks"]) func textTellsApartWhatNothingElseDoes(
        title: String, link: String
    )
        throws
    {
        let locks = (0...4).map { item(title, link: link, text: "Lock \($0)") }
        let feed = try watch(rss(locks[2], locks[1]))
        #expect(try feed.poll(rss(locks[1])) == [])
        #expect(try feed.news(rss(locks[3], locks[1])) == ["added \(title.isEmpty ? "http://h/" + link : title)"])
        try feed.poll(rss(locks[4], locks[3], locks[2]))
        #expect(feed.verdict.changes.map { $0.new?["summary"] } == ["Lock 4"])
    }

    @Test(arguments: ["", nil]) func itemsDatedByTheRequestAreNotNew(link: String?) throws {
        func body(day: Int) -> String {
            rss(item("A", link: link, day: day, text: "one"), item("B", link: link, day: day, text: "two"))
        }
        let feed = try watch(body(day: 1))
        #expect(try feed.news(body(day: 2)) == Array(repeating: "changed 2027-01-01T00:00:00Z", count: 2))
        try feed.edit { $0.rules = [Rule(path: try path("items[*].published"), quiet: true)] }
        #expect(try feed.news(body(day: 3)) == [])
    }

    @Test func idsThatArePlacesInTheListHideNothing() throws {
        func body(newest: Int) -> String {
            let days = [newest, newest - 1, newest - 2]
            let items = days.enumerated().map { item("Day \($1)", id: "\($0)", link: "\($1)", day: $1) }
            return rss(items[0], items[1], items[2])
        }
        let feed = try watch(body(newest: 3))
        #expect(try feed.news(body(newest: 5)) == ["added Day 5", "added Day 4"])
        #expect(try feed.news(body(newest: 6)) == ["added Day 6"])
    }

    @Test func anEditToAnItemWithNeitherIDNorLinkIsAnEdit() throws {
        let feed = try watch(rss(item("A", day: 1, text: "one")))
        #expect(try feed.news(rss(item("A", day: 1, text: "two"))) == ["changed one"])
    }

    @Test func anItemThatReturnsEditedIsChanged() throws {
        let feed = try watch(rss(item("A", id: "1", day: 1, text: "one")))
        try feed.poll(rss())
        let changes = try feed.poll(rss(item("A!", id: "1", day: 2, text: "two")))
        #expect(
            changes == [
                #"changed /items/id=1/title "A" "A!""#,
                #"changed /items/id=1/published "2027-01-01T00:00:00Z" "2027-01-02T00:00:00Z""#,
            ])
        #expect(feed.verdict.memory == nil)
    }

    @Test func anItemIsConfirmedThoughItsIDKeepsChanging() throws {
        let feed = try watch(rss(), confirm: 2)
        #expect(try feed.news(rss(item("A", id: "1", link: "a"))) == [])
        #expect(try feed.news(rss(item("A", id: "2", link: "a"))) == ["added A"])
    }

    private func upgraded(gone: String, from old: String, to new: String) throws -> [String?] {
        let recipe = try recipe("rss")
        let memory = try json(#"{"notes":[{"at":["items"],"gone":{"\#(gone)":[1800014400000]}}]}"#)
        let verdict = try recipe.compare(previous: recipe.data(old), memory: memory, new: recipe.data(new), at: noon)
        return verdict.changes.map(\.label)
    }

    @Test func aKeyFromTheFirstFormatReturnsInSilence() throws {
        let new = rss(item("A!", id: "1", day: 5), item("C", id: "3"))
        #expect(try upgraded(gone: "id=1", from: rss(item("B", id: "2", day: 2)), to: new) == ["C"])
    }

    @Test func aSharedKeyFromTheFirstFormatHidesNoNewItem() throws {
        let key = "id=http:~1~1h~1"
        #expect(try upgraded(gone: key, from: rss(offer(2)), to: rss(offer(3), offer(2))) == ["Offer 3"])
        #expect(try upgraded(gone: key, from: rss(offer(2)), to: rss(offer(2), offer(1))) == [])
        #expect(try upgraded(gone: key, from: rss(offer(2)), to: rss(offer(3), offer(2), offer(1))) == ["Offer 3"])
        #expect(try upgraded(gone: key, from: rss(offer(2)), to: rss(offer(3))) == ["Offer 3"])
        let sameDay = item("Extra", link: "", day: 2)
        #expect(try upgraded(gone: key, from: rss(offer(2)), to: rss(sameDay, offer(2))) == ["Extra"])
        #expect(try upgraded(gone: key, from: rss(offer(9), offer(2)), to: rss(offer(3), offer(2))) == ["Offer 3"])
        let undated = ["C", "B", "A"].map { item($0, link: "") }
        let all = rss(undated[0], undated[1], undated[2])
        #expect(try upgraded(gone: key, from: rss(undated[1], undated[2]), to: all) == ["C"])
        #expect(try upgraded(gone: key, from: rss(undated[0], undated[1]), to: all) == ["A"])
        #expect(try upgraded(gone: key, from: rss(undated[0], undated[2]), to: all) == [])
    }
}
