import Documents
import HTTP
import Store
import Testing
import Timekeeping

@testable import Engine

@Suite struct ChartTests {
    private static func config(_ lines: String...) -> String {
        (["[feeds.it]", #"provider = "apple-music""#, #"url = "http://a.test/""#, #"every = "30d""#] + lines)
            .joined(separator: "\n")
    }

    /// Shows a chart for one poll, and lets a day go by. Capital letters are by Zoë.
    private func show(_ ids: some Sequence<some CustomStringConvertible>, on rig: Rig) {
        let songs = ids.map(\.description).map { id -> JSON in
            ["id": JSON(id), "name": JSON(id), "artistName": id == id.lowercased() ? "Al" : "Zoë"]
        }
        rig.answer = { _ in .success(.json(["feed": ["results": JSON(array: songs)]])) }
        rig.refresh()
        rig.advance(by: .days(1))
    }

    /// Each item as `id peak day`, the day being that of January on which it entered.
    private func runs(_ rig: Rig) throws -> [String] {
        (try rig.versions().last?.data["items"]?.elements ?? []).map { item in
            "\(item["id"]?.string ?? "") \(item["peak"] ?? .null) \(item["entered"]?.string?.suffix(2) ?? "")"
        }
    }

    @Test func aSongKeepsItsPeakAndItsFirstDateThroughKillsAndAnAbsence() throws {
        let rig = try Rig(Self.config())
        show("abc", on: rig)
        show("cad", on: rig)
        #expect(try runs(rig) == ["c 1 01", "a 1 01", "d 3 02"])
        try rig.restart()
        show("dab", on: rig)
        #expect(try runs(rig) == ["d 1 02", "a 1 01", "b 2 01"])
        let changes = try rig.events().flatMap { try JSON(parsing: $0.bytes)["changes"]?.elements ?? [] }
        #expect(Set(changes.compactMap { $0["op"]?.string }) == ["added", "moved", "removed"])
    }

    @Test func anArtistWhoIsAddedLaterHasThePeakOfTheWholeChart() throws {
        let rig = try Rig(Self.config(#"artists = ["Al"]"#))
        show("aXb", on: rig)
        show("baX", on: rig)
        try rig.reload(Self.config(#"artists = ["Al", "Zoe"]"#))
        show("baX", on: rig)
        #expect(try runs(rig) == ["b 1 01", "a 1 01", "X 2 01"])
    }

    @Test func anotherChartOrAResetForgetsTheRuns() throws {
        let rig = try Rig(Self.config())
        show("ab", on: rig)
        try rig.restart(config: Self.config(#"country = "se""#))
        show("ba", on: rig)
        #expect(try runs(rig) == ["b 1 02", "a 2 02"])
        rig.reset()
        show("ab", on: rig)
        #expect(try runs(rig) == ["a 1 03", "b 2 03"])
    }

    @Test func theSameChartMakesNoVersionAndIgnoreDropsThePeak() throws {
        let rig = try Rig(Self.config(#"ignore = ["items[*].peak"]"#))
        for _ in 1...3 { show("ab", on: rig) }
        #expect(try rig.versions().count == 1)
        #expect(try runs(rig) == ["a null 01", "b null 01"])
    }

    @Test func theSongsThatLeftLongestAgoAreForgotten() throws {
        let rig = try Rig(Self.config())
        for day in 0..<4 { show(day * 1000..<(day + 1) * 1000, on: rig) }
        show([7, 1007], on: rig)
        #expect(try runs(rig) == ["7 1 05", "1007 2 02"])
    }
}
