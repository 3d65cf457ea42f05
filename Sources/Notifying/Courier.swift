import Config
import Engine
import Polling
import Store
import Timekeeping

/// Takes one sink's events to its destination as messages: each at least once, in order, and at the right time.
///
/// It has no queue. What waits is in the event log after its `Place`, and every round starts again from there.
final class Courier {
    private static let pauseAfterStoreFailure = Duration.seconds(5)
    /// How often it looks whether an outage has reached every feed, or left the last.
    private static let outageCheck = Duration.seconds(1)

    private(set) var place: Place

    private let sink: SinkConfig
    private let outlet: any Outlet
    private let timing: Timing
    private let composer: Composer
    private let store: AsyncStore
    private let feeds: any FeedDirectory
    private let environment: Environment
    private var record: DeliveryRecord
    /// The delivery or the wait that is under way.
    private var work: (any Cancellable)?
    /// Set while it waits for a time of the wall clock.
    private var alarm: (time: Timestamp, action: () -> Void)?
    /// When it last told of failures, and of recoveries.
    private var lastOutageNews: [EventType: Instant] = [:]

    /// Without a place, it starts at the newest event.
    init(
        _ sink: SinkConfig, from place: Place?, outlet: any Outlet, store: AsyncStore, feeds: any FeedDirectory,
        environment: Environment
    ) {
        self.sink = sink
        self.outlet = outlet
        self.store = store
        self.feeds = feeds
        self.environment = environment
        timing = Timing(for: sink)
        composer = Composer(for: sink, store: store, feeds: feeds, environment: environment)
        record = DeliveryRecord(key: sink.key, environment: environment)

        let newest = store.events.span.newest
        self.place = place.flatMap { $0.cursor <= newest ? $0 : nil } ?? Place(cursor: newest)
        let hasLostDigest = self.place.lastDigest != nil && !timing.hasDigest
        self.place.lastDigest = timing.hasDigest ? self.place.lastDigest ?? environment.now : nil
        if (self.place.parcel?.kind == .digest) != timing.hasDigest { self.place.parcel = nil }
        // What waited for the digest goes as one message all the same.
        if hasLostDigest { self.place.parcel = Parcel(kind: .batch, through: newest, time: environment.now) }
        store.start(cursor: self.place.cursor, note: self.place.note, of: sink.key)
        composer.onPruned = { [unowned self] in record.notePruned($0) }
        startRoundSoon()
    }

    var status: FollowerStatus {
        var status = FollowerStatus(
            name: sink.name, type: outlet.type, cursor: place.cursor, record: record, store: store)
        status.warning = outlet.warning
        status.waitsUntil = alarm?.time
        return status
    }

    func stop() {
        composer.isCancelled = true
        alarm = nil
        work.take()?.cancel()
    }

    /// Timers count time that has passed, so those for a time of day must be set again.
    func clockDidJump() {
        guard let alarm = alarm.take() else { return }
        work.take()?.cancel()
        alarm.action()
    }

    private var isStopped: Bool { composer.isCancelled }

    private var scheduler: any Scheduler { environment.scheduler }

    // MARK: Deciding

    /// By way of the scheduler, so that a long run of unwanted events neither deepens the stack nor holds the loop.
    private func startRoundSoon() {
        scheduler.schedule { [self] in startRound() }
    }

    private func startRound() {
        guard !isStopped else { return }
        let now = environment.now
        if let end = timing.endOfQuiet(at: now) {
            // What was on its way joins what waits.
            if place.parcel?.kind != .digest { update { $0.parcel = nil } }
            return sleep(until: end, then: startRound)
        }
        if let parcel = place.parcel {
            composer.gather(parcel, from: place) { [self] in whenDrafted($0, send) }
        } else if let last = place.lastDigest {
            awaitDigest(after: timing.credible(lastDigest: last, now: now), now: now)
        } else if place.cursor < store.events.span.newest {
            composer.wordNext(after: place) { [self] in whenDrafted($0, consider) }
        } else {
            work = store.events.whenThereAreEvents(after: place.cursor, startRoundSoon)
        }
    }

    /// Several digests that were missed are one.
    private func awaitDigest(after last: Timestamp, now: Timestamp) {
        update { $0.lastDigest = last }
        guard let due = timing.nextDigest(after: last) else { return }
        if now < due { sleep(until: due, then: startRound) } else { seal(.digest, due: now) }
    }

    private func whenDrafted(_ result: Result<Composer.Draft, StoreError>, _ proceed: (Composer.Draft) -> Void) {
        switch result {
        case .success(let draft):
            proceed(draft)
        case .failure(let error):
            record.noteTrouble(error.description)
            pause(for: Self.pauseAfterStoreFailure, then: startRound)
        }
    }

    private func consider(_ draft: Composer.Draft) {
        guard let event = draft.event, !draft.letters.isEmpty else { return send(draft) }
        // An event from a clock that was ahead waits no longer than one that has just come.
        decide(about: Timing.Waiting(type: event.type, time: min(event.time, environment.now)), draft: draft)
    }

