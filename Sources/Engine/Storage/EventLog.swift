import Platform
import Polling
import Store

package struct EventPage: Sendable {
    package var events: [Event]
    /// The id that the reader has now got to, events that it did not want included.
    package var through: Int64
    /// The events that were pruned before the reader got to them.
    package var missed: ClosedRange<Int64>?
}

/// The stored events, which are the daemon's only queue: every reader is a cursor over them.
package final class EventLog {
    package typealias PageResult = Result<EventPage, StoreError>

    /// A page of events ends once it is this large, so that a reader costs bounded memory.
    package static let pageBytes = 256 << 10
    private static let recentBytes = 512 << 10
    private static let pauseAfterFailure = Duration.seconds(5)

    package private(set) var span: EventSpan
    private let reads: AsyncStore.Reads
    private let scheduler: any Scheduler
    /// The newest events, so that readers who keep up never touch the disk.
    private var recent: ArraySlice<Event> = []
    private var recentSize = 0
    private var waiters: [Int: () -> Void] = [:]
    private var waiterCount = 0

    init(span: EventSpan, reads: AsyncStore.Reads, scheduler: any Scheduler) {
        self.span = span
        self.reads = reads
        self.scheduler = scheduler
    }

    /// Moves on to what this daemon or another has stored. `events` are new ones, but need not be all of them.
    func append(_ events: [Event], span: EventSpan) {
        let newCount = span.newest - self.span.newest
        self.span = span
        guard newCount != 0 else { return }
        if events.count == newCount, events.last?.id == span.newest {
            remember(events)
        } else {
            // Those in memory must lead up to the newest without a gap.
            recent = []
            recentSize = 0
        }
        wakeWaiters()
    }

    private func wakeWaiters() {
        for key in Array(waiters.keys) { waiters.removeValue(forKey: key)?() }
    }

    /// Pages from `after` on, for ever, each read only when the subscriber asks for it. A page may be empty.
    package func pages(after: Int64, matching filter: EventFilter, limit: Int) -> some Publisher<PageResult, Never> {
        var cursor = after
        var pause = Duration.zero
        return LongPollingPublisher<PageResult>.Results(
            scheduler: scheduler, nextStart: { [scheduler] in scheduler.now + pause },
            poll: { [self] done in
                whenThereAreEvents(after: cursor) { [self] in
                    page(after: cursor, matching: filter, limit: limit) { result in
                        let page = try? result.get()
                        cursor = page?.through ?? cursor
                        pause = page == nil ? Self.pauseAfterFailure : .zero
                        done(result)
                    }
                }
            })
    }

    /// The events that there are now. `done` may be called before this returns.
    package func page(
        after: Int64, matching filter: EventFilter, limit: Int, bytes: Int = pageBytes,
        done: @escaping (PageResult) -> Void
    ) {
        let newest = span.newest
        let newestNotInMemory = recent.first.map { $0.id - 1 } ?? newest
        if after >= newestNotInMemory {
            return done(.success(recentPage(after: after, matching: filter, limit: limit)))
        }
        reads.run(
            bytes: nil,
            { reader throws(StoreError) in
                let pruned = try reader.eventSpan().prunedThrough
                let events = try reader.events(
                    after: after, through: newest, matching: filter, limit: limit, bytes: bytes)
                let isFull = events.count == limit || events.byteCount >= bytes
                let last = events.last?.id ?? after
                // A store need not know a filter's `feedTest`.
                let wanted = filter.feedTest.map { test in events.filter { test($0.feed) } } ?? events
                return EventPage(
                    events: wanted, through: isFull ? last : max(newest, pruned),
                    missed: pruned > after ? (after + 1)...pruned : nil)
            }, then: done)
    }

    private func recentPage(after: Int64, matching filter: EventFilter, limit: Int) -> EventPage {
        let unread = recent.suffix(Int(max(span.newest - after, 0)))
        let wanted = unread.lazy.filter { filter.admits(feed: $0.feed, type: $0.type, time: $0.time) }
        let events = Array(wanted.prefix(limit))
        let last = events.last?.id ?? after
        return EventPage(events: events, through: events.count == limit ? last : span.newest)
    }

    private func remember(_ events: [Event]) {
        // A slice keeps the elements that it has dropped, until it is copied.
        if recent.startIndex > recent.count { recent = Array(recent)[...] }
        recent += events
        recentSize += events.byteCount
        while recentSize > Self.recentBytes, let oldest = recent.popFirst() { recentSize -= oldest.bytes.count }
        if recent.isEmpty { recent = [] }
    }

    /// `action` may be called before this returns.
    package func whenThereAreEvents(after id: Int64, _ action: @escaping () -> Void) -> Cancellation? {
        guard id >= span.newest else {
            action()
            return nil
        }
        waiterCount += 1
        let key = waiterCount
        waiters[key] = action
        return Cancellation { [self] in waiters[key] = nil }
    }
}

extension [Event] {
    fileprivate var byteCount: Int { reduce(0) { $0 + $1.bytes.count } }
}
