import Documents
import Engine
import Polling
import Server
import Store

extension Routes {
    private static let maxPageEvents: Int64 = 1000
    private static let maxPageBytes = 4 << 20
    private static let streamPageEvents = 100
    /// How soon a stream tells its client that it has got past events that the client does not want.
    private static let progressDelay = Duration.seconds(1)
    private static let longestWait = Duration.seconds(3600)

    func events(_ exchange: Exchange, query: Query) throws(Problem) {
        let isStream = exchange.header("Accept")?.includes("text/event-stream") == true
        let filter = try Self.filter(query)
        let span = engine.store.events.span
        let asked = try query.integer("after", atLeast: 0)
        let resumed = try Self.lastEventID(of: exchange)
        let startsAtNewest = isStream && filter.since == nil
        let after = resumed ?? asked ?? (startsAtNewest ? span.newest : span.prunedThrough)
        if let store = query["store"], store != engine.store.id {
            throw gone("The state was wiped: this is another store.")
        }
        if after < span.prunedThrough { throw gone(after: after) }
        if after > span.newest { throw gone("There is no event \(after) yet; the newest is \(span.newest).") }
        if isStream { return try stream(exchange, after: after, filter: filter) }

        let limit = Int(min(try query.integer("limit", atLeast: 1) ?? .max, Self.maxPageEvents))
        let wait = min(try query.duration("wait") ?? .zero, Self.longestWait)
        if wait > .zero { try ensureRoomToWait() }
        let isFromOldest = asked == nil && resumed == nil
        engine.store.events.page(after: after, matching: filter, limit: limit, bytes: Self.maxPageBytes) {
            [self] result in
            var result = result
            if isFromOldest, case .success(var page) = result {
                page.missed = nil
                result = .success(page)
            }
            guard wait > .zero, case .success(let page) = result, page.isUneventful else {
                return answer(exchange, with: result, after: after)
            }
            hold(exchange, for: wait, after: page, filter: filter, limit: limit)
        }
    }

    /// Answers with the first wanted events after the empty page, or in the end with how far the log has got.
    private func hold(_ exchange: Exchange, for wait: Duration, after page: EventPage, filter: EventFilter, limit: Int)
    {
        var lastEmptyPage = page
        let timeout = RepeatingTimerPublisher(interval: wait, scheduler: engine.environment.scheduler)
            .map { EventLog.PageResult.success(lastEmptyPage) }
        let waiting = engine.store.events.pages(after: page.through, matching: filter, limit: limit)
            .filter { result in
                guard case .success(let page) = result, page.isUneventful else { return true }
                lastEmptyPage = page
                return false
            }
            .merge(with: timeout)
            .prefix(1)
            .sink { [self] in answer(exchange, with: $0, after: lastEmptyPage.through) }
        exchange.onEnd = waiting.cancel
    }

    private static func lastEventID(of exchange: Exchange) throws(Problem) -> Int64? {
        let name = "Last-Event-ID"
        return try Query([(name, exchange.header(name) ?? "")], knowing: [name]).integer(name, atLeast: 0)
    }

    private static func filter(_ query: Query) throws(Problem) -> EventFilter {
        let types = try query.list("type")?.map { name throws(Problem) in
            guard let type = EventType(rawValue: name) else {
                let known = EventType.allCases.map(\.rawValue).joined(separator: ", ")
                throw Problem(400, "There is no event type \(JSON(name)). They are: \(known).")
            }
            return type
        }
        // A feed that has left the config still has its events, so its name is not checked.
        return EventFilter(
            feeds: query.list("feed").map(Set.init), types: types.map(Set.init), since: try query.time("since"))
    }

    private func answer(_ exchange: Exchange, with result: EventLog.PageResult, after: Int64) {
        let body = result.mapError(Problem.init).flatMap { page -> Result<[UInt8], Problem> in
            guard page.missed == nil else { return .failure(gone(after: after)) }
            let events = JSON(array: page.events.map(\.json))
            return .success(
                JSON(object: [
                    "events": events, "next": JSON(page.through), "store": JSON(engine.store.id),
                ]).bytes)
        }
        answer(exchange, with: body)
    }

    /// The next page is asked for only once the client has taken the last, so a reader that stalls costs one page.
    private func stream(_ exchange: Exchange, after: Int64, filter: EventFilter) throws(Problem) {
        try ensureRoomToWait()
        var pages: OneAtATime<EventLog.PageResult>?
        var isWaitingForClient = false
        var hasUnreadProgress = false
        var position = after
        var progressTimer: (any Cancellable)?
        let scheduler = engine.environment.scheduler
        // An `id` with no `data` is no event, but a client that reconnects goes on from it.
        func planProgress() {
            guard progressTimer == nil else { return }
            progressTimer = scheduler.schedule(at: scheduler.now + Self.progressDelay) {
                progressTimer = nil
                guard !isWaitingForClient, !hasUnreadProgress else { return planProgress() }
                hasUnreadProgress = true
                exchange.write(Array("id: \(position)\n\n".utf8))
            }
        }
        let subscriber = OneAtATime<EventLog.PageResult> { [self] result in
            // Ending the stream makes the client ask again, and be told what it has missed.
            guard case .success(let page) = result, page.missed == nil else { return exchange.finishStream() }
            position = page.through
            if page.events.last?.id == position {
                progressTimer.take()?.cancel()
            } else {
                planProgress()
            }
            guard !page.events.isEmpty else {
                pages?.requestNext()
                return
            }
            let bytes = Self.serverSentEvents(page.events)
            guard hasRoom(for: bytes) else { return exchange.finishStream() }
            isWaitingForClient = true
            exchange.write(bytes)
        }
        pages = subscriber
        exchange.stream(type: "text/event-stream") {
            hasUnreadProgress = false
            guard isWaitingForClient else { return }
            isWaitingForClient = false
            subscriber.requestNext()
        }
        exchange.write(Array(": store \(engine.store.id)\n\n".utf8))
        engine.store.events.pages(after: after, matching: filter, limit: Self.streamPageEvents).subscribe(subscriber)
        exchange.onEnd = {
            subscriber.cancel()
            progressTimer.take()?.cancel()
        }
    }

    private static func serverSentEvents(_ events: [Event]) -> [UInt8] {
        var bytes: [UInt8] = []
        for event in events {
            bytes += "id: \(event.id)\ndata: ".utf8
            bytes += event.bytes
            bytes += "\n\n".utf8
        }
        return bytes
    }

    private func gone(after: Int64) -> Problem {
        gone("Events after \(after) were pruned; the oldest kept is \(engine.store.events.span.prunedThrough + 1).")
    }

    private func gone(_ detail: String) -> Problem {
        let span = engine.store.events.span
        return Problem(
            410, detail,
            members: [
                ("oldest", JSON(span.prunedThrough)), ("newest", JSON(span.newest)), ("store", JSON(engine.store.id)),
            ])
    }
}

extension EventPage {
    fileprivate var isUneventful: Bool { events.isEmpty && missed == nil }
}
