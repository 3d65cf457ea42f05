import Config
import Engine
import Feeds
import Fetching
import HTTP
import Platform

/// Makes one feed's request, on this thread, for a reply whose format is yet to be found.
package enum Probe {
    /// `configuration` gives the contact and the hosts' limits. `read` is given a reply of any status, and the feed's
    /// secrets are masked in its error.
    package static func fetch<Value>(
        _ feed: FeedConfig, in configuration: Configuration, onTrace: ((Trace) -> Void)?,
        read: (Reply) throws(PollError) -> Value
    ) throws -> Value {
        let reactor = try Reactor()
        let fetcher = Fetcher(
            transport: HTTPClient(reactor: reactor), notes: SourceNotes(), environment: .live(on: reactor) { _, _ in })
        fetcher.dispatcher.onTrace = onTrace
        fetcher.apply(configuration)
        var result: Fetched?
        fetcher.source(for: feed, isEdited: false).fetchOnce { fetched in
            result = fetched
            reactor.stop()
        }
        if result == nil { reactor.run() }
        guard let fetched = result else { throw PollError(.network, "the poll was interrupted") }
        return try fetched.readingReply(with: read)
    }
}
