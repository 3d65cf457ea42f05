import Polling

/// What a stream remembers of the messages that its feed could not read.
struct UnreadableMessages {
    private static let longestHeartbeat = 64
    private static let mostHeartbeats = 8
    private static let warningInterval = Duration.seconds(60)

    private var short: [[UInt8]] = []
    private var warnedAt: Instant?

    /// A short one that comes again, such as `ping`, is only the server's way to say that it is there.
    func isHeartbeat(_ message: [UInt8]) -> Bool { short.contains(message) }

    /// Returns whether it is time to warn of them again.
    mutating func add(_ message: [UInt8], at now: Instant) -> Bool {
        if message.count <= Self.longestHeartbeat { short = short.suffix(Self.mostHeartbeats - 1) + [message] }
        if let warnedAt, now < warnedAt + Self.warningInterval { return false }
        warnedAt = now
        return true
    }
}
