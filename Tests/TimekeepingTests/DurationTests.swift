import Testing

@testable import Timekeeping

@Suite struct DurationTests {
    @Test(arguments: [
        ("100ms", "100ms"), ("90s", "1m30s"), ("90", "1m30s"), ("0.25", "250ms"), ("1h30m", "1h30m"), ("2w", "14d"),
        ("10 min", "10m"), (" 1 Hour 30 minutes ", "1h30m"), ("1.5H", "1h30m"), ("0", "0s"), ("2 secs", "2s"),
        ("1d2h3m4s5ms", "1d2h3m4s5ms"),
    ])
    func readsAndPrints(text: String, brief: String) throws {
        let duration = try Duration(parsing: text)
        #expect(duration.brief == brief)
        #expect(try Duration(parsing: brief) == duration)
    }

    @Test(arguments: [
        ("1M", "minutes or months"), ("1 month", "vary in length"), ("0,5h", "comma"), ("1h30", "needs a unit"),
        ("1:30", "clock time"), ("-5s", "negative"), ("", "expected a duration"), ("soon", "expected a duration"),
        ("5 parsecs", "unknown unit"), ("1m1h", "largest first"), ("0.5ms", "whole milliseconds"),
        ("999999999999999w", "100 years"), ("99999999999999999999999999999999999999999s", "100 years"),
        ("1 000s", "expected a duration"),
    ])
    func namesTheCause(text: String, cause: String) {
        let error = #expect(throws: TimeError.self) { try Duration(parsing: text) }
        #expect(error?.message.contains(cause) == true, "\(error?.message ?? "")")
    }

    @Test(arguments: [(-5, "0s"), (0, "0s"), (59, "59s"), (199, "3m"), (7300, "2h"), (864_000, "10d")])
    func roughAges(seconds: Int, text: String) {
        #expect(Duration.seconds(seconds).rough == text)
    }
}
