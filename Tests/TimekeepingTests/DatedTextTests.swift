import Testing
import Timekeeping

@Suite struct DatedTextTests {
    private func filled(_ text: String, at time: String, in zone: String = "Europe/Paris") throws -> String {
        let now = try #require(Timestamp(rfc3339: time))
        return try DatedText(parsing: text).text(at: now, in: Zone(named: zone))
    }

    @Test(arguments: [
        ("{now}", "2027-01-01T00:30:05+01:00"), ("/{now:%Y/%m/%d}.json", "/2027/01/01.json"),
        ("{now-1d:%F}..{now + 2w:%F}", "2026-12-31..2027-01-15"), ("{now-90m:%H:%M %z}", "23:00 +0100"),
        ("{now:%s}000", "1798759805000"), ("{now:%a %-d %b, %j, %G-W%V, 5%%}", "Fri 1 Jan, 001, 2026-W53, 5%"),
        (#"{"a":{"from":{now:%s}}}"#, #"{"a":{"from":1798759805}}"#), ("{nowhere} { now } %d", "{nowhere} { now } %d"),
    ])
    func fieldsAreFilledAndAllElseStays(text: String, expected: String) throws {
        #expect(try filled(text, at: "2026-12-31T23:30:05Z") == expected)
    }

    @Test func yesterdayIsTheDayBeforeAlsoWhenItHad23Hours() throws {
        #expect(try filled("{now-1d:%F} {now-24h:%F}", at: "2026-03-29T22:30:00Z") == "2026-03-29 2026-03-28")
    }

    @Test func anOffsetWestOfGreenwichHasItsSign() throws {
        #expect(try filled("{now}", at: "2026-01-01T00:00:00Z", in: "America/St_Johns") == "2025-12-31T20:30:00-03:30")
    }

    @Test(arguments: ["{now", "{now:%F", "{now:}", "{now:YYYY}", "{now:%Q}", "{now:%}", "{now-:%F}", "{now-1M:%F}"])
    func aBrokenFieldIsRefused(text: String) {
        #expect(throws: TimeError.self) { try DatedText(parsing: text) }
    }
}
