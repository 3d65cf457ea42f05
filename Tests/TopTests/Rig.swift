import Client
import Display
import Documents
import Platform
import Polling
import Timekeeping

@testable import Top

/// A daemon in memory, which records what it is asked.
// @unchecked Sendable: the rig's worker runs every call on the test's own thread.
final class FakeDaemon: FeedSource, @unchecked Sendable {
    var isDown = false
    var paused: Set<String> = []
    var requests: [String] = []
    /// Each feed's data, one value for each of its polls.
    var polls: [String: [JSON]] = [:]
    var kinds: [String: JSON] = [:]
    var alerts: [String: JSON] = [:]
    /// Oldest first.
    var events: [JSON] = []

    func feeds() throws(ClientError) -> [Snapshot] {
        try record("feeds")
        return polls.keys.sorted().map { snapshot($0, withData: false) }
    }

    func snapshot(of feed: String, at time: Timestamp?) throws(ClientError) -> Snapshot {
        try record("snapshot \(feed)")
        return snapshot(feed, withData: true)
    }

    func history(
        of feed: String, path: String, since: Timestamp?, until: Timestamp?
    ) throws(ClientError) -> [HistoryPoint] {
        try record("history \(feed)\(path)")
        return polls[feed, default: []].enumerated().map {
            HistoryPoint(time: time(ofPoll: $0 + 1), value: Pointer(path)?.resolve(in: $1))
        }
    }

    func perform(_ action: DaemonClient.Action, on feed: String) throws(ClientError) -> Snapshot {
        try record("\(action) \(feed)")
        if action == .pause { paused.insert(feed) }
        if action == .resume { paused.remove(feed) }
        return snapshot(feed, withData: true)
    }

    func latestEvents(_ count: Int, of feeds: [String], types: [String], through id: Int) throws(ClientError) -> [JSON]
    {
        try record("events")
        let wanted = events.prefix(id).filter { event in
            (feeds.isEmpty || feeds.contains(event["feed"]?.string ?? ""))
                && (types.isEmpty || types.contains(event["type"]?.string ?? ""))
        }
        return wanted.suffix(count).reversed()
    }

    private func record(_ request: String) throws(ClientError) {
        if isDown { throw .disconnected }
        requests.append(request)
    }

    private func time(ofPoll number: Int) -> Timestamp { Timestamp(milliseconds: Int64(number) * 1000) }

    private func snapshot(_ feed: String, withData: Bool) -> Snapshot {
        let time = JSON(time(ofPoll: polls[feed]?.count ?? 0).description)
        return Snapshot(
            JSON(object: [
                "feed": JSON(feed), "state": paused.contains(feed) ? "paused" : "ok", "checked_at": time,
                "succeeded_at": time, "kind": kinds[feed], "alerts": alerts[feed], "event_id": JSON(events.count),
                "data": withData ? polls[feed]?.last : nil,
            ]))
    }
}

/// Does each job a while later, in virtual time.
private final class SlowWorker: Worker {
    let scheduler: VirtualScheduler
    let latency: Duration

    init(_ scheduler: VirtualScheduler, latency: Duration) {
        self.scheduler = scheduler
        self.latency = latency
    }

    func run<Output: Sendable>(_ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void) {
        scheduler.schedule(at: scheduler.now + latency) { deliver(work()) }
    }
}

/// The view model on a fake daemon and virtual time, read through the frames it would draw.
final class Rig {
    let daemon = FakeDaemon()
    let scheduler = VirtualScheduler()
    let model: TopModel

    init(latency: Duration = .zero) {
        daemon.polls = ["paris": [["temperature": 10]], "songs": [Self.chart(["Été", "Bolt", "Ash"])]]
        model = TopModel(source: daemon, scheduler: scheduler, worker: SlowWorker(scheduler, latency: latency))
        scheduler.advance(by: latency)
    }

    static func chart(_ names: [String]) -> JSON {
        let items = names.enumerated().map { JSON(object: ["rank": JSON($0 + 1), "name": JSON($1), "id": JSON($1)]) }
        return ["items": JSON(array: items)]
    }

    var frame: Frame { Frame(model.states.value, clock: LocalTime(now: Timestamp(milliseconds: 0), zone: .utc)) }
    var lines: [String] { frame.lines.map(\.text) }
    var notice: String? { lines.dropLast().last }
    var selectedWords: [String] { frame.highlighted.map { lines[$0].split(separator: " ").map(String.init) } ?? [] }
    var names: [String] { model.states.value.items?.rows.compactMap { $0["name"]?.string } ?? [] }

    func press(_ keys: Key...) {
        for key in keys {
            model.press(key)
            scheduler.advance(by: .zero)
        }
    }

    func type(_ text: String) {
        for character in text { press(.character(character)) }
    }

    func wait(milliseconds: Int) { scheduler.advance(by: .milliseconds(milliseconds)) }
}
