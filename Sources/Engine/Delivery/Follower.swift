import Polling
import Store
import Timekeeping

/// The events that a follower has given up on since it started.
package struct Skips: Sendable {
    package let count: Int
    package let lastEventID: Int64
    package let lastTime: Timestamp
    package let lastReason: String
    /// Whether nothing has been delivered since the last.
    package fileprivate(set) var isOngoing = true
}

/// How far a follower has got.
package struct FollowerStatus: Sendable {
    package let name: String
    package let type: String
    /// The last event that it has taken.
    package let cursor: Int64
    /// How many events it has yet to take.
    package let lag: Int64
    /// Why delivery fails, while it does.
    package let error: String?
    /// Nil if it has skipped nothing.
    package let skips: Skips?
    /// A trouble that holds up no event, while it lasts.
    package let warning: String?
}

/// A stored cursor over the event log, which hands a destination each event at least once, in order.
package final class Follower {
    package enum Choice {
        case deliver(EventBatch)
        /// The events were let go while they waited for room, and now there is some.
        case readAgain
    }

    /// Cuts events down to what the destination wants of them. It may call `done` before it returns, or later.
    package typealias Choose = (_ events: [Event], _ done: @escaping (Choice) -> Void) -> Void

    private static let backoff = Backoff(initial: .seconds(1), maximum: .seconds(300))

    /// Called whenever the cursor moves.
    package var onProgress: (() -> Void)?

    private let name: String
    private let key: String
    private let destination: any Destination
    private let filter: EventFilter
    /// Nil once it has been stopped.
    private var choose: Choose?
    private let store: AsyncStore
    private let environment: Environment
    private var cursor: Int64
    private var error: String?
    private var skips: Skips?
    /// Which try this is at delivering the events after the cursor.
    private var attempt = 1
    /// Nil once it has been stopped.
    private var pages: OneAtATime<EventLog.PageResult>?
    /// The delivery under way, or the wait before the next attempt.
    private var work: (any Cancellable)?

    /// - Parameters:
    ///   - key: The name of the stored cursor, and what messages call the follower.
    ///   - cursor: The last event that it has taken. Without one, it starts at the newest event.
    package init(
        name: String, key: String, cursor: Int64?, destination: any Destination, filter: EventFilter = EventFilter(),
        choose: @escaping Choose = { events, done in done(.deliver(EventBatch(events))) }, store: AsyncStore,
        environment: Environment
    ) {
        self.name = name
        self.key = key
        self.destination = destination
        self.filter = filter
        self.choose = choose
        self.store = store
        self.environment = environment
        self.cursor = min(cursor ?? .max, store.events.span.newest)
        // Stored at once, since only a stored cursor keeps its events from being pruned.
        store.commits.submit(Commit([.cursor(self.cursor, of: key)]))
        follow()
    }

    package var status: FollowerStatus {
        FollowerStatus(
            name: name, type: destination.type, cursor: cursor, lag: store.events.span.newest - cursor, error: error,
            skips: skips, warning: destination.warning)
    }

    package func stop() {
        pages.take()?.cancel()
        choose = nil
        work?.cancel()
        destination.close()
    }

    /// Stops, and removes the cursor.
    package func retire() {
        stop()
        store.removeCursors([key])
    }

    /// Reads on from the cursor.
    private func follow() {
        pages?.cancel()
        let subscriber = OneAtATime<EventLog.PageResult> { [self] result in
            switch result {
            case .success(let page):
                take(page)
            case .failure(let failure):
                fail(failure.description)
                pages?.requestNext()
            }
        }
        pages = subscriber
        store.events.pages(after: cursor, matching: filter, limit: destination.batchSize).subscribe(subscriber)
    }

    private func take(_ page: EventPage) {
        if let missed = page.missed {
            environment.report(
                .warning, "\(key): events \(missed.lowerBound) to \(missed.upperBound) were pruned before delivery")
        }
        // The page is not kept, since it may hold a copy of a large event that the batch shares with other followers.
        choose?(page.events) { [self, through = page.through] choice in
            guard pages != nil else { return }
            guard case .deliver(let batch) = choice else { return follow() }
            let hasEffects = destination.batchSize == 1 && !batch.events.isEmpty
            deliver(batch) { [self] in advance(to: through, afterEffects: hasEffects) }
        }
    }

    private func advance(to eventID: Int64, afterEffects: Bool) {
        cursor = eventID
        attempt = 1
        store.commits.submitDeferred(.cursor(cursor, of: key), key: key)
        onProgress?()
        // A sink's deliveries have effects, so the next waits for the cursor: a kill then repeats one at most.
        if afterEffects && store.failure == nil {
            store.commits.submit(Commit()) { [self] in pages?.requestNext() }
        } else {
            pages?.requestNext()
        }
    }

    private func deliver(_ batch: EventBatch, then proceed: @escaping () -> Void) {
        guard !batch.events.isEmpty else { return proceed() }
        var hasEnded = false
        let delivery = destination.deliver(batch.events, attempt: attempt) { [self] outcome in
            hasEnded = true
            work = nil
            guard pages != nil else { return }
            switch outcome {
            case .taken:
                if error != nil { environment.report(.notice, "\(key): delivering again") }
                error = nil
                skips?.isOngoing = false
                proceed()
            case .rejected(let cause):
                for event in batch.events { skip(event, because: cause) }
                error = nil
                proceed()
            case .failed(let cause, let wait):
                fail(cause)
                let delay = max(environment.delay(Self.backoff, afterFailures: attempt), wait ?? .zero)
                attempt += 1
                // A batch that takes room is let go meanwhile, so that a sink which is down keeps no other waiting.
                let kept = batch.takesRoom ? nil : batch
                work = environment.scheduler.schedule(at: environment.scheduler.now + delay) { [self] in
                    if let kept { deliver(kept, then: proceed) } else { follow() }
                }
            }
        }
        if !hasEnded { work = delivery }
    }

    private func skip(_ event: Event, because cause: String) {
        environment.report(.error, "\(key): skipped event \(event.id): \(cause)")
        let earlier = skips?.count ?? 0
        skips = Skips(count: earlier + 1, lastEventID: event.id, lastTime: environment.now, lastReason: cause)
    }

    private func fail(_ cause: String) {
        if error == nil { environment.report(.warning, "\(key): \(cause); events wait, and it will be tried again") }
        error = cause
    }
}

extension AsyncStore {
    /// Forgets followers that have gone, whose cursors would otherwise keep events from being pruned.
    package func removeCursors(_ keys: some Collection<String>) {
        for key in keys { commits.cancelDeferred(key: key) }
        commits.submit(Commit(keys.map { .note(.cursor, name: $0, value: nil) }))
    }
}
