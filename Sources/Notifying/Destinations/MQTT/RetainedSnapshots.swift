import Documents
import Engine
import Polling

/// Keeps each feed's snapshot retained at a broker. One that the broker will not take holds up no other.
final class RetainedSnapshots {
    private static let reconnectBackoff = Backoff(initial: .seconds(1), maximum: .seconds(30))
    private static let refusalBackoff = Backoff(initial: .seconds(1), maximum: .seconds(300))

    private let sinkName: String
    private let topicPrefix: String
    private let wantedFeeds: Set<String>?
    private let source: SharedSnapshots
    private let client: MQTTClient
    private let context: SinkContext
    /// Nil once closed.
    private var updates: AnyCancellable?

    /// The feeds whose snapshot is to be sent.
    private var outdated: Set<String> = []
    /// Those being sent in this round. A feed that changes all the time has one turn in each, like any other.
    private var round: Set<String> = []
    private var isSending = false
    /// Holds back all snapshots while the broker cannot be reached.
    private var reconnectTimer: (any Cancellable)?
    private var failedConnections = 0

    /// The feeds whose snapshot the broker refused. They wait for `refusalTimer`.
    private var refused: Set<String> = []
    private var refusalTimer: (any Cancellable)?
    private var refusalRounds = 0
    /// Why the broker did not take a feed's latest snapshot.
    private var causes: [String: String] = [:]

    init(
        sinkName: String, topicPrefix: String, feeds: Set<String>?, source: SharedSnapshots, client: MQTTClient,
        context: SinkContext
    ) {
        self.sinkName = sinkName
        self.topicPrefix = topicPrefix
        wantedFeeds = feeds
        self.source = source
        self.client = client
        self.context = context
        updates = context.feeds.updates.sink { [self] feed in markOutdated([feed]) }
        markOutdated(context.feeds.settledFeeds)
    }

    /// Names a snapshot that the broker has not taken, if there is one.
    var warning: String? {
        let current = causes.filter { context.feeds.recipe(of: $0.key) != nil }
        guard let first = current.min(by: { $0.key < $1.key }) else { return nil }
        let others = current.count > 1 ? " and \(counted(current.count - 1, "other feed"))" : ""
        return "cannot retain the snapshot of \(first.key)\(others): \(first.value)"
    }

    /// Sends them all again, after a pause, since a broker that has just hung up is seldom back at once.
    func connectionWasLost() {
        pauseSending()
        markOutdated(context.feeds.settledFeeds)
    }

    /// Ends any pause, because the broker has just taken something else.
    func brokerDidAnswer() {
        reconnectTimer.take()?.cancel()
        sendSoon()
    }

    func close() {
        updates = nil
        reconnectTimer?.cancel()
        refusalTimer?.cancel()
    }

    private func markOutdated(_ feeds: [String]) {
        for feed in feeds where !refused.contains(feed) && !round.contains(feed) {
            if wantedFeeds?.contains(feed) ?? true { outdated.insert(feed) }
        }
        sendSoon()
    }

    private func sendSoon() {
        let hasWork = !round.isEmpty || !outdated.isEmpty
        guard hasWork, !isSending, reconnectTimer == nil else { return }
        isSending = true
        context.scheduler.schedule { [self] in sendNext() }
    }

    private func sendNext() {
        if round.isEmpty {
            round = outdated
            outdated = []
        }
        guard updates != nil, let feed = round.popFirst() else { return finishSending() }
        source.read(feed) { [self] reading in
            guard let snapshot = reading.bytes else {
                causes[feed] = nil
                return finishSending()
            }
            client.publish(snapshot, to: topicPrefix + feed, retained: true) { [self] failure in
                // Held until now, so that other sinks can share it.
                withExtendedLifetime(reading) {}
                if let failure { note(failure, of: feed) } else { noteSuccess(of: feed) }
                finishSending()
            }
        }
    }

    private func finishSending() {
        isSending = false
        if updates != nil { sendSoon() }
    }

    private func noteSuccess(of feed: String) {
        failedConnections = 0
        causes[feed] = nil
        if causes.isEmpty { refusalRounds = 0 }
    }

    private func note(_ failure: MQTTFailure, of feed: String) {
        switch failure.kind {
        case .unreachable:
            outdated.insert(feed)
            pauseSending()
        case .refused, .interrupted:
            record(failure.cause, for: feed)
            retryLater(feed)
        case .tooLarge:
            // Its next snapshot may be smaller.
            record(failure.cause, for: feed)
        }
    }

    private func record(_ cause: String, for feed: String) {
        if causes.updateValue(cause, forKey: feed) != nil { return }
        context.environment.report(.error, "sink \(sinkName): cannot retain the snapshot of \(feed): \(cause)")
    }

    private func pauseSending() {
        guard reconnectTimer == nil else { return }
        failedConnections += 1
        reconnectTimer = schedule(after: Self.reconnectBackoff, failures: failedConnections) { [self] in
            reconnectTimer = nil
            sendSoon()
        }
    }

    private func retryLater(_ feed: String) {
        outdated.remove(feed)
        refused.insert(feed)
        guard refusalTimer == nil else { return }
        refusalRounds += 1
        refusalTimer = schedule(after: Self.refusalBackoff, failures: refusalRounds) { [self] in
            let feeds = Array(refused)
            refusalTimer = nil
            refused = []
            markOutdated(feeds)
        }
    }

    private func schedule(after backoff: Backoff, failures: Int, _ action: @escaping () -> Void) -> any Cancellable {
        context.scheduler.schedule(at: context.scheduler.now + backoff.delay(afterFailures: failures), action)
    }
}
