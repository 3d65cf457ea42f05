import Foundation
import Polling
import Testing

/// What a long poll sends.
struct Requests {
    let server: LoopbackServer
    let polls: LongPollingPublisher<Int>

    init() throws {
        server = try LoopbackServer()
        polls = LongPollingPublisher(url: server.url, interval: 0, headers: ["Authorization": "fixed"])
    }

    /// Answers the next request, and returns its lines that begin with `prefix`.
    private func answer(
        _ body: String = "1", status: Int = 200, headers: [String] = [], noting prefix: String
    ) throws -> [String] {
        let connection = try server.accept()
        let lines = try connection.readRequest()
        connection.reply(body, status: status, headers: headers + ["Connection: close"])
        return lines.filter { $0.hasPrefix(prefix) }
    }

    @Test func hasAMethodAndABody() throws {
        let probe = polls.sending(method: "post", body: Data("?".utf8)).conditional().probe(demand: .max(2))
        for _ in 0..<2 {
            let connection = try server.accept()
            let lines = try connection.readRequest()
            #expect(lines.first == "POST /feed HTTP/1.1" && !lines.contains { $0.hasPrefix("If-") })
            #expect(try connection.readByte() == UInt8(ascii: "?"))
            connection.reply("1", headers: ["ETag: a", "Connection: close"])
        }
        try probe.wait { $0.values == [1, 1] }
        probe.cancel()
    }

    @Test func refusesAMethodThatIsNone() throws {
        let probe = polls.sending(method: "GET /other").probe()
        try probe.wait { $0.completion != nil }
        #expect(probe.failure?.description == #""GET /OTHER" is not an HTTP method"#)
        #expect(!server.hasWaitingClient)
    }

    @Test func refusedHeadersAreRenewedOnce() async throws {
        try await offThePool {
            let probe = polls.renewingHeaders { ["authorization": $0 ? "new" : "old"] }.probe()
            var sent = try answer(status: 401, noting: "authorization")
            sent += try answer(noting: "authorization")
            sent += try answer(status: 401, noting: "Authorization")
            sent += try answer(status: 401, noting: "authorization")
            try probe.wait { $0.completion != nil }
            #expect(sent == ["authorization: old", "authorization: new", "authorization: new"])
            #expect(probe.values == [1] && probe.failure?.description == "the server answered with status 401")
        }
    }

    @Test func headersThatCannotBeMadeFailThePoll() async throws {
        try await offThePool {
            let probe = polls.renewingHeaders { _ in throw Fault.first }.probe()
            try probe.wait { $0.completion != nil }
            #expect(probe.failure?.description == "the request's headers could not be made: first")
        }
    }

    @Test func cancellingStopsTheMakingOfHeaders() async throws {
        try await offThePool {
            let steps = PassthroughSubject<String, Never>()
            let log = steps.probe()
            let probe = polls.renewingHeaders { _ in
                steps.send("began")
                try? await Task.sleep(for: .seconds(3600))
                steps.send("woke")
                return [:]
            }.probe()
            try log.wait { $0.values == ["began"] }
            probe.cancel()
            try log.wait { $0.values == ["began", "woke"] }
            EventLoop.shared.settle()
            #expect(!server.hasWaitingClient)
        }
    }

    @Test func validatorsAreThoseOfTheLastReplyThatWasRead() throws {
        let probe = polls.conditional().results(backoff: Backoff(initial: .zero)).probe(demand: .max(3))
        let date = "Mon, 01 Jan 2001 00:00:00 GMT"
        let known = ["If-None-Match: a", "If-Modified-Since: \(date)"]
        #expect(try answer(headers: ["ETag: a", "Last-Modified: \(date)"], noting: "If-") == [])
        #expect(try answer("", status: 304, noting: "If-") == known)
        #expect(try answer("not JSON", headers: ["ETag: b"], noting: "If-") == known)
        #expect(try answer("2", noting: "If-") == known)
        try probe.wait { $0.values.map { try? $0.get() } == [1, nil, 2] }
        probe.cancel()
    }

    @Test func validatorsGoOnlyToTheAddressThatGaveThem() throws {
        let probe = polls.conditional().probe(demand: .max(3))
        for (target, expected) in [("a", []), ("a", ["If-None-Match: a"]), ("b", [])] {
            #expect(try answer("", status: 302, headers: ["Location: /\(target)"], noting: "If-") == [])
            #expect(try answer(headers: ["ETag: \(target)"], noting: "If-") == expected)
        }
        try probe.wait { $0.values.count == 3 }
        probe.cancel()
    }
}
