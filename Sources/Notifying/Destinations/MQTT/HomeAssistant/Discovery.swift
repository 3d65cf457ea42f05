import Config
import Documents
import Engine
import Polling

/// Keeps a broker's messages for Home Assistant in step with the feeds. Without `home_assistant`, it only removes those
/// that the sink left when it had that.
final class Discovery: RetainedForFeeds {
    let subject = "the Home Assistant entities"
    /// Nil until the ledger has been read.
    private(set) var queue: RetainedQueue?

    private let sinkName: String
    private let target: MQTTTarget
    private let isWanted: (String) -> Bool
    private let ledger: DiscoveryLedger
    private let client: MQTTClient
    private let context: SinkContext
    private var subscriptions: [AnyCancellable] = []
    private var staleness: StalenessWatch?
    private var isClosed = false

    /// What the broker has taken on this connection, by topic.
    private var sent: [String: Digest] = [:]
    /// The feeds with more values than are announced.
    private var cutFeeds: Set<String> = []

    init(
        sinkName: String, target: MQTTTarget, isWanted: @escaping (_ feed: String) -> Bool, store: AsyncStore,
        reloads: AnyPublisher<Void, Never>, client: MQTTClient, context: SinkContext
    ) {
        self.sinkName = sinkName
        self.target = target
        self.isWanted = { target.homeAssistant && isWanted($0) }
        self.client = client
        self.context = context
        ledger = DiscoveryLedger(sinkName: sinkName, store: store)
        ledger.load { [self] error in
            if let error { report("cannot read which entities it has announced: \(error)") }
            if !isClosed { start(reloads: reloads) }
        }
    }

    var feeds: [String] { Array(Set(wantedFeeds).union(ledger.topics.keys)) }

    var warning: String? { queue?.warning }

    func connectionWasLost() {
        sent = [:]
        queue?.connectionWasLost()
    }

    func close() {
        isClosed = true
        subscriptions = []
        staleness.take()?.stop()
        queue?.close()
    }

    private var wantedFeeds: [String] { context.feeds.names.filter(isWanted) }

    private func start(reloads: AnyPublisher<Void, Never>) {
        let queue = RetainedQueue(of: self, sinkName: sinkName, context: context)
        self.queue = queue
        guard target.homeAssistant else { return }
        staleness = StalenessWatch(context: context, didChange: queue.markOutdated)
        staleness?.watch(wantedFeeds)
        context.feeds.updates.filter(isWanted).sink { queue.markOutdated([$0]) }.store(in: &subscriptions)
        reloads.sink { [self] in
            staleness?.watch(wantedFeeds)
            queue.markOutdated(feeds)
        }.store(in: &subscriptions)
    }

    // MARK: Sending

    func send(_ feed: String, done: @escaping (MQTTFailure?) -> Void) {
        guard isWanted(feed), let status = context.feeds.status(of: feed), let config = context.feeds.config(of: feed)
        else {
            return send(nil, of: feed, done: done)
        }
        staleness?.note(isStale: status.isStale, of: feed)
        context.feeds.readData(of: feed) { [target] data in
            Announcement(of: status, data: data, config: config, target: target)
        } done: { [self] announcement in
            // Data that cannot be read fails the feed's next poll, which is told.
            guard let announcement, !isClosed else { return done(nil) }
            send(announcement, of: feed, done: done)
        }
    }

    /// Nil removes all of the feed's entities.
    private func send(_ announcement: Announcement?, of feed: String, done: @escaping (MQTTFailure?) -> Void) {
        noteCut(announcement?.isCut == true, of: feed)
        let known = ledger.topics[feed] ?? []
        let kept = known.filter { announcement?.spares($0) == true }.union(announcement?.topics ?? [])
        let removals = known.subtracting(kept).sorted().map { RetainedMessage(topic: $0, payload: []) }
        // A topic is in the ledger from before its first message until after its removal, so a kill strands none.
        ledger.set(known.union(kept), for: feed) { [self] in
            let messages = removals + (announcement?.messages(after: sent) ?? [])
            publish(messages[...]) { [self] failure in
                guard failure == nil else { return done(failure) }
                ledger.set(kept, for: feed) { done(nil) }
            }
        }
    }

    private func publish(_ messages: ArraySlice<RetainedMessage>, done: @escaping (MQTTFailure?) -> Void) {
        guard let message = messages.first else { return done(nil) }
        client.publish(message.payload, to: message.topic, retained: true) { [self] failure in
            guard failure == nil else { return done(failure) }
            sent[message.topic] = message.payload.isEmpty ? nil : Digest(of: message.payload)
            publish(messages.dropFirst(), done: done)
        }
    }

    private func noteCut(_ isCut: Bool, of feed: String) {
        if !isCut {
            cutFeeds.remove(feed)
        } else if cutFeeds.insert(feed).inserted {
            report(
                "only the first \(DataEntities.most) values of \(feed) become entities; narrow the feed to choose them")
        }
    }

    private func report(_ warning: String) {
        context.environment.report(.warning, "sink \(sinkName): \(warning)")
    }
}
