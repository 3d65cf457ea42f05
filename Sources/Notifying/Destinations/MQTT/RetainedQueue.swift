import Documents
import Engine
import Polling

/// Something that a broker is to retain for each feed.
protocol RetainedForFeeds: AnyObject {
    /// What it is, as in "cannot retain the snapshot of paris".
    var subject: String { get }
    /// The feeds for which there is something to send.
    var feeds: [String] { get }
    /// Brings the broker up to date with one feed.
    func send(_ feed: String, done: @escaping (MQTTFailure?) -> Void)
}

/// Decides which feed's retained messages are sent next. A feed whose messages the broker will not take holds up no other.
final class RetainedQueue {
    private static let reconnectBackoff = Backoff(initial: .seconds(1), maximum: .seconds(30))
    private static let refusalBackoff = Backoff(initial: .seconds(1), maximum: .seconds(300))

    private let sinkName: String
    private let context: SinkContext
    /// Nil once closed.
    private var content: (any RetainedForFeeds)?

    /// The feeds whose messages are to be sent.
    private var outdated: Set<String> = []
    /// Those being sent in this round. A feed that changes all the time has one turn in each, like any other.
    private var round: Set<String> = []
    private var isSending = false
    /// Holds back all feeds while the broker cannot be reached.
    private var reconnectTimer: (any Cancellable)?
    private var failedConnections = 0

    /// The feeds whose messages the broker refused. They wait for `refusalTimer`.
    private var refused: Set<String> = []
    private var refusalTimer: (any Cancellable)?
    private var refusalRounds = 0
    /// Why the broker did not take a feed's latest messages.
    private var causes: [String: String] = [:]

    /// It starts by sending every feed.
    init(of content: any RetainedForFeeds, sinkName: String, context: SinkContext) {
        self.content = content
        self.sinkName = sinkName
        self.context = context
        markOutdated(content.feeds)
    }

    /// Names a feed whose messages the broker has not taken, if there is one.
    var warning: String? {
        guard let content, !causes.isEmpty else { return nil }
        let current = content.feeds.filter { causes[$0] != nil }
        guard let first = current.min(), let cause = causes[first] else { return nil }
        let others = current.count > 1 ? " and \(counted(current.count - 1, "other feed"))" : ""
        return "cannot retain \(content.subject) of \(first)\(others): \(cause)"
    }

    /// Sends them all again, after a pause, since a broker that has just hung up is seldom back at once.
    func connectionWasLost() {
        pauseSending()
        markOutdated(content?.feeds ?? [])
    }

    /// Ends any pause, because the broker has just taken something else.
    func brokerDidAnswer() {
        reconnectTimer.take()?.cancel()
        sendSoon()
    }

    func close() {
        content = nil
        reconnectTimer?.cancel()
        refusalTimer?.cancel()
    }

    func markOutdated(_ feeds: [String]) {
        for feed in feeds where !refused.contains(feed) && !round.contains(feed) {
            outdated.insert(feed)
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
        guard let content, let feed = round.popFirst() else { return finishSending() }
        content.send(feed) { [self] failure in
            if let failure { note(failure, of: feed) } else { noteSuccess(of: feed) }
            finishSending()
        }
    }

    private func finishSending() {
        isSending = false
        if content != nil { sendSoon() }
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
            // Its next message may be smaller.
            record(failure.cause, for: feed)
        }
    }

    private func record(_ cause: String, for feed: String) {
        guard causes.updateValue(cause, forKey: feed) == nil, let subject = content?.subject else { return }
        context.environment.report(.error, "sink \(sinkName): cannot retain \(subject) of \(feed): \(cause)")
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
