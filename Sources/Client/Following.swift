import Documents
import Glibc
import Timekeeping

extension EventLog {
    /// Hands over each event after `id` exactly once, through any number of restarts of the daemon.
    /// `notify` is told of outages, and of whatever makes that promise impossible to keep.
    package func follow(
        after id: Int, store: String?, notify: @escaping (String) -> Void, each handle: (JSON) -> Void
    ) throws(ClientError) -> Never {
        var cursor = id
        var store = store
        var outage = Outage(notify: notify)
        while true {
            do throws(ClientError) {
                let current = try client.status()["store"]?.string
                outage.end()
                if current != store {
                    notify("the daemon's state was wiped; following its new events from the first")
                    cursor = 0
                    store = current
                }
                try stream(after: cursor, store: store, each: handle) { cursor = $0 }
                throw .disconnected
            } catch .refused(let problem) where problem.status == 410 {
                if let oldest = problem.json["oldest"]?.int, cursor < oldest {
                    notify("events \(cursor + 1) to \(oldest) were pruned before they could be read")
                    cursor = oldest
                } else if let newest = problem.json["newest"]?.int, cursor > newest {
                    notify("the daemon's events now end at \(newest), not \(cursor); following from there")
                    cursor = newest
                } else {
                    try outage.pause(after: .disconnected)  // the store has just changed, which the next round sees
                }
            } catch {
                try outage.pause(after: error)
            }
        }
    }
}

extension DaemonClient {
    /// Hands over the feed's snapshot now and whenever it may have changed, through restarts of the daemon.
    package func follow(
        _ feed: String, notify: @escaping (String) -> Void, each handle: (Snapshot) throws -> Void
    ) throws -> Never {
        let log = EventLog(client: self, feeds: [feed])
        var outage = Outage(notify: notify)
        var latest = try snapshot(of: feed)
        while true {
            try handle(latest)
            do throws(ClientError) {
                try log.wait(after: latest.eventID, atMost: latest.timeToNextLook(from: .now))
                usleep(Self.followPauseMicroseconds)
                latest = try snapshot(of: feed)
                outage.end()
            } catch {
                try outage.pause(after: error)
            }
        }
    }

    /// Bounds the load that one follower of a very busy feed puts on the daemon.
    private static let followPauseMicroseconds: UInt32 = 20_000
}

extension Snapshot {
    /// A change that is quiet or under `min_change` has no event, so a follower also looks after each poll.
    fileprivate func timeToNextLook(from now: Timestamp) -> Duration {
        let longest = Duration.seconds(10)
        guard let nextPollAt else { return longest }
        let untilPoll = nextPollAt - now
        // While a poll is under way, look again soon at first and then ever less often.
        let distance = untilPoll < .zero ? now - nextPollAt : untilPoll
        return min(distance + .milliseconds(200), longest)
    }
}

/// Paces attempts to reach a daemon that has gone, and reports its going and its return once each.
private struct Outage {
    let notify: (String) -> Void
    private var attempts = 0

    init(notify: @escaping (String) -> Void) { self.notify = notify }

    /// Pauses before the next attempt, or throws the error if no attempt could succeed.
    mutating func pause(after error: ClientError) throws(ClientError) {
        guard error.isPassing else { throw error }
        if attempts == 0 { notify("lost the daemon; waiting for it to come back") }
        attempts += 1
        usleep(UInt32(min(attempts, 10)) * 100_000)
    }

    mutating func end() {
        if attempts > 0 { notify("the daemon is back") }
        attempts = 0
    }
}
