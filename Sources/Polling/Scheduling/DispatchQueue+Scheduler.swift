import Dispatch

/// Timers wait on ``EventLoop/shared`` and then run on the queue, because Dispatch's clock stops during suspend.
extension DispatchQueue: Scheduler {
    public var now: Instant { EventLoop.shared.now }

    public func schedule(_ action: @escaping () -> Void) {
        let action = Handover(value: action)
        async { action.value() }
    }

    @discardableResult
    public func schedule(at instant: Instant, _ action: @escaping () -> Void) -> any Cancellable {
        let slot = Slot()
        slot.run { ticket in
            EventLoop.shared.schedule(at: instant) {
                self.schedule { if ticket.redeem() { action() } }
            }
        }
        return slot
    }
}
