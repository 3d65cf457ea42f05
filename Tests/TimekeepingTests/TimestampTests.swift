import Glibc
import Testing

@testable import Timekeeping

func at(_ text: String) throws -> Timestamp {
    try #require(Timestamp(rfc3339: text))
}

@Suite struct TimestampTests {
    @Test func printsRFC3339() {
        let time = Timestamp(milliseconds: 1_700_000_000_020)
        #expect(time.description == "2023-11-14T22:13:20.020Z")
        #expect(time.wholeSeconds == "2023-11-14T22:13:20Z")
        #expect(Timestamp(milliseconds: -1).description == "1969-12-31T23:59:59.999Z")
    }

    @Test func calendarAgreesWithTheCLibrary() {
        for seconds in stride(from: -62_000_000_000, to: 253_000_000_000, by: 31_415_927) {
            var parts = tm()
            var time = seconds
            gmtime_r(&time, &parts)
            let civil = CivilTime(secondsSince1970: Int64(seconds))
            let ours = [civil.year - 1900, civil.month - 1, civil.day, civil.hour, civil.minute, civil.weekday]
            let theirs = [parts.tm_year, parts.tm_mon, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_wday]
            #expect(ours.map(Int32.init) == theirs)
            let stamp = Timestamp(seconds: Int64(seconds))
            #expect(Timestamp(rfc3339: stamp.description) == stamp)
        }
    }

    @Test func extremesSaturate() {
        let (first, last) = (Timestamp(milliseconds: .min), Timestamp(milliseconds: .max))
        #expect(last + .seconds(1) == last)
        #expect(first - .seconds(Int64.max) == first)
        #expect((last - first).milliseconds == .max)
        #expect(last.description == "9999-12-31T23:59:59.999Z")
        #expect(first.window(.month).upperBound.wholeSeconds == "0000-02-01T00:00:00Z")
    }

    @Test(arguments: [
        "2027-03-04T15:06:00Z", "2027-03-04t15:06:00.000999z", "2027-03-04T16:36:00+01:30", "2027-03-04T15:06Z",
        "2027-03-04 15:06", " 2027/3/4 10:06:00 -0500\n", "2027-03-04 15:06:00 UTC", "2027-03-04T17:06+02",
        "Thu, 04 Mar 2027 15:06:00 GMT", "Thursday, 04-Mar-27 15:06:00 GMT", "Thu Mar  4 15:06:00 2027",
        "4 Mar 27 10:06 EST", "Thu,4 March 2027 16:06:00 +0100 (CET)", "Thu, 04 Mar 2027 16:06:00 GMT+1",
        "Do, 04 Mar 2027 16:06:00 MEZ", "March 4th, 2027 7:06 AM PST", "Mar. 4, 2027 - 3:06 pm",
        "Thu, 04 Mar 2027 15:06:00 -0000", "Thu Mar 04 16:06:00 +0100 2027",
    ])
    func spellingsOfOneMoment(text: String) {
        #expect(Timestamp(lenient: text)?.description == "2027-03-04T15:06:00.000Z")
    }

    @Test(arguments: ["2027-03-01", "2027-03", "1 Mar 2027", "Mon, 01 Mar 2027 12:00 AM"])
    func aDateIsItsMidnight(text: String) {
        #expect(Timestamp(lenient: text)?.wholeSeconds == "2027-03-01T00:00:00Z")
    }

    @Test(arguments: [
        "", "0", "-1", "3600", "2h", "yesterday", "01/02/2027", "2027-02-29", "2027-13-01", "2027-03-04T25:00:00Z",
        "2027-03-04T15:06:00+99:00", "31 Apr 2027", "4 Foo 2027", "Mar 2027", "99999999999999999999 Mar 2027",
        "4 Mar 2027 99999999999999999999:00", "2027-03-04 and more", "2027-03-0412:00",
    ])
    func notDates(text: String) {
        #expect(Timestamp(lenient: text) == nil)
    }

    @Test(arguments: ["2027-03-04", "2027-03-04T15:06:00", "2027-03-04T15:06:00.Z", "2027-03-04T15:06:00Z "])
    func rfc3339IsStrict(text: String) {
        #expect(Timestamp(rfc3339: text) == nil)
    }

    @Test(arguments: [
        (Period.minute, "2028-02-29T13:14:00Z", "2028-02-29T13:15:00Z"),
        (Period.hour, "2028-02-29T13:00:00Z", "2028-02-29T14:00:00Z"),
        (Period.day, "2028-02-29T00:00:00Z", "2028-03-01T00:00:00Z"),
        (Period.month, "2028-02-01T00:00:00Z", "2028-03-01T00:00:00Z"),
    ])
    func windows(period: Period, start: String, end: String) throws {
        let window = try at("2028-02-29T13:14:15.5Z").window(period)
        #expect(window.lowerBound.wholeSeconds == start)
        #expect(window.upperBound.wholeSeconds == end)
    }
}
