import Config
import Engine
import Feeds
import Fetching
import HTTP
import Platform

package enum Trial {
    /// Polls the feed once, on this thread, with no daemon and no stored state.
    package static func poll(_ feed: FeedConfig, in configuration: Configuration) throws -> Reading {
        let reactor = try Reactor()
        let fetcher = Fetcher(
            transport: HTTPClient(reactor: reactor), notes: SourceNotes(), environment: .live(on: reactor) { _, _ in })
        fetcher.apply(configuration)
        var outcome: Result<Reading, PollError> = .failure(PollError(.network, "the poll was interrupted"))
        fetcher.source(for: feed, isEdited: false).pollOnce(reading: feed.recipe) { result in
            outcome = result
            reactor.stop()
        }
        reactor.run()
        return try outcome.get()
    }
}
