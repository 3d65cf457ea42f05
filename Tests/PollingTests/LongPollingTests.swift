import Foundation
import Polling
import Testing

struct LongPollingInVirtualTime {
    @Test func startsAtOnceAndKeepsItsInterval() {
        let server = ScriptedServer(.init(after: .seconds(2)), .init(after: .seconds(30)), .init())
        let probe = server.publisher(interval: .seconds(5)).stamped(by: server.clock).probe()
        server.clock.advance(toSecond: 40)
        #expect(server.requests == ["@0", "@5", "@35", "@40"])
        #expect(probe.values == ["0@2", "0@35", "0@35", "0@40"])
    }

    @Test func aSuspendGivesOnePoll() {
        let server = ScriptedServer(.init())
        _ = server.publisher(interval: .seconds(5)).probe()
        server.clock.advance()
        server.clock.jump(by: .seconds(1000))
        #expect(server.requests == ["@0", "@1000"])
    }

    @Test func noNewsGivesNoValueButMayMoveTheCursor() {
        let server = ScriptedServer(
            .init(status: 204, body: "", headers: [("Index", "4")]), .init(status: 304, body: ""), .init(body: "9"))
        let probe = server.publisher(interval: .seconds(1), cursor: .header("index", parameter: "i")).probe(
            demand: .max(1))
        server.clock.advance(by: .seconds(60))
        #expect(server.requests == ["@0", "?i=4@1", "?i=4@2"])
        #expect(probe.values == [9])
    }

    @Test func resultsBackOffAndKeepTheCursor() {
        let server = ScriptedServer(
            .init(body: "7"), .init(status: 500), .init(body: "<html>"),
            .init(status: 429, headers: [("Retry-After", "60")]), .init(body: "8"))
        let publisher = server.publisher(interval: .seconds(1), cursor: .body(parameter: "n", initial: "0") { "\($0)" })
        let results = publisher.results(backoff: Backoff(initial: .seconds(10), maximum: .seconds(10)))
        let probe = results.map { try? $0.get() }.probe(demand: .max(6))
        server.clock.advance(by: .seconds(600))
        #expect(server.requests == ["?n=0@0", "?n=7@1", "?n=7@11", "?n=7@21", "?n=7@81", "?n=8@82"])
        #expect(probe.values == [7, nil, nil, nil, 8, 8] && !probe.hasEnded)
    }

    @Test func theLoopAsksForItsNextStartAfterEachResultIsTaken() {
        let clock = VirtualScheduler()
        var log: [String] = []
        let loop = LongPollingPublisher<Int>.Results(scheduler: clock) {
            log.append("plan")
            return clock.now + .seconds(1)
        } poll: { done in
            log.append("poll")
            done(0)
            return nil
        }
        _ = loop.probe(demand: .max(2)) { _, _ in
            log.append("take")
            return .none
        }
        clock.advance(by: .seconds(60))
        #expect(log == ["plan", "poll", "take", "plan", "poll", "take"])
    }
}

struct LongPollingOverSockets {
    struct Page: Decodable, Equatable {
        let next: String
    }

    let server: LoopbackServer

    init() throws {
        server = try LoopbackServer()
    }

    private func failure(of probe: Probe<Page, LongPollingError>) throws -> String {
        try probe.wait { $0.completion != nil }
        #expect(probe.values == [])
        let failure = try #require(probe.failure)
        return Mirror(reflecting: failure).children.first?.label ?? failure.description
    }

