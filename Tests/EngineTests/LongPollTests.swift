import Documents
import HTTP
import Store
import Testing
import Timekeeping

/// A long poll never sticks, and never spins.
@Suite struct LongPollTests {
    private static let byBody = feed(#"long_poll = { cursor = "index", param = "from" }"#)

    private func cursor(of request: HTTPRequest) -> String? { request.url.query.first { $0.name == "from" }?.value }

    /// A feed that has data, and the cursor 1.
    private func started(_ config: String = byBody) throws -> Rig {
        let rig = try Rig(config)
        rig.answer = { _ in .success(.json(["index": 1])) }
        rig.advance(by: .seconds(1))
        return rig
    }

    @Test(arguments: [(400, true), (410, true), (401, false), (403, false), (429, false), (500, false)])
    func onlyARefusedCursorIsDropped(status: Int, isDropped: Bool) throws {
        let rig = try started()
        rig.answer = { request in
            switch cursor(of: request) {
            case nil: .success(.json(["index": 2000]))
            case "2000": .success(HTTPResponse(status: 204))
            default: .success(HTTPResponse(status: status))
            }
        }
        rig.advance(by: .minutes(1))
        #expect(rig.calls.last.map { cursor(of: $0.request) } == (isDropped ? "2000" : "1"))
        #expect(rig.overview()["warnings"]?.description.includes("may have been missed") == isDropped)
    }

    @Test func aCursorThatMovesWithNoNewsIsAskedOnceASecond() throws {
        let rig = try Rig(feed(#"long_poll = { cursor = "now", param = "from", delta = true }"#, #"select = "items""#))
        rig.answer = { [unowned rig] _ in .success(.json(["now": JSON(rig.calls.count), "items": []])) }
        rig.advance(by: .seconds(30))
        #expect(rig.calls.count > 25)
        #expect(rig.times(to: "a.test").gaps.dropFirst().allSatisfy { $0 >= .seconds(1) })
    }

    @Test func anEmptyStatusRemovesEverythingAndMovesTheCursor() throws {
        let rig = try Rig(feed(#"long_poll = { cursor = "header:X-Index", param = "from", empty = [404] }"#))
        rig.answer = { request in
            if cursor(of: request) == nil { return .success(.json([["id": "a"]], headers: ["X-Index": "1"])) }
            return .success(HTTPResponse(status: 404, headers: HTTPHeaders([("X-Index", "2")])))
        }
        rig.advance(by: .seconds(5))
        #expect(try rig.events().map { $0.json["changes"]?[0]?["op"] } == [nil, "removed"])
        #expect(rig.calls.last.map { cursor(of: $0.request) } == "2")
        #expect(rig.overview()["state"] == "ok")
    }
}
