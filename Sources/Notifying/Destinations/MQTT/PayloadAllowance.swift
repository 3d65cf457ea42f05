import CLinux
import Platform

/// Bounds the large messages that all MQTT sinks together have in flight, since libmosquitto copies each one twice.
enum PayloadAllowance {
    private static let limit = 64 << 20
    /// A message up to this size never waits.
    private static let smallPayload = 1 << 20
    private static let inFlight = Monitor(0)

    /// Blocks until there is room. A message over the limit goes alone.
    static func take(_ bytes: Int) {
        guard bytes > smallPayload else { return }
        inFlight.wait(until: { $0 == 0 || $0 + bytes <= limit }, then: { $0 += bytes })
    }

    static func giveBack(_ bytes: Int) {
        guard bytes > smallPayload else { return }
        // Each sink has a thread, whose allocator would otherwise keep the freed copies.
        malloc_trim(0)
        inFlight.update { $0 -= bytes }
    }
}
