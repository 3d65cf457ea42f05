import HTTP
import Polling
import Store

package struct EventPage {
    package var events: [Event]
    /// The id that the reader has now got to, events that it did not want included.
    package var through: Int64
    /// The events that were pruned before the reader got to them.
    package var missed: ClosedRange<Int64>?
}

/// The stored events, which are the daemon's only queue: every reader is a cursor over them.
package final class EventLog {
    package typealias PageResult = Result<EventPage, StoreError>

    private static let recentBytes = 512 << 10

    package private(set) var span: EventSpan
    private let store: Store
    private let world: Surroundings
    /// The newest events, so that readers who keep up never touch the disk.
    private var recent: ArraySlice<Event> = []
    private var recentSize = 0
    private var waiters: [Int: () -> Void] = [:]
    private var waiterCount = 0

    init(store: Store, span: EventSpan, world: Surroundings) {
        self.store = store
        self.span = span
        self.world = world
    }

    func append(_ events: [Event], span: EventSpan) {
        self.span = span
        guard !events.isEmpty else { return }
        if recent.startIndex > recent.count { recent = Array(recent)[...] }
        recent += events
        recentSize += events.reduce(0) { $0 + $1.bytes.count }
        while recentSize > Self.recentBytes, let oldest = recent.popFirst() { recentSize -= oldest.bytes.count }
        if recent.isEmpty { recent = [] }
        for key in Array(waiters.keys) { waiters.removeValue(forKey: key)?() }
    }

    /// Pages from `after` on, for ever, each read only when the subscriber asks for it. A page may be empty.
    package func pages(after: Int64, matching filter: EventFilter, limit: Int) -> some Publisher<PageResult, Never> {
        var cursor = after
        var pause = Duration.zero
        return LongPollingPublisher<PageResult>.Results(
            scheduler: world.scheduler, nextStart: { [world] in world.scheduler.now + pause },
            poll: { [self] done in
                whenThereAreEvents(after: cursor) { [self] in
                    page(after: cursor, matching: filter, limit: limit) { result in
                        let page = try? result.get()
                        cursor = page?.through ?? cursor
                        pause = page == nil ? .seconds(5) : .zero
                        done(result)
                    }
                }
            })
    }

    /// The events that there are now. `done` may be called before this returns.
    package func page(
        after: Int64, matching filter: EventFilter, limit: Int, bytes: Int = StoreReader.pageBytes,
        done: @escaping (PageResult) -> Void
    ) {
        let newest = span.newest
        if after >= (recent.first?.id ?? newest + 1) - 1 {
            let wanted = recent.suffix(Int(max(newest - after, 0))).lazy.filter {
                filter.admits(feed: $0.feed, type: $0.type, time: $0.time)
            }
            let events = Array(wanted.prefix(limit))
            return done(
                .success(EventPage(events: events, through: events.count == limit ? events.last?.id ?? after : newest)))
        }
        world.reading.run(
            { [store] in
                Result { () throws(StoreError) in
                    try store.read { reader throws(StoreError) in
                        let pruned = try reader.eventSpan().prunedThrough
                        let events = try reader.events(
                            after: after, through: newest, matching: filter, limit: limit, bytes: bytes)
                        let isFull = events.count == limit || events.reduce(0) { $0 + $1.bytes.count } >= bytes
                        return EventPage(
                            events: events, through: isFull ? events.last?.id ?? after : max(newest, pruned),
                            missed: pruned > after ? after + 1...pruned : nil)
                    }
                }
            }, then: done)
    }

    private func whenThereAreEvents(after id: Int64, _ action: @escaping () -> Void) -> Transfer? {
        guard id >= span.newest else {
            action()
            return nil
        }
        waiterCount += 1
        let key = waiterCount
        waiters[key] = action
        return Transfer { [self] in waiters[key] = nil }
    }
}
