import Documents
import Testing

@testable import Feeds

/// The first polls after an upgrade, in feeds whose ids do not tell their items apart.
@Suite struct UpgradeTests {
    private let link = "<link>http://h/</link>"
    /// The first edition reads this Tuesday as March.
    private let tuesday = "<pubDate>mar, 05 janv 2027 10:00:00 +0100</pubDate>"

    /// The changes of each poll, where the first edition stored `old`.
    private func changes(from old: [String], through polls: [String]...) throws -> [[String]] {
        let news = try recipe("rss")
        func read(_ items: [String]) throws -> Reading {
            try news.read(reply("<rss><channel>" + items.map { "<item>\($0)</item>" }.joined() + "</channel></rss>"))
        }
        var data = try news.reread(read(old), as: .first)
        var verdicts: [Verdict] = []
        for reading in try polls.map(read) {
            if let last = verdicts.last {
                verdicts.append(try news.compare(previous: data, memory: last.memory, new: reading.data, at: noon))
            } else {
                let before = try news.reread(reading, as: .first)
                verdicts.append(
                    try news.compare(previous: data, memory: nil, new: reading.data, asReadBefore: before, at: noon))
            }
            data = reading.data
        }
        return verdicts.map { $0.changes.map { "\($0.op.rawValue) \($0.label ?? "")" } }
    }

    @Test(arguments: [true, false]) func itemsThatOnceReadAlikeKeepTheirPlaces(hasLink: Bool) throws {
        let clips = ["New", "Mid", "Old"].map { (hasLink ? link : "") + "<media:title>\($0)</media:title>" }
        #expect(try changes(from: [clips[1], clips[2]], through: clips, clips) == [["added New"], []])
    }

    private func notice(_ title: String, _ text: String = "") -> String {
        "<title>\(title)</title>\(link)\(tuesday)<description>\(text)</description>"
    }

    @Test func anEditUnderASharedIDIsOnlyThat() throws {
        let told = try changes(from: [notice("A", "one"), notice("B")], through: [notice("A", "two"), notice("B")])
        #expect(told == [["changed A"]])
    }

    @Test func anItemThatLeavesAtTheUpgradeIsKnownByItsTitle() throws {
        let all = [notice("C"), notice("A"), notice("B")]
        #expect(try changes(from: [notice("A"), notice("B")], through: [notice("B")], all) == [[], ["added C"]])
    }
}
