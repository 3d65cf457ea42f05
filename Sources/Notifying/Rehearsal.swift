import Config
import Documents
import Engine
import Store

/// What `pollerd test` does: makes one message as the sink would, and sends it once.
final class Rehearsal {
    /// How far back it looks for an event that the sink wants.
    private static let searchedEvents: Int64 = 5000
    private static let longestPreview = 64 << 10

    private let sink: SinkConfig
    private let receiver: Receiver
    private let isDryRun: Bool
    private let store: AsyncStore
    private let context: SinkContext
    private let done: (Result<SinkTrial, SinkTrial.Refusal>) -> Void

    init(
        of sink: SinkConfig, to receiver: Receiver, isDryRun: Bool, store: AsyncStore, context: SinkContext,
        done: @escaping (Result<SinkTrial, SinkTrial.Refusal>) -> Void
    ) {
        self.sink = sink
        self.receiver = receiver
        self.isDryRun = isDryRun
        self.store = store
        self.context = context
        self.done = done
    }

    func tell(eventID: Int64) {
        store.consult { [sink] reader throws(StoreError) in
            let found = try reader.events(
                after: eventID - 1, through: eventID, matching: EventFilter(), limit: 1, bytes: 1)
            return found.first.map { (event: $0, isWanted: sink.wantsAny(of: $0)) }
        } then: { [self] result in
            proceed(with: result) { found in
                guard let found else { return done(.failure(.noSuchEvent)) }
                var trial = SinkTrial(subject: .event, eventID: eventID)
                trial.isWanted = found.isWanted
                tell(found.event, to: found.isWanted ? sink : sink.unfiltered, as: trial)
            }
        }
    }

    /// A sample, if the sink has wanted none of late.
    func tellLatestEvent() {
        store.consult { [sink, newest = store.events.span.newest] reader throws(StoreError) in
            try Self.latestEvent(wantedBy: sink, through: newest, in: reader)
        } then: { [self] result in
            proceed(with: result) { event in
                guard let event else { return tell(sample, to: sink.unfiltered, as: SinkTrial(subject: .sample)) }
                tell(event, to: sink, as: SinkTrial(subject: .event, eventID: event.id))
            }
        }
    }

    /// The digest as it would be if it were due now.
    func tellDigest(from place: Place) {
        let parcel = Parcel(kind: .digest, through: store.events.span.newest, time: context.environment.now)
        composer(for: sink).gather(parcel, from: place) { [self] result in
            proceed(with: result) { send($0.letters.first, as: SinkTrial(subject: .digest)) }
        }
    }

    private static func latestEvent(wantedBy sink: SinkConfig, through newest: Int64, in reader: any StoreReader)
        throws(StoreError) -> Event?
    {
        let filter = sink.filter
        for id in stride(from: newest, to: max(newest - searchedEvents, 0), by: -1) {
            let event = try reader.events(after: id - 1, through: id, matching: filter, limit: 1, bytes: 1).first
            if let event, sink.hears(event.feed), sink.wantsAny(of: event) { return event }
        }
        return nil
    }

    /// An event of a type that the sink takes, with the id 0, which no real one has.
    private var sample: Event {
        let feed = context.feeds.names.first(where: sink.hears) ?? "sample"
        let order: [EventType] = [.changed, .alert, .failed, .resolved, .recovered, .initial]
        let type = order.first { sink.filter.types?.contains($0) ?? true } ?? .changed
        let words = "a test of the sink \(sink.name)"
        let item: JSON = ["id": "sample", "title": JSON(words), "name": JSON(words), "url": "https://example.org/"]
        let change: JSON = ["op": "added", "path": "/items/id=sample", "label": JSON(words), "new": item]
        let event = NewEvent(
            type, feed: feed, time: context.environment.now,
            name: type == .alert || type == .resolved ? sink.alerts?.min() ?? "sample" : nil,
            summary: "\(feed): \(words)", data: type == .initial ? ["items": [item]] : nil,
            changes: type == .changed ? [change] : nil,
            error: type == .failed ? ["kind": "network", "message": JSON(words)] : nil)
        return event.numbered(0)
    }

    private func composer(for sink: SinkConfig) -> Composer {
        Composer(for: sink, store: store, feeds: context.feeds, environment: context.environment)
    }

    private func tell(_ event: Event, to sink: SinkConfig, as trial: SinkTrial) {
        guard case .ofEvents(let destination) = receiver else {
            return composer(for: sink).word(event) { [self] result in
                proceed(with: result) { send($0.letters.first, as: trial) }
            }
        }
        store.consult { [recipe = context.feeds.recipe(of: event.feed)] _ in
            sink.narrow(event, recipe: recipe) ?? event
        } then: { [self] result in
            proceed(with: result) { event in
                let trial = trial.showing(String(decoding: event.bytes.prefix(Self.longestPreview), as: UTF8.self))
                guard !isDryRun else { return done(.success(trial)) }
                _ = destination.deliver([event], attempt: 1) { [self] in finish(trial, with: Answer(delivery: $0)) }
            }
        }
    }

    private func send(_ letter: Letter?, as trial: SinkTrial) {
        guard var letter, case .ofLetters(let outlet) = receiver else { return done(.failure(.noSuchEvent)) }
        // A mail reader would hide it as a copy if it had the real message's id.
        letter.id = "test-\(context.environment.now.milliseconds)"
        let trial = trial.showing(outlet.preview(of: letter).shortened(to: Self.longestPreview))
        guard !isDryRun else { return done(.success(trial)) }
        _ = outlet.send(letter, attempt: 1) { [self] in finish(trial, with: $0) }
    }

    private func finish(_ trial: SinkTrial, with answer: Answer) {
        var trial = trial
        switch answer.delivery {
        case .taken:
            trial.isTaken = true
            trial.answer = answer.receipt()
        case .failed(let cause, _), .rejected(let cause):
            trial.isTaken = false
            trial.answer = cause
        }
        done(.success(trial))
    }

    private func proceed<Value>(with result: Result<Value, StoreError>, _ next: (Value) -> Void) {
        switch result {
        case .success(let value): next(value)
        case .failure(let error): done(.failure(.store(error.description)))
        }
    }
}

extension SinkTrial {
    fileprivate func showing(_ message: String) -> SinkTrial {
        var trial = self
        trial.message = message
        return trial
    }
}

extension SinkConfig {
    fileprivate func wantsAny(of event: Event) -> Bool {
        guard filter.admits(feed: event.feed, type: event.type, time: event.time), wants(alertOf: event) else {
            return false
        }
        return !narrows(event) || (event.json["changes"] ?? []).eachElement.contains(where: wants)
    }

    /// The same sink, but one that words any event.
    fileprivate var unfiltered: SinkConfig {
        var sink = self
        sink.alerts = nil
        sink.ops = nil
        sink.paths = nil
        return sink
    }
}
