/// Any amount of work that waits on a scheduler, and is called off together.
@usableFromInline
final class Agenda: Cancellable {
    private let scheduler: any Scheduler
    /// Nil once it has been cancelled.
    private let slots = Locked<[ObjectIdentifier: Slot]?>([:])

    @usableFromInline
    init(on scheduler: any Scheduler) {
        self.scheduler = scheduler
    }

    @usableFromInline
    func schedule(after delay: Duration = .zero, _ action: @escaping () -> Void) {
        let slot = Slot()
        let key = ObjectIdentifier(slot)
        let isKept = slots.withLock {
            $0?[key] = slot
            return $0 != nil
        }
        guard isKept else { return }
        slot.schedule(on: scheduler, at: scheduler.now + delay) { [self] in
            _ = slots.withLock { $0?.removeValue(forKey: key) }
            action()
        }
    }

    @usableFromInline
    func cancel() {
        guard let waiting = slots.withLock({ $0.take() }) else { return }
        for slot in waiting.values { slot.cancel() }
    }
}
