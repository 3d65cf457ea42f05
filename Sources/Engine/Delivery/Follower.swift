import Polling
import Store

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
}

/// A stored cursor over the event log, which hands a destination each event at least once, in order.
package final class Follower {
    private static let backoff = Backoff(initial: .seconds(1), maximum: .seconds(300))

    /// Called whenever the cursor moves.
    package var onProgress: (() -> Void)?

    private let name: String
    private let key: String
    private let destination: any Destination
    private let store: AsyncStore
    private let environment: Environment
    private var cursor: Int64
    private var error: String?
    /// Nil once it has been stopped.
    private var pages: OneAtATime<EventLog.PageResult>?
    /// The delivery under way, or the wait before the next attempt.
    private var work: (any Cancellable)?

    /// - Parameters:
    ///   - key: The name of the stored cursor, and what messages call the follower.
    ///   - cursor: The last event that it has taken. Without one, it starts at the newest event.
    ///   - narrow: Cuts an event down to what the destination wants of it, if anything.
    package init(
        name: String, key: String, cursor: Int64?, destination: any Destination, filter: EventFilter = EventFilter(),
        narrow: @escaping (Event) -> Event? = { $0 }, store: AsyncStore, environment: Environment
    ) {
        self.name = name
        self.key = key
        self.destination = destination
        self.store = store
        self.environment = environment
        self.cursor = min(cursor ?? .max, store.events.span.newest)
        // Stored at once, since only a stored cursor keeps its events from being pruned.
        store.commits.submit(Commit([.cursor(self.cursor, of: key)]))
        let subscriber = OneAtATime<EventLog.PageResult> { [self] result in
            switch result {
            case .success(let page):
                take(page, events: page.events.compactMap(narrow))
            case .failure(let failure):
                fail(failure.description)
                pages?.requestNext()
            }
        }
        pages = subscriber
        store.events.pages(after: self.cursor, matching: filter, limit: destination.batchSize).subscribe(subscriber)
    }

    package var status: FollowerStatus {
        FollowerStatus(
            name: name, type: destination.type, cursor: cursor, lag: store.events.span.newest - cursor, error: error)
    }

    package func stop() {
        pages.take()?.cancel()
        work?.cancel()
        destination.close()
    }

    /// Stops, and removes the cursor.
    package func retire() {
        stop()
        store.removeCursors([key])
    }

    private func take(_ page: EventPage, events: [Event]) {
        if let missed = page.missed {
            environment.report(
                .warning, "\(key): events \(missed.lowerBound) to \(missed.upperBound) were pruned before delivery")
        }
        deliver(events, attempt: 1) { [self] in
            cursor = page.through
            store.commits.submitDeferred(.cursor(cursor, of: key), key: key)
            onProgress?()
            // A sink's deliveries have effects, so the next waits for the cursor: a kill then repeats one at most.
            if destination.batchSize == 1 && !events.isEmpty && store.failure == nil {
                store.commits.submit(Commit()) { [self] in pages?.requestNext() }
            } else {
                pages?.requestNext()
            }
        }
    }

    private func deliver(_ events: [Event], attempt: Int, then proceed: @escaping () -> Void) {
        guard let first = events.first else { return proceed() }
        var hasEnded = false
        let delivery = destination.deliver(events, attempt: attempt) { [self] outcome in
            hasEnded = true
            work = nil
            guard pages != nil else { return }
            switch outcome {
            case .taken:
                if error != nil { environment.report(.notice, "\(key): delivering again") }
                error = nil
                proceed()
            case .rejected(let cause):
                environment.report(.error, "\(key): skipped event \(first.id): \(cause)")
                error = nil
                proceed()
            case .failed(let cause, let wait):
                fail(cause)
                let delay = max(environment.delay(Self.backoff, afterFailures: attempt), wait ?? .zero)
                work = environment.scheduler.schedule(at: environment.scheduler.now + delay) { [self] in
                    deliver(events, attempt: attempt + 1, then: proceed)
                }
            }
        }
        if !hasEnded { work = delivery }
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
