import Feeds
import Foundation
import Platform
import Polling
import Testing
import Timekeeping

@testable import Engine

/// The example in docs/architecture.md.
private final class FileSource: Source {
    let path: String
    let environment: Environment

    init(path: String, environment: Environment) {
        self.path = path
        self.environment = environment
    }

    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        environment.runBlocking(
            { [path, now = environment.now] in Self.read(path, at: now) }, then: { done(Fetched($0)) })
    }

    private static func read(_ path: String, at now: Timestamp) -> Fetched.Outcome {
        do {
            return .reply(Reply(body: try File.read(path, limit: 1 << 20), receivedAt: now))
        } catch {
            return .failure(PollError(.network, "\(error)"))
        }
    }
}

/// Keeps its jobs until it is told to do them.
private final class HeldWorker: Worker {
    private var jobs: [() -> Void] = []

    func run<Output: Sendable>(_ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void) {
        jobs.append { deliver(work()) }
    }

    func finish() {
        while !jobs.isEmpty { jobs.removeFirst()() }
    }
}

@Suite struct BlockingSourceTests {
    private let worker = HeldWorker()
    private let source: FileSource

    init() {
        let other = HeldWorker()
        let workers = Environment.Workers(
            writing: other, quickComparing: other, comparing: other, quickReading: other, slowReading: other,
            scanning: other, history: other,
            fetching: worker)
        let environment = Environment(
            scheduler: VirtualScheduler(), workers: workers, wallClock: { Rig.epoch }, entropy: { 0 },
            report: { _, _ in })
        source = FileSource(path: #filePath, environment: environment)
    }

    @Test func theResultComesOnceTheWorkerIsDone() {
        var sizes: [Int] = []
        let fetch = source.fetch(after: PreviousPolls()) { sizes.append($0.byteCount) }
        #expect(sizes.isEmpty)
        worker.finish()
        #expect(sizes == [FileManager.default.contents(atPath: #filePath)?.count ?? -1])
        fetch?.cancel()
    }

    @Test func aCancelledFetchGivesNothing() {
        var results = 0
        source.fetch(after: PreviousPolls()) { _ in results += 1 }?.cancel()
        worker.finish()
        #expect(results == 0)
    }
}
