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

    @Test(arguments: [
        ("0.00001234", "0.0000110 0.0000115 0.0000120 0.0000125 0.0000130 0.0000135"),
        ("1e300", "9e+299 9.5e+299 1e+300 1.05e+300 1.1e+300"),
        ("1e400 -1e400", "-1e+400 -5e+399 0 5e+399 1e+400"),
        ("1e-320 3e-320", "1e-320 1.5e-320 2e-320 2.5e-320 3e-320"),
        ("123456789012345678901234567890 123456789012345678901234567895", "≈1.23456789012e+29 +1 +2 +3 +4 +5"),
    ])
    func tinyAndHugeNumbersGetAnAxisAndAShortSummary(values: String, expected: String) throws {
        var curve = Curve(path: "v")
        curve.points = values.split(separator: " ").map { (Timestamp(milliseconds: 0), Number(String($0))) }
        let picture = try #require(Picture(curve, end: Timestamp(milliseconds: 0), clock: LocalTime(zone: .utc)))
        let valueLabels = labels(in: picture.element.text).filter { !$0.includes(":") && !$0.includes("Jan") }
        #expect(valueLabels.joined(separator: " ") == expected)
        #expect(picture.summary.count < 100)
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
