import Documents
import Testing
import Timekeeping

@testable import Store

/// A long list is stored in layers, so that a write follows what changed and not what has piled up.
@Suite struct BaseTests {
    private var random = SeededGenerator(state: 7)

    private mutating func item() -> JSON { ["id": JSON(Int(random.next() >> 1)), "v": JSON(Int(random.next() >> 1))] }

    /// Versions of a list of 500 items, each with a few others inserted, replaced or removed.
    private mutating func history(count: Int) -> [JSON] {
        var items = (0..<500).map { _ in item() }
        return (0..<count).map { _ in
            for _ in 0..<[1, 1, 1, 5, 30][Int.random(in: 0..<5, using: &random)] {
                let index = Int.random(in: items.indices, using: &random)
                if Bool.random(using: &random) { items.remove(at: index) }
                if Bool.random(using: &random) { items.insert(item(), at: index) }
            }
            return JSON(array: items)
        }
    }

    @Test mutating func whatIsKeptReadsBackWhileThePastIsDropped() throws {
        let scratch = try ScratchStore(retentionDays: 20)
        let documents = history(count: 150)
        var mostLayers = 0
        for (number, document) in documents.enumerated() {
            try scratch.put(document, in: "a", at: day(number))
            scratch.prune(at: day(number))
            let oldest = max(number - 20, 0)
            #expect(try scratch.data(of: "a", at: day(oldest))?.data == documents[oldest])
            mostLayers = max(mostLayers, try scratch.data(of: "a", at: day(number))?.base.layers.count ?? 0)
        }
        #expect((3...6).contains(mostLayers))

        // History passes each version on to the next read, which then shares its layers.
        let kept = try scratch.store.read { reader throws(StoreError) in
            var versions: [Version] = []
            for number in 130..<150 {
                let version = try reader.version(of: "a", from: day(number), earlier: versions.last)
                if let version { versions.append(version) }
            }
            return versions.map(\.data)
        }
        #expect(kept == Array(documents[130...]))

        _ = try scratch.writer.write([Commit([.dropPastVersions(feed: "a")])])
        let latest = try #require(try scratch.data(of: "a", at: day(150)))
        #expect(try scratch.count("SELECT count(*) FROM bases") == latest.base.layers.count)
    }

    @Test mutating func aLargeChangeIsNotWrittenAgainWithTheSmallOnesAfterIt() throws {
        var items = (0..<2000).map { _ in item() }
        var version = Version.make(JSON(array: items), at: day(0), after: nil).version
        for index in stride(from: 0, to: 2000, by: 10) { items[index] = item() }
        version = Version.make(JSON(array: items), at: day(1), after: version).version

        var written = 0
        for number in 2..<102 {
            items.insert(item(), at: number * 13)
            let next = Version.make(JSON(array: items), at: day(number), after: version)
            written += next.row.delta.count + (next.row.newLayer?.stored.count ?? 0)
            version = next.version
        }
        #expect(written / 100 < 1000, "the list has 100 KB")
    }

    @Test mutating func layersSurviveACorrectionOfTheClock() throws {
        let scratch = try ScratchStore()
        let documents = history(count: 30)
        for (number, document) in documents.enumerated() {
            try scratch.put(document, in: "a", at: day(number < 10 ? number : number + 365))
        }
        let correction = Write.redateVersions(feed: "a", from: day(375), back: .seconds(365 * 86400), newest: day(29))
        _ = try scratch.writer.write([Commit([correction])])
        #expect(try (0..<30).map { try scratch.data(of: "a", at: day($0))?.data } == documents)
    }

    @Test func aLayerThatLeadsToItselfIsDamage() throws {
        let scratch = try ScratchStore()
        try scratch.put(["v": 1], in: "a", at: day(0))
        try Database(path: scratch.store.path, readOnly: false).execute("UPDATE bases SET parent = time")
        #expect(throws: StoreError.self) { try scratch.data(of: "a", at: day(0)) }
    }
}
