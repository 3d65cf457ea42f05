import Config
import Documents
import Engine
import Feeds
import Platform
import Polling
import Store

/// Cuts events down for all the sinks: off the loop, and so that sinks which get the same large event share one copy.
/// Different large events, and different cuts of one, take turns in the backlog's room for events.
final class Chooser {
    /// Room for one event as one filter cuts it. All the sinks that want just that wait for it together.
    final class Reservation {
        fileprivate let claim: Room.Claim
        /// Nil once there is room.
        fileprivate var waiters: [() -> Void]? = []

        /// No sink joins it later, or those that keep trying a receiver which is down would hold it for ever.
        fileprivate var closesAt: Instant?
        fileprivate let order: Order

        fileprivate init(for order: Order, in room: Room) {
            self.order = order
            claim = Room.Claim(in: room)
        }
    }

    /// Tells the versions of an event apart.
    private struct Version: Hashable, Sendable {
        let eventID: Int64
        /// Of what a filter left of the event. Nil for the event as it is stored.
        var digest: Digest?
    }

    /// Sinks with the same order get the same version.
    fileprivate struct Order: Hashable {
        let eventID: Int64
        var ops: Set<String>?
        var paths: [String]?
    }

    private struct Weak<Object: AnyObject> {
        weak var object: Object?
    }

    /// Filtering an event up to this size takes a small part of a millisecond, and a copy costs little.
    private static let smallEvent = 4 << 10
    private static let mediumEvent = 256 << 10

    private let feeds: any FeedDirectory
    private let reactor: Reactor
    private let scheduler: any Scheduler
    private let room: Room
    /// One for each size, so that a large event holds up only other large ones.
    private let mediumWorker, largeWorker: ThreadWorker
    /// What sinks are delivering now.
    private var shared: [Version: Weak<EventBatch>] = [:]
    private var reservations: [Order: Weak<Reservation>] = [:]

    init(context: SinkContext) {
        feeds = context.feeds
        reactor = context.reactor
        scheduler = context.scheduler
        room = context.environment.backlog.events
        mediumWorker = ThreadWorker("filter", reactor: context.reactor)
        largeWorker = ThreadWorker("filter-large", reactor: context.reactor)
    }

    /// The way in which one sink's follower chooses.
    func choosing(for sink: SinkConfig) -> Follower.Choose {
        // Kept while the follower reads the event again.
        var awaited: Reservation?
        return { [self] events, done in
            let kept = awaited.take()
            // A sink takes one event at a time.
            guard let event = events.first, sink.wants(alertOf: event) else { return done(.deliver(EventBatch([]))) }
            let reservation = reserveRoom(for: event, sink: sink, kept: kept)
            guard let reservation, reservation.waiters != nil else {
                return choose(from: event, for: sink, in: reservation) { done(.deliver($0)) }
            }
            reservation.waiters?.append { [unowned reservation] in
                awaited = reservation
                done(.readAgain)
            }
        }
    }

    /// Nil if the event needs no room of its own.
    private func reserveRoom(for event: Event, sink: SinkConfig, kept: Reservation?) -> Reservation? {
        guard event.bytes.count > EventBatch.largestUncounted else { return nil }
        let narrows = sink.narrows(event)
        let order = narrows ? Order(eventID: event.id, ops: sink.ops, paths: sink.paths) : Order(eventID: event.id)
        if let kept, kept.order == order { return kept }
        if let other = reservations[order]?.object, other.closesAt.map({ scheduler.now < $0 }) ?? true { return other }

        let reservation = Reservation(for: order, in: room)
        reservations = reservations.filter { $0.value.object != nil }
        reservations[order] = Weak(object: reservation)
        // A filter holds the event and what it makes of it.
        reservation.claim.grow(to: (narrows ? 2 : 1) * event.bytes.count) { [scheduler] in
            reservation.closesAt = scheduler.now + SinkContext.deliveryTimeout
            for waiter in reservation.waiters.take() ?? [] { waiter() }
        }
        return reservation
    }

    /// Gives what the sink wants of the event, which may be nothing. `done` may be called before this returns.
    private func choose(
        from event: Event, for sink: SinkConfig, in reservation: Reservation?, done: @escaping (EventBatch) -> Void
    ) {
        let recipe = feeds.recipe(of: event.feed)
        if event.bytes.count <= Self.smallEvent {
            let narrowed = sink.narrow(event, recipe: recipe)
            return done(EventBatch(narrowed.map { [$0] } ?? []))
        }
        let whole = share(event, as: Version(eventID: event.id))
        guard sink.narrows(event) else { return done(batch(whole, holding: reservation)) }

        let worker = event.bytes.count <= Self.mediumEvent ? mediumWorker : largeWorker
        worker.run { () -> (event: Event, version: Version)? in
            guard let event = whole.events.first, let narrowed = sink.narrow(event, recipe: recipe) else { return nil }
            return (narrowed, Version(eventID: event.id, digest: Digest(of: narrowed.bytes)))
        } then: { [self] result in
            guard let (narrowed, version) = result else { return done(EventBatch([])) }
            // Another filter may have left the same, and has room for it.
            if let batch = shared[version]?.object { return done(batch) }
            reservation?.claim.resize(to: narrowed.bytes.count)
            let needsRoom = narrowed.bytes.count > EventBatch.largestUncounted
            let batch = batch(EventBatch([narrowed]), holding: needsRoom ? reservation : nil)
            remember(batch, as: version)
            done(batch)
        }
    }

    /// The batch that another sink holds of this version, or else a new one.
    private func share(_ event: Event, as version: Version) -> EventBatch {
        if let batch = shared[version]?.object { return batch }
        let batch = EventBatch([event])
        remember(batch, as: version)
        return batch
    }

    private func remember(_ batch: EventBatch, as version: Version) {
        shared = shared.filter { $0.value.object != nil }
        shared[version] = Weak(object: batch)
    }

    /// The same events, in a batch that keeps `batch` and the reservation for as long as it lives.
    private func batch(_ batch: EventBatch, holding reservation: Reservation?) -> EventBatch {
        guard let reservation else { return batch }
        let release = reactor.callback { (_: Void) in withExtendedLifetime((batch, reservation)) {} }
        return EventBatch(batch.events) { release(()) }
    }
}
