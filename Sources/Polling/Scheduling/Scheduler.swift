import Dispatch

/// A clock, and a place where work runs. All of its members are safe from any thread.
public protocol Scheduler: Sendable, SchedulerProvider {
    /// The present moment on its clock.
    var now: Instant { get }

    /// Runs `action` soon. Only ``ImmediateScheduler`` runs it from inside this call.
    @preconcurrency @_disfavoredOverload
    func schedule(_ action: @escaping @Sendable () -> Void)

    /// Runs `action` at `instant`, or soon if that has passed.
    ///
    /// - Returns: A way to call it off. Dropping this does not cancel.
    @preconcurrency @_disfavoredOverload @discardableResult
    func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable
}

/// What an operator takes as its scheduler: any ``Scheduler``, or a `RunLoop`, which cannot be one since Foundation
/// forbids it to be `Sendable`.
public protocol SchedulerProvider {
    /// The scheduler that runs work here, with those of the options that it knows.
    func scheduler(options: SchedulerOptions?) -> any Scheduler
}

extension Scheduler {
    /// This scheduler, which knows no options.
    public func scheduler(options: SchedulerOptions?) -> any Scheduler { self }

    /// `schedule(at:_:)` for a queue. The wait is on ``EventLoop/shared``, whose clock goes on during suspend.
    package func enqueue(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        let slot = Slot()
        slot.run { ticket in
            func enqueue() {
                schedule { if ticket.redeem() { action() } }
            }
            if instant > now { return EventLoop.shared.schedule(at: instant, enqueue) }
            enqueue()
            return nil
        }
        return slot
    }
}

/// How a `DispatchQueue` runs an operator's work. Other schedulers have no options.
public struct SchedulerOptions: Sendable {
    let qos: DispatchQoS
    // Only a set of bits, which Dispatch has not marked as `Sendable`.
    nonisolated(unsafe) let flags: DispatchWorkItemFlags
    let group: DispatchGroup?

    /// The arguments of `DispatchQueue.async`.
    public init(qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], group: DispatchGroup? = nil) {
        self.qos = qos
        self.flags = flags
        self.group = group
    }
}
