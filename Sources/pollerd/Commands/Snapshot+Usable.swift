import Client
import Display
import Documents

extension Snapshot {
    /// The data, or a failure that says why there is none to use.
    func usableData(requiringFresh: Bool = false, warnsIfStale: Bool = true) throws(Failure) -> JSON {
        let cause = error.map { ": \($0)" } ?? (isPaused ? ": it is paused" : "")
        let advice =
            isPaused ? "Start it again with `pollerd resume \(feed)`." : "Poll it now with `pollerd refresh \(feed)`."
        guard let data else { throw Failure("\(feed) has no data yet\(cause)", advice: advice) }
        if isStale {
            let clock = LocalTime()
            let message =
                "\(feed) is stale (last fetched \(clock.ago(succeededAt)), changed \(clock.ago(changedAt)))\(cause)"
            if requiringFresh { throw Failure(message, advice: advice) }
            if warnsIfStale { Console.warn(message) }
        }
        return data
    }
}
