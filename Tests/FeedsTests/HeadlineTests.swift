import Documents
import Testing

@testable import Feeds

/// What is picked from plain data, for a line of `status` and for plots.
@Suite struct HeadlineTests {
    @Test(arguments: [
        (#"{"id":7,"updated_at":"2027-01-05T10:00:00Z","url":"https://a.example","level":1.4}"#, "level 1.4"),
        (#"{"depth":3,"status":"ok","meta":{"took":12}}"#, #"status "ok", depth 3"#),
        (#"{"data":{"gauge":{"level":{"value":1.4}}}}"#, "level value 1.4"),
        (#"{"orders":[{"id":1},{"id":2}],"stock":[{"id":1}]}"#, "2 orders, stock (1 item)"),
        (#"{"status":{"indicator":"none","description":"All is well"}}"#, "All is well"),
        (#"[{"id":1,"title":"Low Tide"},{"id":2}]"#, "2 items: Low Tide, …"),
        (#"{"paris":{"wind":3},"oslo":{"wind":5},"faults":[{}]}"#, "1 fault, paris wind 3, oslo wind 5"),
        ("[1,2]", "2 items"),
        (#"{"id":7}"#, "id 7"),
    ])
    func aHeadlinePassesOverBookkeeping(data: String, headline: String) throws {
        #expect(try PlainWording().headline(of: JSON(parsing: data)) == headline)
    }

    @Test func measuresAreNumbersThatAreNeitherIdsNorTimes() throws {
        let data = try JSON(parsing: #"{"id":7,"timestamp":1800000000,"a/b":"1.5","wind":{"speed":3},"name":"x"}"#)
        #expect(data.measures(atMost: 4) == ["/a~1b", "/wind/speed"])
    }
}
