/// Runs all work at once, on the caller's thread, even work that is meant for later.
///
/// It takes the threads and the waits out of a chain under test. Use ``VirtualScheduler`` where the waits matter.
public struct ImmediateScheduler: Scheduler {
    /// The only one.
    public static let shared = ImmediateScheduler()

    public var now: Instant { .realTime }

    @preconcurrency @_disfavoredOverload
    public func schedule(_ action: @escaping @Sendable () -> Void) {
        action()
    }

    @preconcurrency @_disfavoredOverload @discardableResult
    public func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        action()
        return Subscriptions.empty
    }
}