    @Test func carriesItsCursorAndHeadersOverOneConnection() throws {
        let publisher = LongPollingPublisher<Page>(
            url: server.url.appending(queryItems: [URLQueryItem(name: "wait", value: "9")]), interval: .zero,
            cursor: .body(parameter: "since") { $0.next }, headers: ["X-Token": "t"])
        let probe = publisher.probe(demand: .max(2))
        let connection = try server.accept()
        let first = try connection.readRequest()
        connection.reply(#"{"next": "a&b"}"#)
        let second = try connection.readRequest()
        connection.reply(#"{"next": "c"}"#)
        try probe.wait { $0.values.count == 2 }
        probe.cancel()
        #expect(first.first == "GET /feed?wait=9 HTTP/1.1")
        #expect(second.first == "GET /feed?wait=9&since=a%26b HTTP/1.1")
        #expect(second.contains("X-Token: t"))
        #expect(probe.values == [Page(next: "a&b"), Page(next: "c")])
        #expect(!server.hasWaitingClient)
    }

    @Test func followsARedirectWithoutItsHeadersIfTheOriginDiffers() throws {
        let other = try LoopbackServer()
        let probe = LongPollingPublisher<Page>(url: server.url, interval: .zero, headers: ["X-Token": "t"]).first()
            .probe()
        try server.acceptRequest().reply("", status: 302, headers: ["Location: \(other.url)"])
        let connection = try other.accept()
        #expect(try !connection.readRequest().contains("X-Token: t"))
        connection.reply(#"{"next": "a"}"#)
        try probe.wait { $0.values == [Page(next: "a")] }
    }

    @Test func takesADecoderOfItsOwn() throws {
        let probe = LongPollingPublisher(url: server.url, interval: .zero) { $0.count }.first().probe()
        try server.acceptRequest().reply("plain text")
        try probe.wait { $0.values == [10] }
    }

    @Test(arguments: [
        ("HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>", "decoding"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n", "decoding"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{\"next\": \"a\"}", "network"),
        ("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "http"),
        ("", "network"),
    ])
    func aBadReplyFailsWithItsKind(reply: String, kind: String) throws {
        let probe = LongPollingPublisher<Page>(url: server.url, interval: .zero).probe()
        try server.acceptRequest().write(reply)
        #expect(try failure(of: probe) == kind)
    }

    @Test func anEndlessReplyIsCutOff() throws {
        let probe = LongPollingPublisher<Page>(url: server.url, interval: .zero).probe()
        let connection = try server.acceptRequest()
        connection.write("HTTP/1.1 200 OK\r\n\r\n")
        connection.flood()
        #expect(try failure(of: probe) == "limit")
    }

    @Test func aDeadServerIsANetworkFailure() throws {
        let dead = try LoopbackServer(isListening: false)
        #expect(try failure(of: LongPollingPublisher<Page>(url: dead.url, interval: .zero).probe()) == "network")
        withExtendedLifetime(dead) {}
    }

    @Test func aSilentServerTimesOut() throws {
        let probe = LongPollingPublisher<Page>(url: server.url, interval: .zero, timeout: .milliseconds(50)).probe()
        #expect(try failure(of: probe) == "the request timed out")
    }

    @Test func aServerWithoutTLSIsATLSFailure() throws {
        let url = try #require(URL(string: server.url.absoluteString.replacing("http:", with: "https:")))
        let probe = LongPollingPublisher<Page>(url: url, interval: .zero).probe()
        let connection = try server.accept()
        connection.reply("{}")
        #expect(try failure(of: probe) == "tls")
        withExtendedLifetime(connection) {}
    }

    @Test func onlyHTTPIsPolled() throws {
        let probe = LongPollingPublisher<Page>(url: URL(filePath: #filePath), interval: .zero).probe()
        #expect(try failure(of: probe) == "the URL is not an http or https address")
    }

    @Test func cancellingTheTaskAbortsTheRequest() async throws {
        let task = Task { [url = server.url] in
            try await LongPollingPublisher<Int>(url: url, interval: .zero).values.reduce(0, +)
        }
        // Served from a thread of its own, since blocking this one could keep the task from running.
        let byteAfterCancel = try await withCheckedThrowingContinuation { continuation in
            Thread.detachNewThread { [server] in
                continuation.resume(
                    with: Result {
                        let connection = try server.acceptRequest()
                        connection.reply("5")
                        try connection.readRequest()
                        task.cancel()
                        return try connection.readByte()
                    })
            }
        }
        #expect(byteAfterCancel == nil)
        #expect(try await task.value == 5)
    }
}
