/// A clock, and a place where work runs. All of its members are safe from any thread.
public protocol Scheduler: Sendable {
    /// The present moment on its clock.
    var now: Instant { get }

    /// Runs `action` soon, and never from inside this call.
    func schedule(_ action: @escaping () -> Void)

    /// Runs `action` at `instant`, or soon if that has passed, and never from inside this call.
    ///
    /// - Returns: A way to call it off. Dropping this does not cancel.
    @discardableResult
    func schedule(at instant: Instant, _ action: @escaping () -> Void) -> any Cancellable
}
