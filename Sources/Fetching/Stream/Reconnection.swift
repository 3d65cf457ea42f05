import Polling

/// When a stream that has ended may be opened again, and whether to resume it then.
struct Reconnection {
    static let longestWait = Duration.seconds(3600)
    private static let shortestWait = Duration.seconds(1)
    private static let longestDoubledWait = Duration.seconds(60)
    /// A 400 may be about something else than the id, and pass.
    private static let convincingRefusals = 3

    /// Nil until a stream has ended.
    private(set) var earliest: Instant?
    private var serversWait = Duration.zero
    private var ownWait = Duration.zero
    private var refusalsOfID = 0

    /// Whether the next request goes without the stored id. That is forgotten only if the stream then opens.
    var leavesOutID: Bool { refusalsOfID >= Self.convincingRefusals }

    /// The wait doubles for as long as connections end soon and bring nothing. A `retry` holds for later ones too.
    mutating func plan(retry: Duration?, wasOfUse: Bool, at now: Instant) {
        if let retry { serversWait = min(retry, Self.longestWait) }
        ownWait = wasOfUse ? Self.shortestWait : min(max(ownWait * 2, Self.shortestWait), Self.longestDoubledWait)
        earliest = now + max(ownWait, serversWait)
    }

    mutating func putOff(until instant: Instant) { earliest = instant }

    /// Takes the status of each answer, good or bad.
    mutating func note(status: Int) {
        switch status {
        case 400 where !leavesOutID: refusalsOfID += 1
        case 410 where !leavesOutID: refusalsOfID = Self.convincingRefusals
        default: refusalsOfID = 0
        }
    }
}