    /// No draft is kept through a wait, after which the event goes in a parcel.
    private func decide(about event: Timing.Waiting, draft: Composer.Draft?) {
        let now = environment.now
        guard timing.endOfQuiet(at: now) == nil, event.time <= now else { return startRoundSoon() }
        switch timing.step(for: event, now: now, isOutageWhole: isOutageWhole(event.type)) {
        case .sendAlone:
            if let draft { send(draft) } else { startRoundSoon() }
        case .gather(let kind, let due):
            if kind != .batch { lastOutageNews[event.type] = scheduler.now }
            seal(kind, due: due)
        case .wait(let due):
            sleep(until: due) { [self] in decide(about: event, draft: nil) }
        case .waitForOutage(let due):
            sleep(until: due, atMost: Self.outageCheck) { [self] in decide(about: event, draft: nil) }
        }
    }

    /// Whether all the sink's feeds have failed, or all are back, so that there is nothing to wait for.
    /// Feeds that keep coming and going still make one message of each kind in a minute.
    private func isOutageWhole(_ type: EventType) -> Bool {
        if let last = lastOutageNews[type], scheduler.now < last + Timing.outageWindow { return false }
        let names = sink.listedFeeds.map(AnySequence.init) ?? AnySequence(feeds.names.lazy.filter(sink.hears))
        return names.allSatisfy { feeds.isInOutage($0) == (type == .failed) }
    }

    private func seal(_ kind: Parcel.Kind, due: Timestamp) {
        update { $0.parcel = Parcel(kind: kind, through: store.events.span.newest, time: due) }
        store.afterStoringCursors(startRoundSoon)
    }

    // MARK: Sending

    /// Sends the draft's first letter, and then the rest.
    private func send(_ draft: Composer.Draft) {
        guard !isStopped else { return }
        guard timing.endOfQuiet(at: environment.now) == nil else { return startRoundSoon() }
        guard let letter = draft.letters.first else {
            update { $0.pass(draft) }
            return startRoundSoon()
        }
        var hasEnded = false
        let delivery = outlet.send(letter, attempt: record.attempt) { [self] answer in
            hasEnded = true
            work = nil
            if !isStopped { take(answer, to: letter, of: draft) }
        }
        if !hasEnded { work = delivery }
    }

    private func take(_ answer: Answer, to letter: Letter, of draft: Composer.Draft) {
        switch answer.delivery {
        case .taken:
            record.noteTaken()
        case .rejected(let cause):
            record.noteSkip(count: max(letter.eventCount, 1), lastEventID: letter.eventID, because: cause)
        case .failed(let cause, let wait):
            // A draft that takes room is let go meanwhile, so that a sink which is down keeps no other waiting.
            let kept = draft.room == nil ? draft : nil
            return pause(for: record.noteFailure(cause, wait: wait)) { [self] in
                if let kept { send(kept) } else { startRound() }
            }
        }
        var rest = draft
        rest.letters.removeFirst()
        update { place in
            place.begun = letter.changeNumber.map { Place.Begun(eventID: letter.eventID, changesSent: $0) }
            if rest.letters.isEmpty { place.pass(draft) }
        }
        // The next message waits for the place to be stored: a kill then repeats one at most.
        store.afterStoringCursors { [self, rest = rest.letters.isEmpty ? nil : rest] in
            pause(for: answer.pause) { [self] in
                if let rest { send(rest) } else { startRound() }
            }
        }
    }

    // MARK: Waiting and remembering

    private func pause(for duration: Duration, then action: @escaping () -> Void) {
        guard !isStopped else { return }
        work = scheduler.schedule(at: scheduler.now + duration, action)
    }

    /// `action` must look at the clock again, as it may be called early.
    private func sleep(until time: Timestamp, atMost most: Duration? = nil, then action: @escaping () -> Void) {
        alarm = (time, action)
        let duration = time - environment.now
        pause(for: min(duration, most ?? duration)) { [self] in alarm.take()?.action() }
    }

    private func update(_ change: (inout Place) -> Void) {
        let before = place
        change(&place)
        if place.cursor != before.cursor { store.move(cursor: place.cursor, of: sink.key) }
        if place.note != before.note { store.keep(note: place.note, of: sink.key) }
    }
}

extension Place {
    /// Moves past a draft whose letters have all gone.
    fileprivate mutating func pass(_ draft: Composer.Draft) {
        guard let through = draft.through else { return }
        switch parcel?.kind {
        case .failures:
            failuresTold = through
            parcel = nil
        case .recoveries:
            recoveriesTold = through
            parcel = nil
        case .batch, .digest, nil:
            cursor = through
            begun = nil
            guard let sent = parcel, through >= sent.through else { return }
            if sent.kind == .digest { lastDigest = sent.time }
            parcel = nil
        }
    }
}
