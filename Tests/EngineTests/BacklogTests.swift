import Documents
import HTTP
import Testing

/// Costly replies beside cheap ones.
@Suite struct BacklogTests {
    private static func text(_ bytes: Int, version: Int) -> JSON {
        ["version": JSON(version), "text": JSON(String(repeating: "x", count: bytes))]
    }

    private static func longNumbers(version: Int) -> JSON {
        JSON(trusted: Array("[\(version)\(String(repeating: ",1e9999", count: 200))]".utf8))
    }

    /// Twelve feeds of `costly` replies, and one of `cheap` ones, which polls each second. All have their first data.
    private func rig(costly: @escaping (Int) -> JSON, cheap: @escaping (Int) -> JSON) throws -> Rig {
        let others = (0..<12).map { feed(named: "big\($0)", #"every = "1d""#) }
        let rig = try Rig(feed(#"every = "1s""#) + others.joined())
        var version = 0
        rig.answer = { request in
            version += 1
            return .success(.json(request.url.path == "/it" ? cheap(version) : costly(version)))
        }
        rig.advance(by: .seconds(5))
        return rig
    }

    private func changes(of prefix: String, in rig: Rig) throws -> Int {
        try rig.events().count { $0.type == .changed && $0.feed.hasPrefix(prefix) }
    }

    @Test(arguments: [10, 300_000], [true, false])
    func costlyRepliesHoldUpOnlyEachOther(cheapBytes: Int, areLarge: Bool) throws {
        let rig = try rig(
            costly: { areLarge ? Self.text(3 << 20, version: $0) : Self.longNumbers(version: $0) },
            cheap: { Self.text(cheapBytes, version: $0) })
        rig.stallCostlyWork()
        let answers = (0..<12).map { rig.refresh("big\($0)") }
        let before = try changes(of: "it", in: rig)
        rig.advance(by: .seconds(10))
        #expect(try changes(of: "it", in: rig) == before + 10)
        #expect(try changes(of: "big", in: rig) == 0)

        rig.releaseCostlyWork()
        rig.advance(by: .seconds(1))
        #expect(answers.allSatisfy { $0.texts == ["done"] })
        #expect(try changes(of: "big", in: rig) == 12)
    }

    @Test func aSmallReplyWhoseChangesAreCostlyIsToldWholeAndOnce() throws {
        let name = String(repeating: "n", count: 20_000)
        let rig = try rig(costly: { [name: JSON(array: repeatElement(JSON($0), count: 50))] }, cheap: { JSON($0) })
        let answer = rig.refresh("big0")
        rig.advance(by: .seconds(1))
        #expect(answer.texts == ["done"])
        let events = try rig.events().filter { $0.type == .changed && $0.feed == "big0" }
        #expect(events.map { $0.json["changes"]?.items.count } == [50])
    }

    @Test func onlySoManyLargeBaselinesAreLoadedAtOnce() throws {
        var bytes = 7 << 20
        let rig = try rig(costly: { Self.text(bytes, version: $0) }, cheap: { _ in 1 })
        bytes = 1
        rig.stallCostlyWork()
        for number in 0..<12 { rig.refresh("big\(number)") }
        rig.advance(by: .seconds(1))
        #expect(rig.stalledCostlyWork?.count == 4)

        rig.releaseCostlyWork()
        rig.advance(by: .seconds(1))
        #expect(try changes(of: "big", in: rig) == 12)
    }
}
