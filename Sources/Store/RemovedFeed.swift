import Documents
import Timekeeping

/// A feed that has left the config, as its `removed` note tells of it.
struct RemovedFeed {
    let name: String
    let removedAt: Timestamp
    /// The newest event at that time.
    let eventID: Int64

    var note: [UInt8] { JSON(object: ["time": JSON(removedAt.milliseconds), "event": JSON(eventID)]).bytes }

    func hasExpired(at now: Timestamp, cutoff: Timestamp, prunedThrough: Int64) -> Bool {
        // A removal that is dated in the future is at least as old as the events that came after it.
        removedAt > now ? eventID < prunedThrough : removedAt < cutoff
    }
}

extension RemovedFeed {
    init(name: String, note: [UInt8]) {
        let json = try? JSON(parsing: note)
        let time = Timestamp(milliseconds: Int64(json?["time"]?.int ?? 0))
        self.init(name: name, removedAt: time, eventID: Int64(json?["event"]?.int ?? 0))
    }
}
