import API
import Config
import Documents
import Fetching
import Foundation
import HTTP
import Platform
import Polling
import Timekeeping

@testable import Engine
@testable import Store

extension Duration {
    static func minutes(_ count: Int) -> Duration { .seconds(count * 60) }
    static func hours(_ count: Int) -> Duration { .minutes(count * 60) }
    static func days(_ count: Int) -> Duration { .hours(count * 24) }
}

/// An engine on a real store, in virtual time, with a scripted network that sees the true time.
final class Rig: HTTPTransport, Worker {
    struct Call {
        let time: Timestamp
        let request: HTTPRequest
    }

    /// What a command has been answered so far. More than one text means that it was answered twice.
    final class Answer {
        var texts: [String] = []
    }

    /// Thursday 1 January 2026, 00:00 UTC.
    static let epoch = Timestamp(milliseconds: 1_767_225_600_000)
    static let latency = Duration.milliseconds(80)

    var answer: (HTTPRequest) -> Result<HTTPResponse, HTTPFailure> = { _ in .success(.json(["v": 1])) }
    private(set) var calls: [Call] = []
    private(set) var streams: [ServedStream] = []
    private(set) var reports: [String] = []
    private(set) var engine: Engine?
    /// A crash replaces it, which drops all that the engine had under way.
    private(set) var scheduler = VirtualScheduler()

    private var configuration: Configuration
    /// The writes that have been started while the disk is stalled.
    private var stalledWrites: [() -> Void]?
    /// Likewise, the most costly reading and comparing.
    private(set) var stalledCostlyWork: [() -> Void]?
    private let folder =
        (FileManager.default.fileExists(atPath: "/dev/shm") ? "/dev/shm" : "/tmp") + "/pollerd-\(UUID())"
    private var fetcher: Fetcher?
    /// In place of the fetcher.
    private let sources: (any SourceFactory)?
    private let disk: SQLiteStore
    private var boot: (instant: Instant, time: Timestamp)
    private var clockError = Duration.zero
    private var seed: UInt64 = 1

    init(_ config: String, from start: Timestamp = epoch, storeID: Int = 1, sources: (any SourceFactory)? = nil) throws
    {
        self.sources = sources
        configuration = try Configuration.load(text: config, named: "test.toml")
        // The store's id is random, and decides the feeds' offsets.
        let path = try SQLiteStore.open(folder: folder).path
        try Database(path: path, readOnly: false).execute("UPDATE store SET id = '\(storeID)'")
        disk = try SQLiteStore.open(folder: folder)
        boot = (scheduler.now, start)
        try restart()
    }

    deinit { try? FileManager.default.removeItem(atPath: folder) }

    var trueTime: Timestamp { boot.time + boot.instant.duration(to: scheduler.now) }

    func advance(by duration: Duration) { scheduler.advance(by: duration) }

    /// A crash, and a start `downtime` later, with `config` if there is one.
    func restart(after downtime: Duration = .zero, config: String? = nil) throws {
        if let config { configuration = try Configuration.load(text: config, named: "test.toml") }
        let time = trueTime + downtime
        scheduler = VirtualScheduler()
        stalledWrites = nil
        boot = (scheduler.now, time)
        let workers = Environment.Workers(
            writing: Weak(self, isForWrites: true), quickComparing: Weak(self),
            comparing: Weak(self, isForCostlyWork: true),
            quickReading: Weak(self),
            slowReading: Weak(self), scanning: Weak(self), history: Weak(self), fetching: Weak(self))
        let environment = Environment(
            scheduler: scheduler, workers: workers, wallClock: { [unowned self] in trueTime + clockError },
            entropy: { [unowned self] in random() }, report: { [unowned self] _, text in reports.append(text) })
        let store = try AsyncStore(disk, limits: configuration.storeLimits, environment: environment)
        let fetcher = Fetcher(transport: Weak(self), notes: try SourceNotes(store: store), environment: environment)
        self.fetcher = fetcher
        engine = try Engine(configuration, store: store, sources: sources ?? fetcher, environment: environment)
    }

    /// From now on no commit ends, until `releaseDisk()`.
    func stallDisk() { stalledWrites = stalledWrites ?? [] }

    /// Lets the write under way end, and stalls the next.
    func releaseOneWrite() {
        guard let writes = stalledWrites else { return }
        stalledWrites = []
        for write in writes { write() }
        advance(by: .milliseconds(20))
    }

    func releaseDisk() {
        for write in stalledWrites.take() ?? [] { write() }
        advance(by: .zero)
    }

    func stallCostlyWork() { stalledCostlyWork = [] }

    func releaseCostlyWork() {
        for work in stalledCostlyWork.take() ?? [] { work() }
    }

