import Polling
import Store

/// A stored cursor over the event log, which hands a destination each event at least once, in order.
package final class Follower {
    package enum Choice {
        case deliver(EventBatch)
        /// The events were let go while they waited for room, and now there is some.
        case readAgain
    }

    /// Cuts events down to what the destination wants of them. It may call `done` before it returns, or later.
    package typealias Choose = (_ events: [Event], _ done: @escaping (Choice) -> Void) -> Void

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
    private var record: DeliveryRecord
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
        record = DeliveryRecord(key: key, environment: environment)
        store.start(cursor: self.cursor, note: nil, of: key)
        follow()
    }

    package var status: FollowerStatus {
        var status = FollowerStatus(name: name, type: destination.type, cursor: cursor, record: record, store: store)
        status.warning = destination.warning
        return status
    }

    package func stop() {
        pages.take()?.cancel()
        choose = nil
        work?.cancel()
        destination.close()
    }

    /// Reads on from the cursor.
    private func follow() {
        pages?.cancel()
        let subscriber = OneAtATime<EventLog.PageResult> { [self] result in
            switch result {
            case .success(let page):
                take(page)
            case .failure(let failure):
                record.noteTrouble(failure.description)
                pages?.requestNext()
            }
        }
        pages = subscriber
        store.events.pages(after: cursor, matching: filter, limit: destination.batchSize).subscribe(subscriber)
    }

    private func take(_ page: EventPage) {
        if let missed = page.missed { record.notePruned(missed) }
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
        store.move(cursor: cursor, of: key)
        onProgress?()
        // A sink's deliveries have effects, so the next waits for the cursor: a kill then repeats one at most.
        if afterEffects {
            store.afterStoringCursors { [self] in pages?.requestNext() }
        } else {
            pages?.requestNext()
        }
    }

    private func deliver(_ batch: EventBatch, then proceed: @escaping () -> Void) {
        guard !batch.events.isEmpty else { return proceed() }
        var hasEnded = false
        let delivery = destination.deliver(batch.events, attempt: record.attempt) { [self] outcome in
            hasEnded = true
            work = nil
            guard pages != nil else { return }
            switch outcome {
            case .taken:
                record.noteTaken()
                proceed()
            case .rejected(let cause):
                for event in batch.events { record.noteSkip(lastEventID: event.id, because: cause) }
                proceed()
            case .failed(let cause, let wait):
                let delay = record.noteFailure(cause, wait: wait)
                // A batch that takes room is let go meanwhile, so that a sink which is down keeps no other waiting.
                let kept = batch.takesRoom ? nil : batch
                work = environment.scheduler.schedule(at: environment.scheduler.now + delay) { [self] in
                    if let kept { deliver(kept, then: proceed) } else { follow() }
                }
            }
        }
        if !hasEnded { work = delivery }
    }
}
