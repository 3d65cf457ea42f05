import Config
import Documents
import Feeds
import Foundation
import HTTP
import Platform
import Polling
import Testing
import Timekeeping

@testable import Engine
@testable import Notifying
@testable import Store

extension Duration {
    static func minutes(_ count: Int) -> Duration { .seconds(count * 60) }
    static func hours(_ count: Int) -> Duration { .minutes(count * 60) }
}

func time(_ text: String) throws -> Timestamp { try #require(Timestamp(rfc3339: text)) }

/// A config with these feeds, and a webhook `s` with these keys.
func config(_ keys: String, feeds: [String] = ["a", "b", "c"], provider: String = "json") throws -> Configuration {
    let tables = feeds.map { "[feeds.\($0)]\nprovider = '\(provider)'\nurl = 'http://a.test/'\n" }
    let sink = "[sinks.s]\ntype = 'webhook'\nurl = 'http://hook.test/topic'\n"
    return try Configuration.load(text: tables.joined() + sink + keys, named: "test.toml")
}

/// One sink on a real store, in virtual time. The test writes the events and answers the requests.
final class Rig {
    struct Call {
        let time: Timestamp
        let request: HTTPRequest

        var text: String { String(decoding: request.body ?? [], as: UTF8.self) }
        var lines: [String] { text.split(separator: "\n").map(String.init) }
        var json: JSON { (try? JSON(parsing: text)) ?? .null }
        var id: String? { request.headers["Pollerd-Message-Id"] ?? request.headers["Pollerd-Event-Id"] }
    }

    /// Nil never answers.
    var answer: (HTTPRequest) -> HTTPResponse? = { _ in HTTPResponse(status: 200) }
    private(set) var calls: [Call] = []
    private(set) var courier: Courier?

    private var configuration: Configuration
    private let folder =
        (FileManager.default.fileExists(atPath: "/dev/shm") ? "/dev/shm" : "/tmp") + "/pollerd-\(UUID())"
    private let disk: SQLiteStore
    private var store: AsyncStore?
    private var scheduler = VirtualScheduler()
    private var boot: (instant: Instant, time: Timestamp)
    private var clockError = Duration.zero
    private var failing: Set<String> = []

    init(
        _ keys: String, feeds: [String] = ["a", "b", "c"], provider: String = "json",
        from start: String = "2026-01-01T12:00:00Z"
    ) throws {
        configuration = try config(keys, feeds: feeds, provider: provider)
        disk = try SQLiteStore.open(folder: folder)
        boot = (scheduler.now, try time(start))
        try restart()
    }

    deinit { try? FileManager.default.removeItem(atPath: folder) }

    var now: Timestamp { boot.time + boot.instant.duration(to: scheduler.now) }
    var texts: [String] { calls.map(\.text) }
    var times: [String] { calls.map(\.time.wholeSeconds) }

    func advance(by duration: Duration) { scheduler.advance(by: duration) }

    func advance(to text: String) throws { advance(by: try time(text) - now) }

    /// A kill, and a start `downtime` later, with other keys if there are any.
    func restart(after downtime: Duration = .zero, keys: String? = nil) throws {
        if let keys { configuration = try config(keys, feeds: names) }
        let start = now + downtime
        scheduler = VirtualScheduler()
        boot = (scheduler.now, start)
        let weak = Weak(rig: self)
        let environment = Environment(
            scheduler: scheduler,
            workers: Environment.Workers(
                writing: weak, quickComparing: weak, comparing: weak, quickReading: weak, slowReading: weak,
                scanning: weak, history: weak, fetching: weak),
            wallClock: { [unowned self] in now + clockError }, entropy: { .max / 3 }, report: { _, _ in })
        let store = try AsyncStore(disk, limits: configuration.storeLimits, environment: environment)
        let sink = try #require(configuration.sinks.first)
        guard case .webhook(let target) = sink.target else { return }
        let context = SinkContext(
            environment: environment, reactor: try Reactor(), transport: weak, userAgent: { "test" }, socket: "",
            feeds: weak)
        self.store = store
        courier = Courier(
            sink, from: try store.readAtStart(Place.all)[sink.key],
            outlet: Webhook(sink: sink, target: target, context: context), store: store, feeds: weak,
            environment: environment)
        advance(by: .zero)
    }

    func setClockError(_ error: Duration) {
        clockError = error
        courier?.clockDidJump()
        advance(by: .zero)
    }

    // MARK: Events

    func emit(_ events: [NewEvent], writes: [Write] = []) {
        var commit = Commit(writes)
        commit.events = events
        store?.commits.submit(commit)
        advance(by: .zero)
    }

    func event(_ type: EventType, _ feed: String, _ words: String, name: String? = nil, changes: JSON? = nil)
        -> NewEvent
    {
        NewEvent(type, feed: feed, time: now + clockError, name: name, summary: "\(feed): \(words)", changes: changes)
    }

    /// A `changed` event whose summary ends in `words`.
    func change(_ feed: String, _ words: String) {
        emit([event(.changed, feed, words, changes: [["op": "changed", "path": "/v", "old": 0, "new": JSON(words)]])])
    }

    /// A `changed` event with the summary that a poll would give it, and the data that goes with it.
    func change(_ feed: String, changes: JSON, data: JSON? = nil) {
        let parsed = changes.eachElement.compactMap(Change.init)
        let summary = recipe(of: feed)?.summary(feed: feed, changes: parsed, data: data ?? .null) ?? ""
        let version = data.map { Write.version(feed: feed, Version.make($0, at: now, after: nil).row) }
        emit(
            [NewEvent(.changed, feed: feed, time: now, summary: summary, changes: changes)],
            writes: version.map { [$0] } ?? [])
    }

    func fail(_ feed: String) {
        failing.insert(feed)
        emit([event(.failed, feed, "failing: no route")])
    }

    func recover(_ feed: String) {
        failing.remove(feed)
        emit([event(.recovered, feed, "recovered")])
    }

    // MARK: As the sink's surroundings

    var names: [String] { configuration.feeds.map(\.name) }
    var settledFeeds: [String] { names }
    var updates: AnyPublisher<String, Never> { Empty().eraseToAnyPublisher() }

    func recipe(of feed: String) -> Recipe? { configuration.feeds.first { $0.name == feed }?.recipe }

    func isInOutage(_ feed: String) -> Bool { failing.contains(feed) }

    func readSnapshot(of feed: String, done: @escaping ([UInt8]?) -> Void) { done(nil) }

    func status(of feed: String) -> FeedStatus? {
        guard let config = configuration.feeds.first(where: { $0.name == feed }) else { return nil }
        return FeedStatus(config: config, state: isInOutage(feed) ? .failing : .ok, headline: "news of \(feed)")
    }

    func send(_ request: HTTPRequest, into _: BodyStream?, completion: @escaping HTTPClient.Completion) -> Cancellation
    {
        calls.append(Call(time: now, request: request))
        guard let response = answer(request) else { return Cancellation() }
        return Cancellation(scheduler.schedule(at: scheduler.now) { completion(.success(response)) }.cancel)
    }

    func run<Output: Sendable>(_ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void) {
        let output = work()
        scheduler.schedule { deliver(output) }
    }

    /// A running sink lives for ever, and must not keep the rig from removing its folder.
    private final class Weak: HTTPTransport, Worker, FeedDirectory {
        unowned let rig: Rig

        init(rig: Rig) { self.rig = rig }

        var names: [String] { rig.names }
        var settledFeeds: [String] { rig.settledFeeds }
        var updates: AnyPublisher<String, Never> { rig.updates }

        func recipe(of feed: String) -> Recipe? { rig.recipe(of: feed) }
        func status(of feed: String) -> FeedStatus? { rig.status(of: feed) }
        func isInOutage(_ feed: String) -> Bool { rig.isInOutage(feed) }
        func readSnapshot(of feed: String, done: @escaping ([UInt8]?) -> Void) { done(nil) }
        func config(of feed: String) -> FeedConfig? { rig.status(of: feed)?.config }

        func readData<Output: Sendable>(
            of feed: String, _ shape: @escaping @Sendable (JSON?) -> Output, done: @escaping (Output?) -> Void
        ) {
            done(nil)
        }

        func send(_ request: HTTPRequest, into _: BodyStream?, completion: @escaping HTTPClient.Completion)
            -> Cancellation
        {
            rig.send(request, into: nil, completion: completion)
        }

        func run<Output: Sendable>(_ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void) {
            rig.run(work, then: deliver)
        }
    }
}

/// The change that adds a news item.
func added(_ id: String, title: String? = nil, url: String? = nil) -> JSON {
    let title = JSON(title ?? "Story \(id)")
    let item: JSON = ["id": JSON(id), "title": title, "url": JSON(url ?? "https://news.test/\(id)")]
    return ["op": "added", "path": JSON("/items/id=\(id)"), "label": title, "new": item]
}
