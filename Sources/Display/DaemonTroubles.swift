import Client
import Documents
import Timekeeping

/// What is wrong beyond any one feed.
package enum DaemonTroubles {
    /// A sentence for each, from the daemon's status.
    package static func list(in status: JSON, clock: LocalTime) -> [String] {
        var troubles = status["store_error"]?.string.map { ["nothing can be stored: \($0)"] } ?? []
        for sink in status["sinks"]?.elements ?? [] {
            guard let name = sink["name"]?.string else { continue }
            if let error = sink["error"]?.string {
                troubles.append("sink \(name) is \(counted(sink["lag"]?.int ?? 0, "event")) behind: \(error)")
            }
            if let skips = recentSkips(of: sink, clock: clock) { troubles.append("sink \(name) \(skips)") }
            if let warning = sink["warning"]?.string { troubles.append("sink \(name) \(warning)") }
        }
        return troubles
    }

    /// A skip is worth a warning until something else has been delivered and a day has passed.
    private static func recentSkips(of sink: JSON, clock: LocalTime) -> String? {
        guard let last = sink["last_skip"], let reason = last["reason"]?.string, let time = last["time"]?.timestamp
        else { return nil }
        let isRecent = clock.now - time < Duration.seconds(24 * 3600)
        guard isRecent || last["ongoing"]?.bool == true else { return nil }
        let count = counted(sink["skipped"]?.int ?? 0, "event")
        return "has skipped \(count), most recently \(clock.ago(time)): \(reason)"
    }
}
