import Documents
import HTTP
import Store
import Testing
import Timekeeping

/// Conditional requests must never leave a feed frozen while it looks well.
@Suite struct ValidatorTests {
    private static let everyMinute = feed(#"every = "1m""#)

    private func conditions(_ request: HTTPRequest) -> [String] {
        ["If-None-Match", "If-Modified-Since"].compactMap { request.headers[$0] }
    }

    @Test(arguments: [
        ("Wed, 31 Dec 2025 23:59:59 GMT", "Thu, 01 Jan 2026 00:00:00 GMT", true),
        ("Thu, 01 Jan 2026 00:00:00 GMT", "Thu, 01 Jan 2026 00:00:00 GMT", false),
        ("Wed, 31 Dec 2025 10:00:00 GMT", "Wed, 31 Dec 2025 10:00:00 GMT", false),
        ("Fri, 01 Jan 2049 00:00:00 GMT", "Thu, 01 Jan 2026 00:00:00 GMT", false),
        ("Fri, 01 Jan 2049 00:00:00 GMT", "Sat, 02 Jan 2049 00:00:00 GMT", false),
        ("Thu, 01 Jan 2026 00:00:00 GMT", "", false),
        ("revision 7", "", true),
    ])
    func onlyADateThatIsPastIsSentBack(modified: String, date: String, isSent: Bool) throws {
        let rig = try Rig(Self.everyMinute)
        rig.answer = { _ in .success(.json(1, headers: ["Last-Modified": modified, "Date": date])) }
        rig.advance(by: .minutes(2))
        #expect(conditions(rig.calls[1].request) == (isSent ? [modified] : []))
    }

    @Test func cacheNoneSendsNoValidatorsAndKeepsToTheSchedule() throws {
        let rig = try Rig(Self.everyMinute + #"cache = "none""#)
        rig.answer = { _ in .success(.json(1, headers: ["ETag": "\"1\"", "Cache-Control": "max-age=3600"])) }
        rig.advance(by: .minutes(5))
        #expect(rig.calls.count >= 5)
        #expect(rig.calls.flatMap { conditions($0.request) } == [])
    }

    @Test func validatorsGoOnlyToTheTargetThatGaveThem() throws {
        let rig = try Rig(Self.everyMinute)
        var target = "/new"
        rig.answer = { request in
            if request.url.path == "/it" {
                return .success(HTTPResponse(status: 302, headers: HTTPHeaders([("Location", target)])))
            }
            if request.headers["If-None-Match"] != nil { return .success(HTTPResponse(status: 304)) }
            return .success(.json(JSON(request.url.path), headers: ["ETag": "\"1\""]))
        }
        rig.advance(by: .minutes(2))
        #expect(rig.calls.prefix(4).map { conditions($0.request) } == [[], [], [], ["\"1\""]])
        target = "/old"
        rig.advance(by: .minutes(2))
        #expect(try rig.events().last?.json["changes"]?[0]?["new"] == "/old")
    }

    @Test(arguments: [#"headers = { X-Shop = "b" }"#, #"auth = { bearer = "b" }"#])
    func validatorsDoNotOutliveWhatChoseTheResource(edit: String) throws {
        let rig = try Rig(Self.everyMinute)
        rig.answer = { _ in .success(.json(1, headers: ["ETag": "\"1\""])) }
        rig.advance(by: .seconds(1))
        try rig.reload(Self.everyMinute + edit)
        rig.advance(by: .minutes(3))
        #expect(rig.calls.prefix(3).map { conditions($0.request) } == [[], [], ["\"1\""]])
    }

    @Test(arguments: [400, 412, 500])
    func aServerThatRefusesValidatorsIsAskedWithoutThem(status: Int) throws {
        let rig = try Rig(Self.everyMinute)
        rig.answer = { [unowned rig] request in
            if request.headers["If-None-Match"] != nil { return .success(HTTPResponse(status: status)) }
            return .success(.json(JSON(rig.calls.count), headers: ["ETag": "\"\(rig.calls.count)\""]))
        }
        rig.advance(by: .hours(1))
        #expect(rig.calls.count(where: { !conditions($0.request).isEmpty }) == 3)
        #expect(rig.overview()["state"] == "ok")
        #expect(try !rig.events().contains { $0.type == .failed })
    }

    @Test func aBadRequestForValidatorsFailsNoPoll() throws {
        let rig = try Rig(Self.everyMinute + "fail_after = 1")
        rig.answer = { request in
            let isConditional = request.headers["If-None-Match"] != nil
            return .success(isConditional ? HTTPResponse(status: 400) : .json(1, headers: ["ETag": "\"1\""]))
        }
        rig.advance(by: .hours(3))
        #expect(try rig.events().map(\.type) == [.initial])
    }

    @Test func a304ThatWasNotAskedForIsAFailure() throws {
        let rig = try Rig(Self.everyMinute)
        rig.advance(by: .seconds(1))
        rig.answer = { _ in .success(HTTPResponse(status: 304)) }
        rig.advance(by: .minutes(2))
        #expect(rig.overview()["error"]?["status"] == 304)
    }

    @Test func validatorsAreUsedAgainAfterAnOutage() throws {
        let rig = try Rig(Self.everyMinute)
        let healthy: (HTTPRequest) -> Result<HTTPResponse, HTTPFailure> = { _ in
            .success(.json(1, headers: ["ETag": "\"1\""]))
        }
        for answer in [healthy, { _ in .success(HTTPResponse(status: 502)) }, healthy] {
            rig.answer = answer
            rig.advance(by: .minutes(30))
        }
        #expect(rig.calls.suffix(3).allSatisfy { conditions($0.request) == ["\"1\""] })
    }
}