    func reload(_ config: String) throws {
        configuration = try Configuration.load(text: config, named: "test.toml")
        var outcome: Result<Engine.Reload, StoreError> = .failure(StoreError("the reload did not end"))
        engine?.reload(configuration) { outcome = $0 }
        advance(by: .zero)
        _ = try outcome.get()
    }

    @discardableResult
    func refresh(_ feed: String = "it") -> Answer {
        let answer = Answer()
        engine?.feed(named: feed)?.refresh { error in
            switch error {
            case nil: answer.texts.append("done")
            case .refused: answer.texts.append("refused")
            case .removed: answer.texts.append("removed")
            case .store: answer.texts.append("store")
            }
        }
        return answer
    }

    @discardableResult
    func setPaused(_ isPaused: Bool) -> Answer {
        let answer = Answer()
        engine?.feed(named: "it")?.setPaused(isPaused) { answer.texts.append("done") }
        return answer
    }

    @discardableResult
    func reset() -> Answer {
        let answer = Answer()
        engine?.feed(named: "it")?.reset { answer.texts.append("done") }
        return answer
    }

    func setClockError(_ error: Duration) {
        clockError = error
        fetcher?.dispatcher.clockDidStep()
        engine?.clockDidJump(afterSuspend: false)
    }

    func suspend(for duration: Duration) {
        scheduler.schedule { [self] in engine?.clockDidJump(afterSuspend: true) }
        scheduler.jump(by: duration)
    }

    func random() -> UInt64 {
        seed = seed &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
        return seed ^ seed >> 31
    }

    func times(to host: String) -> [Timestamp] { calls.filter { $0.request.url.host == host }.map(\.time) }

    func overview(_ feed: String = "it") -> JSON {
        guard let engine, let runner = engine.feed(named: feed) else { return .null }
        return Snapshots(engine: engine).overview(of: runner)
    }

    func events() throws -> [Event] {
        try disk.read { reader throws(StoreError) in
            try reader.events(after: 0, through: .max, matching: EventFilter(), limit: .max, bytes: .max)
        }
    }

    func count(_ sql: StaticString) throws -> Int { Int(try Database(path: disk.path, readOnly: true).integer(sql)) }

    /// All that the store keeps of a feed's data, oldest first.
    func versions(of feed: String = "it") throws -> [Version] {
        try disk.read { reader throws(StoreError) in
            var versions: [Version] = []
            var start = Timestamp(milliseconds: 0)
            while let version = try reader.version(of: feed, from: start) {
                versions.append(version)
                start = version.time + .milliseconds(1)
            }
            return versions
        }
    }

    func send(_ request: HTTPRequest, into stream: BodyStream?, completion: @escaping HTTPClient.Completion)
        -> Cancellation
    {
        calls.append(Call(time: trueTime, request: request))
        let result = answer(request)
        if let stream, case .success(let head) = result, stream.begin(with: head) {
            let served = ServedStream(stream, completion: completion)
            streams.append(served)
            served.send(head.body)
            return Cancellation { served.isOpen = false }
        }
        return Cancellation(scheduler.schedule(at: scheduler.now + Self.latency) { completion(result) }.cancel)
    }

    func run<Output: Sendable>(_ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void) {
        let output = work()
        scheduler.schedule { deliver(output) }
    }

    /// A running engine lives for ever, and must not keep the rig from removing its folder.
    private final class Weak: HTTPTransport, Worker {
        unowned let rig: Rig

        let isForWrites: Bool
        let isForCostlyWork: Bool

        init(_ rig: Rig, isForWrites: Bool = false, isForCostlyWork: Bool = false) {
            self.rig = rig
            self.isForWrites = isForWrites
            self.isForCostlyWork = isForCostlyWork
        }

        func send(_ request: HTTPRequest, into stream: BodyStream?, completion: @escaping HTTPClient.Completion)
            -> Cancellation
        {
            rig.send(request, into: stream, completion: completion)
        }

        func run<Output: Sendable>(_ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void) {
            if isForWrites, rig.stalledWrites != nil {
                rig.stalledWrites?.append { [rig] in rig.run(work, then: deliver) }
            } else if isForCostlyWork, rig.stalledCostlyWork != nil {
                rig.stalledCostlyWork?.append { [rig] in rig.run(work, then: deliver) }
            } else {
                rig.run(work, then: deliver)
            }
        }
    }
}

extension HTTPResponse {
    static func json(_ body: JSON, headers: KeyValuePairs<String, String> = [:]) -> HTTPResponse {
        HTTPResponse(status: 200, headers: HTTPHeaders(headers.map { ($0, $1) }), body: body.bytes)
    }
}

extension [Timestamp] {
    var gaps: [Duration] { zip(self, dropFirst()).map { $1 - $0 } }
}

func feed(named name: String = "it", host: String = "a.test", _ lines: String...) -> String {
    (["[feeds.\(name)]", #"provider = "json""#, #"url = "http://\#(host)/\#(name)""#] + lines).joined(separator: "\n")
        + "\n"
}
