import Config
import Documents
import Engine
import Feeds
import Fetching
import HTTP
import Platform
import Timekeeping

/// Polls a feed once, on this thread, with no daemon and no stored state. For a derived feed it polls the inputs.
package final class Trial {
    private let configuration: Configuration
    private let feedsByName: [String: FeedConfig]
    private var outcomes: [String: Result<Reading, PollError>] = [:]

    /// `onTrace` is told of each request and reply.
    package static func poll(_ feed: FeedConfig, in configuration: Configuration, onTrace: ((Trace) -> Void)? = nil)
        throws -> Reading
    {
        let trial = Trial(configuration)
        let needed = trial.feeds(behind: feed)
        try trial.fetch(needed.filter { $0.origin != .feeds }, onTrace: onTrace)
        let levels = configuration.graph.levels
        let derived = needed.filter { $0.origin == .feeds }.sorted {
            levels[$0.name, default: 0] < levels[$1.name, default: 0]
        }
        for feed in derived { trial.outcomes[feed.name] = Result { () throws(PollError) in try trial.derive(feed) } }

        var reading = try trial.outcome(of: feed.name).get()
        for input in needed {
            guard case .failure(let error) = trial.outcome(of: input.name) else { continue }
            reading.warnings.append("\(input.name) is left out, since it fails: \(error.message)")
        }
        return reading
    }

    private init(_ configuration: Configuration) {
        self.configuration = configuration
        feedsByName = Dictionary(configuration.feeds.map { ($0.name, $0) }) { first, _ in first }
    }

    private func inputs(of feed: FeedConfig) -> [String] { configuration.graph.inputs[feed.name] ?? [] }

    private func outcome(of name: String) -> Result<Reading, PollError> {
        outcomes[name] ?? .failure(PollError(.network, "the poll was interrupted"))
    }

    /// The feed and all that it is made of, each once.
    private func feeds(behind feed: FeedConfig) -> [FeedConfig] {
        var found = [feed]
        var seen: Set = [feed.name]
        var next = 0
        while next < found.count {
            found += inputs(of: found[next]).filter { seen.insert($0).inserted }.compactMap { feedsByName[$0] }
            next += 1
        }
        return found
    }

    private func fetch(_ feeds: [FeedConfig], onTrace: ((Trace) -> Void)?) throws {
        let reactor = try Reactor()
        let fetcher = Fetcher(
            transport: HTTPClient(reactor: reactor), notes: SourceNotes(), environment: .live(on: reactor) { _, _ in },
            reactor: reactor)
        fetcher.dispatcher.onTrace = onTrace
        fetcher.apply(configuration)
        for feed in feeds {
            fetcher.source(for: feed, isEdited: false).pollOnce(reading: feed.recipe) { [self] result in
                outcomes[feed.name] = result
                if outcomes.count == feeds.count { reactor.stop() }
            }
        }
        if outcomes.count < feeds.count { reactor.run() }
    }

    private func derive(_ feed: FeedConfig) throws(PollError) -> Reading {
        let members = inputs(of: feed).compactMap { name in
            (try? outcome(of: name).get()).map { (name: name, value: $0.data) }
        }
        return try feed.recipe.read(Reply(body: JSON(members: members).bytes, receivedAt: .now))
    }
}
