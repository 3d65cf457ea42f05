import Client
import Display
import Documents
import Testing
import Timekeeping

@Suite struct PictureTests {
    private func picture(_ values: [Int?], path: String = "v", step: Int64 = 3_600_000, zone: Zone = .utc) throws
        -> String
    {
        var curve = Curve(path: path)
        curve.points = values.enumerated().map { (Timestamp(milliseconds: Int64($0) * step), $1.map { Number($0) }) }
        let end = Timestamp(milliseconds: Int64(values.count) * step)
        return try #require(Picture(curve, end: end, clock: LocalTime(zone: zone))).element.text
    }

    private func labels(in picture: String) -> [String] {
        let texts = picture.split(separator: "<").filter { $0.hasPrefix("text ") }
        return texts.map { String($0.drop { $0 != ">" }.dropFirst()) }
    }

    private func curve(in picture: String) -> String {
        String(picture.split(separator: "<").first { $0.hasPrefix("path class='curve'") } ?? "")
    }

    @Test func ticksAreAtRoundValuesAndAtRoundTimesOfTheReadersClock() throws {
        let drawn = try picture([3, 17, 9], zone: Zone(named: "Asia/Kolkata"))
        #expect(labels(in: drawn) == ["0", "5", "10", "15", "20", "06:00", "07:00", "08:00"])
        let year = try picture([1, 2], step: 190 * 86_400_000)
        #expect(labels(in: year) == ["1", "2", "1970", "Apr", "Jul", "Oct", "1971"])
    }

    @Test func aGapBreaksTheLine() throws {
        #expect(try curve(in: picture([1, nil, 2])).count { $0 == "M" } == 2)
    }

    @Test func theBestRankIsAtTheTop() throws {
        #expect(try curve(in: picture([1, 5], path: "/items/id=7/rank")).includes(" 14.0H"))
        #expect(try curve(in: picture([1, 5])).includes(" 194.0H"))
    }

    @Test func aLongHistoryIsThinnedButKeepsItsSpike() throws {
        var values: [Int?] = (0..<20_000).map { $0 % 2 }
        values[12_345] = 100
        let drawn = try curve(in: picture(values))
        #expect(drawn.count < 15_000)
        #expect(drawn.includes("V14.0"))
    }

    @Test func aStringInMarkupIsText() {
        let text = "<a href=\"x\" id='y'>&\u{1B}\u{FFFF}é"
        let markup: Fragment = "<p>\(text)</p>"
        #expect(markup.text == "<p>&lt;a href=&quot;x&quot; id=&#39;y&#39;&gt;&amp;\u{FFFD}é</p>")
    }
}
