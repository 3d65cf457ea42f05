import Config
import Documents
import Engine
import Feeds
import HTTP
import Platform
import Polling

/// What destinations need of the process that they run in.
package struct SinkContext {
    /// How long one delivery may take.
    static let deliveryTimeout = Duration.seconds(30)

    let environment: Environment
    let reactor: Reactor
    let transport: any HTTPTransport
    /// A reload may change it.
    let userAgent: () -> String
    /// The path of the daemon's socket.
    let socket: String
    let feeds: any FeedDirectory

    package init(
        environment: Environment, reactor: Reactor, transport: any HTTPTransport, userAgent: @escaping () -> String,
        socket: String, feeds: any FeedDirectory
    ) {
        self.environment = environment
        self.reactor = reactor
        self.transport = transport
        self.userAgent = userAgent
        self.socket = socket
        self.feeds = feeds
    }

    var scheduler: any Scheduler { environment.scheduler }
}

/// What a sink may know of the feeds, beyond their events.
package protocol FeedDirectory {
    /// The feeds that have something to show: data, a failure or a pause.
    var settledFeeds: [String] { get }
    /// The name of each such feed, whenever its snapshot has changed in more than its times.
    var updates: AnyPublisher<String, Never> { get }
    func recipe(of feed: String) -> Recipe?
    /// Every feed's name, in the order of the config.
    var names: [String] { get }
    func status(of feed: String) -> FeedStatus?
    /// Whether the last that was told of the feed's health is a `failed` event.
    func isInOutage(_ feed: String) -> Bool
    /// Gives the snapshot as JSON text, or nil if the feed has gone or its data cannot be read.
    func readSnapshot(of feed: String, done: @escaping ([UInt8]?) -> Void)
    /// As of the last reload, even if the feed has yet to take it up.
    func config(of feed: String) -> FeedConfig?
    /// Gives what `shape` makes of the data, off the loop if that is large. Nil if the feed has gone or cannot be read.
    func readData<Output: Sendable>(
        of feed: String, _ shape: @escaping @Sendable (JSON?) -> Output, done: @escaping (Output?) -> Void)
}
