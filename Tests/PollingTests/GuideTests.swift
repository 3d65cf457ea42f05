import Foundation
import Polling
import Testing

struct Photos: Decodable {
    let total: Int
}

/// The examples of docs/polling.md, word for word.
struct Guide {
    @Test func everyExampleIsCompiledHere() throws {
        func unindented(_ text: some StringProtocol) -> String {
            text.components(separatedBy: "\n").map { $0.drop { $0 == " " } }.joined(separator: "\n")
        }
        let guide = try String(contentsOf: repository.appending(path: "docs/polling.md"), encoding: .utf8)
        let source = unindented(try String(contentsOfFile: #filePath, encoding: .utf8))
            .replacing("import Testing\n", with: "")
        let examples = guide.matches(of: /(?s)```swift\n(.*?)```/).map { unindented($0.1) }
        #expect(!examples.isEmpty)
        #expect(examples.filter { !source.contains($0) } == [])
    }

    @Test func theFirstExampleEndsOnAFailedPoll() async throws {
        let url = try serveOnce(status: 500)
        await #expect(throws: LongPollingError.self) { try await tickAndPoll(url) }
    }

    @Test(.timeLimit(.minutes(10))) func theResultsExampleReturnsWhenRefused() async throws {
        await pollThroughFailures(try serveOnce(status: 401))
        #expect(!Task.isCancelled, "only the time limit ended the loop")
    }

    @Test func virtualTime() {
        let clock = VirtualScheduler()
        let typing = PassthroughSubject<String, Never>()
        var searches: [String] = []
        let subscription = typing.debounce(for: .milliseconds(300), scheduler: clock).sink { searches.append($0) }

        typing.send("p")
        typing.send("paris")
        clock.advance(by: .seconds(1))
        #expect(searches == ["paris"])

        subscription.cancel()
        #expect(clock.pendingCount == 0)
    }

    @Test func published() {
        final class Counter {
            @Published var count = 0
        }
        let counter = Counter()
        var seen: [String] = []
        let subscription = counter.$count.sink { seen.append("\(counter.count) to \($0)") }
        counter.count = 1
        #expect(seen == ["0 to 0", "0 to 1"])
        subscription.cancel()
    }

    private func tickAndPoll(_ url: URL) async throws {
        let ticks = RepeatingTimerPublisher(interval: .seconds(5)).sink { print("tick") }
        let photos = LongPollingPublisher<Photos>(url: url, interval: .seconds(5))
        for try await page in photos.values { print(page.total) }
        ticks.cancel()
    }

    private func pollThroughFailures(_ url: URL) async {
        let photos = LongPollingPublisher<Photos>(
            url: url, interval: .seconds(1), cursor: .header("X-Index", parameter: "index"))
        for await result in photos.results().values {
            switch result {
            case .success(let page): print(page.total)
            case .failure(.http(status: 401, _)): return
            case .failure(let error): print("will try again: \(error)")
            }
        }
    }

    @Test func theRenewingExampleSendsItsToken() async throws {
        try await offThePool {
            @Sendable func token(anew: Bool) async throws -> String { "secret" }
            let server = try LoopbackServer()
            let url = server.url
            let photos = LongPollingPublisher<Photos>(url: url, interval: 60)
                .conditional()
                .renewingHeaders { wereRefused in ["Authorization": "Bearer \(try await token(anew: wereRefused))"] }
            let probe = photos.probe()
            #expect(try server.accept().readRequest().contains("Authorization: Bearer secret"))
            probe.cancel()
        }
    }

    private func serveOnce(status: Int) throws -> URL {
        let server = try LoopbackServer()
        let url = server.url
        Thread.detachNewThread { try? server.acceptRequest().reply("", status: status) }
        return url
    }
}
