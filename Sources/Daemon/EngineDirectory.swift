import API
import Config
import Documents
import Engine
import Feeds
import Notifying
import Polling

/// Shows the sinks the engine's feeds, in the socket's JSON.
struct EngineDirectory: FeedDirectory {
    let engine: Engine

    var settledFeeds: [String] { engine.feeds.filter { $0.state != .pending }.map(\.config.name) }

    var updates: AnyPublisher<String, Never> {
        engine.updates.filter { $0.state != .pending }.map(\.config.name).eraseToAnyPublisher()
    }

    func recipe(of feed: String) -> Recipe? { engine.feed(named: feed)?.config.recipe }

    var names: [String] { engine.feeds.map(\.config.name) }

    func status(of feed: String) -> FeedStatus? { engine.feed(named: feed)?.status }

    func isInOutage(_ feed: String) -> Bool { engine.feed(named: feed)?.isInOutage ?? false }

    func readSnapshot(of name: String, done: @escaping ([UInt8]?) -> Void) {
        guard let feed = engine.feed(named: name) else { return done(nil) }
        Snapshots(engine: engine).read(feed) { done(try? $0.get()) }
    }

    func config(of feed: String) -> FeedConfig? { engine.feed(named: feed)?.wantedConfig }

    func readData<Output: Sendable>(
        of name: String, _ shape: @escaping @Sendable (JSON?) -> Output, done: @escaping (Output?) -> Void
    ) {
        guard let feed = engine.feed(named: name) else { return done(nil) }
        feed.readData(shape) { done(try? $0.get()) }
    }
}
