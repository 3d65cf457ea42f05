import Documents
import Testing

@testable import Top

/// The kinds of feed whose items have a layout of their own.
@Suite struct KindTests {
    /// The words on each line of the feed's page, from the titles down.
    private func page(kind: JSON, data: JSON) -> [String] {
        let rig = Rig()
        rig.daemon.polls = ["it": [data]]
        rig.daemon.kinds = ["it": kind]
        rig.wait(milliseconds: 1000)
        rig.press(.enter)
        let lines = rig.lines.dropFirst().prefix { !$0.isEmpty }
        return lines.map { $0.split(separator: " ").joined(separator: " ") }
    }

    @Test func aForecastIsARowForEachDayUnderThePresentWeather() {
        let day: JSON = ["date": "2027-01-16", "low": 30, "high": 41, "rain": 1, "condition": "snow"]
        let forecast: JSON = ["low_24h": 30, "high_24h": 35, "rain_24h": 0, "units": "imperial", "days": [day]]
        let rows = ["KEY VALUE", "temperature 33", "next 24 hours 30° to 35°, dry", "Sat 16 30° to 41°, snow, 1 in"]
        #expect(page(kind: "weather", data: ["temperature": 33, "forecast": forecast]) == rows)
    }

    @Test func warningsLeaveTheirLongTextsToTheDetail() {
        let flood: JSON = ["id": "a", "event": "Flood", "level": "severe", "area": "Essex", "description": "Deep"]
        #expect(
            page(kind: "warnings", data: ["items": [flood]]) == ["LEVEL EVENT FROM UNTIL AREA", "severe Flood Essex"])
    }
}
