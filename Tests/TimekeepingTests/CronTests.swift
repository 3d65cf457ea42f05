import Testing

@testable import Timekeeping

@Suite struct CronTests {
    /// The next firings, as UTC to the minute.
    private func firings(_ text: String, in zone: String = "UTC", after start: String, count: Int) throws -> String {
        let cron = try Cron(parsing: text, zone: Zone(named: zone))
        let times = sequence(first: try at(start + ":00Z"), next: cron.next(after:)).dropFirst().prefix(count)
        return times.map { $0.description.prefix(16) }.joined(separator: " ")
    }

    /// 2027 starts on a Friday.
    @Test(arguments: [
        ("*/20 * * * *", "2027-01-01T00:20 2027-01-01T00:40 2027-01-01T01:00"),
        ("5,10 16 * * Mon-Fri", "2027-01-01T16:05 2027-01-01T16:10 2027-01-04T16:05"),
        ("0 9-17/4 * * *", "2027-01-01T09:00 2027-01-01T13:00 2027-01-01T17:00"),
        ("0 0 * * sat-sun", "2027-01-02T00:00 2027-01-03T00:00 2027-01-09T00:00"),
        ("0 0 * * 7", "2027-01-03T00:00 2027-01-10T00:00 2027-01-17T00:00"),
        ("0 0 13 * fri", "2027-01-08T00:00 2027-01-13T00:00 2027-01-15T00:00"),
        ("0 0 */2 * fri", "2027-01-15T00:00 2027-01-29T00:00 2027-02-05T00:00"),
        ("0 0 29 February *", "2028-02-29T00:00 2032-02-29T00:00 2036-02-29T00:00"),
        (" @Monthly ", "2027-02-01T00:00 2027-03-01T00:00 2027-04-01T00:00"),
    ])
    func fires(text: String, expected: String) throws {
        #expect(try firings(text, after: "2027-01-01T00:00", count: 3) == expected)
    }

    @Test(arguments: [
        ("30 2 * * *", "2027-03-27T00:00", "2027-03-27T01:30 2027-03-28T01:00 2027-03-29T00:30"),
        ("*/30 * * * *", "2027-03-28T00:00", "2027-03-28T00:30 2027-03-28T01:00 2027-03-28T01:30"),
    ])
    func aSkippedTimeRunsAfterTheGap(text: String, start: String, expected: String) throws {
        #expect(try firings(text, in: "Europe/Paris", after: start, count: 3) == expected)
    }

    @Test(arguments: [
        ("2027-10-31T00:00", "2027-10-31T00:30 2027-11-01T01:30"),
        ("2027-10-31T01:10", "2027-11-01T01:30 2027-11-02T01:30"),
    ])
    func aRepeatedTimeRunsOnce(start: String, expected: String) throws {
        #expect(try firings("30 2 * * *", in: "Europe/Paris", after: start, count: 2) == expected)
    }

    @Test func aSkippedDayRunsAfterTheGap() throws {
        let times = try firings("0 12 * * *", in: "Pacific/Apia", after: "2011-12-29T00:00", count: 3)
        #expect(times == "2011-12-29T22:00 2011-12-30T10:00 2011-12-30T22:00")
    }

    @Test func endsWithTheCalendar() throws {
        #expect(try Cron(parsing: "* * * * *", zone: .utc).next(after: Timestamp(milliseconds: .max)) == nil)
    }

    @Test(arguments: [
        ("0 0 30 2 *", "never fires"), ("0 0 31 apr,jun *", "never fires"), ("* * * *", "found 4"),
        ("0 * * * * *", "found 6"), ("60 * * * *", "from 0 to 59"), ("*/0 * * * *", "step"), ("*/90 * * * *", "step"),
        ("0 22-2 * * *", "22-23,0-2"), ("0 0 * * frx", "name such as sun"), ("@reboot", "shorthands"),
        ("1,,2 * * * *", "from 0 to 59"), ("", "found 0"),
    ])
    func namesTheCause(text: String, cause: String) {
        let error = #expect(throws: TimeError.self) { try Cron(parsing: text, zone: .utc) }
        #expect(error?.message.contains(cause) == true, "\(error?.message ?? "")")
    }
}
