import Config
import Documents
import Engine
import Feeds
import Platform
import Store

/// Cuts events down for all the sinks: off the loop, and so that sinks which get the same large event share one copy.
final class Chooser {
    /// Tells the versions of an event apart.
    private struct Version: Hashable, Sendable {
        let eventID: Int64
        /// Of what a filter left of the event. Nil for the event as it is stored.
        var digest: Digest?
    }

    private struct WeakBatch {
        weak var batch: EventBatch?
    }

    /// Filtering an event up to this size takes a small part of a millisecond, and a copy costs little.
    private static let smallEvent = 4 << 10
    private static let mediumEvent = 256 << 10

    private let feeds: any FeedDirectory
    /// One for each size, so that a large event holds up only other large ones.
    private let mediumWorker, largeWorker: ThreadWorker
    /// What sinks are delivering now.
    private var shared: [Version: WeakBatch] = [:]

    init(context: SinkContext) {
        feeds = context.feeds
        mediumWorker = ThreadWorker("filter", reactor: context.reactor)
        largeWorker = ThreadWorker("filter-large", reactor: context.reactor)
    }

    /// Gives what the sink wants of the event, which may be nothing. `done` may be called before this returns.
    func choose(from event: Event, for sink: SinkConfig, done: @escaping (EventBatch) -> Void) {
        let recipe = feeds.recipe(of: event.feed)
        if event.bytes.count <= Self.smallEvent {
            let narrowed = sink.narrow(event, recipe: recipe)
            return done(EventBatch(narrowed.map { [$0] } ?? []))
        }
        let whole = share([event], as: Version(eventID: event.id))
        guard sink.narrows(event) else { return done(whole) }

        let worker = event.bytes.count <= Self.mediumEvent ? mediumWorker : largeWorker
        worker.run { () -> (event: Event, version: Version)? in
            guard let event = whole.events.first, let narrowed = sink.narrow(event, recipe: recipe) else { return nil }
            return (narrowed, Version(eventID: event.id, digest: Digest(of: narrowed.bytes)))
        } then: { [self] result in
            guard let result else { return done(EventBatch([])) }
            done(share([result.event], as: result.version))
        }
    }

    /// The batch that another sink holds of this version, or else a new one.
    private func share(_ events: [Event], as version: Version) -> EventBatch {
        if let batch = shared[version]?.batch { return batch }
        shared = shared.filter { $0.value.batch != nil }
        let batch = EventBatch(events)
        shared[version] = WeakBatch(batch: batch)
        return batch
    }
}
