import Polling

/// When a stream that has ended may be opened again.
struct Reconnection {
    private static let shortestWait = Duration.seconds(1)
    private static let longestDoubledWait = Duration.seconds(60)
    static let longestWait = Duration.seconds(3600)

    /// Nil until a stream has ended.
    private(set) var earliest: Instant?
    private var serversWait = Duration.zero
    private var ownWait = Duration.zero

    /// The wait doubles for as long as connections end soon and bring nothing. A `retry` holds for later ones too.
    mutating func plan(retry: Duration?, wasOfUse: Bool, at now: Instant) {
        if let retry { serversWait = min(retry, Self.longestWait) }
        ownWait = wasOfUse ? Self.shortestWait : min(max(ownWait * 2, Self.shortestWait), Self.longestDoubledWait)
        earliest = now + max(ownWait, serversWait)
    }

    mutating func putOff(until instant: Instant) { earliest = instant }
}
