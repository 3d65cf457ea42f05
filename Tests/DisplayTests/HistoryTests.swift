import Display
import Documents
import Testing
import Timekeeping

@Suite struct HistoryTests {
    private func plot(_ values: [Int?], width: Int, height: Int, isRank: Bool = false) throws -> [String] {
        let points = values.enumerated().map { (Timestamp(milliseconds: Int64($0) * 1000), $1.map { Number($0) }) }
        let end = Timestamp(milliseconds: Int64(values.count) * 1000)
        let plot = try #require(Plot(points: points, end: end, isRank: isRank))
        return plot.lines(width: width, height: height, clock: LocalTime(zone: .utc)).map(\.text)
    }

    @Test func drawsStepsAndGaps() throws {
        let expected = [
            "3 ┤  ╭─╮",
            "  │  │ ╰── ──",
            "1 ┤──╯",
            "  └──────────",
            "   1970-01-01 00:00:00 1970-01-01 00:00:05",
        ]
        #expect(try plot([1, 3, 2, nil, 2], width: 13, height: 3) == expected)
    }

    @Test func aRankHasTheBestAtTheTop() throws {
        let expected = ["1 ┤  ╭─╮", "  │  │ ╰── ──", "3 ┤──╯"]
        #expect(try Array(plot([3, 1, 2, nil, 2], width: 13, height: 3, isRank: true).prefix(3)) == expected)
        let paths = ["/items/id=7/rank", "items[0].peak", "$['rank']", "river.peak", "frank"]
        #expect(paths.map(Plot.showsRank) == [true, true, true, false, false])
    }

    @Test func oneSpikeShowsAmongThousandsOfPoints() throws {
        var values = [Int?](repeating: 0, count: 5000)
        values[2600] = 9
        #expect(try plot(values, width: 8, height: 3).prefix(3) == ["9 ┤  ╷", "  │  │", "0 ┤──┴──"])
    }

    @Test func aConstantIsOneLine() throws {
        #expect(try plot([7], width: 8, height: 10).prefix(2) == ["7 ┤─────", "  └─────"])
    }

    @Test func sparklinesSpanTheirValuesAtAnyScale() {
        #expect(sparkline([0, 1, 2, 3, 4, 5, 6, 7]) == "▁▂▃▄▅▆▇█")
        #expect(sparkline([5, 5]) == "▁▁")
        #expect(sparkline(["-1e9999", "1e9999"].compactMap { Number($0) }) == "▁█")
        #expect(sparkline(["1.00000000000000000002", "1.00000000000000000001"].compactMap { Number($0) }) == "█▁")
    }

    @Test(arguments: [
        (#""=1+1""#, "'=1+1"), (#""+a""#, "'+a"), (#""-2+3""#, "'-2+3"), (#""@SUM(A1)""#, "'@SUM(A1)"),
        (#""\t=1""#, "' =1"), (#""\u0000=1""#, "'=1"), (#""＝1""#, "'＝1"), (#""a;=1""#, #""a;=1""#),
        ("-1.50", "-1.50"), (#""-1.5""#, "-1.5"), (#""a,\"b\"\nc""#, #""a,""b"" c""#), ("[1,2]", #""[1,2]""#),
    ])
    func csvTextIsNeverAFormula(json: String, field: String) throws {
        #expect(try CSV.record([nil, JSON(parsing: json)]) == "," + field)
    }
}

@Suite struct LocalTimeTests {
    private let clock: LocalTime

    init() throws {
        let now = try #require(Timestamp(rfc3339: "2026-07-01T12:00:00Z"))
        clock = try LocalTime(now: now, zone: Zone(named: "Europe/Paris"))
    }

    @Test(arguments: [
        ("2h", "2026-07-01T10:00:00Z"), ("2 days ago", "2026-06-29T12:00:00Z"), ("2026-01-05", "2026-01-04T23:00:00Z"),
        ("2026-06-05 08:30", "2026-06-05T06:30:00Z"), ("2026-06-05 08:30:15", "2026-06-05T06:30:15Z"),
        ("2026-06-05T08:30:00-04:00", "2026-06-05T12:30:00Z"),
    ])
    func reads(text: String, expected: String) throws {
        #expect(try clock.parse(text).wholeSeconds == expected)
    }

    @Test(arguments: ["", "2026", "soon", "2026-02-30", "05/06/2026"]) func refuses(text: String) {
        #expect(throws: InputError.self) { try clock.parse(text) }
    }

    @Test func writesLocalTimesAndAges() {
        #expect(clock.text(clock.now) == "2026-07-01 14:00:00")
        #expect(clock.ago(clock.now - .seconds(200)) == "3m ago")
        #expect(clock.until(clock.now + .seconds(7200)) == "in 2h")
        #expect(clock.until(clock.now - .seconds(5)) == "now")
    }
}
