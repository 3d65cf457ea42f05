import Config
import Engine
import Feeds
import Platform

package enum Trial {
    /// Polls the feed once, on this thread, with no daemon and no stored state.
    package static func poll(_ feed: FeedConfig, in configuration: Configuration) throws -> Reading {
        let reactor = try Reactor()
        var outcome: Result<Reading, PollError> = .failure(PollError(.network, "the poll was interrupted"))
        pollOnce(feed, in: configuration, world: .live(on: reactor) { _, _ in }) { result in
            outcome = result
            reactor.stop()
        }
        reactor.run()
        return try outcome.get()
    }
}
