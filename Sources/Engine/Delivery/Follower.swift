import Polling
import Store

package enum Delivery {
    case taken
    /// Worth another try, no sooner than `wait`.
    case failed(String, wait: Duration? = nil)
    /// Will never work for these events, which are skipped.
    case rejected(String)
}

/// Somewhere that events go: the journal, or a sink.
package protocol Destination: AnyObject {
    var type: String { get }
    /// The most events that one delivery takes.
    var batchSize: Int { get }
    /// `attempt` counts from 1. `done` is not called if the result is cancelled.
    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)?
    func close()
}

/// A stored cursor over the event log, which hands a destination each event at least once, in order.
package final class Follower {
    private static let backoff = Backoff(initial: .seconds(1), maximum: .seconds(300))

    package let name: String
    package let destination: any Destination
    package private(set) var cursor: Int64
    /// Why delivery fails, while it does.
    package private(set) var error: String?
    /// Called whenever the cursor moves.
    package var onProgress: (() -> Void)?

    private let key: String
    private let engine: Engine
    private var chain: AnyCancellable?
    private var work: (any Cancellable)?

    /// - Parameters:
    ///   - key: the name of the stored cursor. Without one, the follower starts at the newest event.
    ///   - narrow: cuts an event down to what the destination wants of it, if anything.
    package init(
        name: String, key: String, cursor: Int64?, destination: any Destination, filter: EventFilter = EventFilter(),
        narrow: @escaping (Event) -> Event? = { $0 }, engine: Engine
    ) {
        (self.name, self.key, self.destination, self.engine) = (name, key, destination, engine)
        self.cursor = min(cursor ?? .max, engine.events.span.newest)
        // Stored at once, since only a stored cursor keeps its events from being pruned.
        engine.ledger.submit(Commit([.cursor(self.cursor, of: key)]))
        let subscriber = OneAtATime<EventLog.PageResult> { [self] result, next in
            switch result {
            case .success(let page): take(page, events: page.events.compactMap(narrow), then: next)
            case .failure(let failure):
                fail(failure.description)
                next()
            }
        }
        chain = AnyCancellable(subscriber)
        engine.events.pages(after: self.cursor, matching: filter, limit: destination.batchSize).subscribe(subscriber)
    }

    package var lag: Int64 { engine.events.span.newest - cursor }

    package func stop() {
        chain = nil
        work?.cancel()
        destination.close()
    }

    /// Stops, and removes the cursor, which would otherwise keep events from being pruned.
    package func retire() {
        stop()
        engine.ledger.withdrawUnhurried(key: key)
        engine.ledger.submit(Commit([.note(.cursor, name: key, value: nil)]))
    }

    private func take(_ page: EventPage, events: [Event], then next: @escaping () -> Void) {
        if let missed = page.missed {
            engine.world.report(
                .warning, "\(label): events \(missed.lowerBound) to \(missed.upperBound) were pruned before delivery")
        }
        deliver(events, attempt: 1) { [self] in
            cursor = page.through
            engine.ledger.submitUnhurried(.cursor(cursor, of: key), key: key)
            onProgress?()
            // A sink's deliveries have effects, so a kill should repeat one at most.
            if destination.batchSize == 1 && !events.isEmpty && engine.ledger.failure == nil {
                engine.ledger.submit(Commit(), done: next)
            } else {
                next()
            }
        }
    }

    private func deliver(_ events: [Event], attempt: Int, then proceed: @escaping () -> Void) {
        guard let first = events.first else { return proceed() }
        var isOver = false
        let delivery = destination.deliver(events, attempt: attempt) { [self] outcome in
            (isOver, work) = (true, nil)
            guard chain != nil else { return }
            switch outcome {
            case .taken:
                if error != nil { engine.world.report(.notice, "\(label): delivering again") }
                error = nil
                proceed()
            case .rejected(let cause):
                engine.world.report(.error, "\(label): skipped event \(first.id): \(cause)")
                error = nil
                proceed()
            case .failed(let cause, let wait):
                fail(cause)
                let delay = max(
                    engine.world.delay(Self.backoff, afterFailures: attempt), min(wait ?? .zero, Host.longestHold))
                work = engine.world.scheduler.schedule(at: engine.world.scheduler.now + delay) { [self] in
                    deliver(events, attempt: attempt + 1, then: proceed)
                }
            }
        }
        if !isOver { work = delivery }
    }

    private func fail(_ cause: String) {
        if error == nil { engine.world.report(.warning, "\(label): \(cause); events wait, and it will be tried again") }
        error = cause
    }

    private var label: String { key == name ? name : "sink \(name)" }
}
