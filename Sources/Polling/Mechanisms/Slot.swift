/// Room for one piece of asynchronous work at a time, such as a timer or a request.
///
/// It settles the race between the work's callback and its being replaced or cancelled.
@usableFromInline
final class Slot: Cancellable {
    /// The right of one piece of work to report its outcome.
    @usableFromInline
    struct Ticket {
        fileprivate let slot: Slot
        fileprivate let number: Int

        /// True at most once, and only if the work has been neither replaced nor cancelled.
        @usableFromInline
        func redeem() -> Bool {
            let (isCurrent, _) = slot.state.withLock { state -> (Bool, (any Cancellable)?) in
                state.number == number ? (true, state.vacate()) : (false, nil)
            }
            return isCurrent
        }
    }

    private struct State {
        var number = 0
        var work: (any Cancellable)?
        var isCancelled = false

        mutating func vacate() -> (any Cancellable)? {
            number += 1
            return work.take()
        }
    }

    private let state = Locked(State())

    @usableFromInline
    init() {}

    /// Cancels the work in the slot, and starts other work in its place.
    @usableFromInline
    func run(_ start: (Ticket) -> (any Cancellable)?) {
        let (previous, number, isCancelled) = state.withLock { ($0.vacate(), $0.number, $0.isCancelled) }
        previous?.cancel()
        guard !isCancelled, let work = start(Ticket(slot: self, number: number)) else { return }
        let wasCancelledMeanwhile = state.withLock {
            if $0.number == number { $0.work = work }
            return $0.isCancelled
        }
        if wasCancelledMeanwhile { work.cancel() }
    }

    /// Cancels the work in the slot, and sets a timer in its place.
    @usableFromInline
    func schedule(on scheduler: any Scheduler, at instant: Instant, _ action: @escaping () -> Void) {
        run { ticket in
            scheduler.schedule(at: instant) {
                if ticket.redeem() { action() }
            }
        }
    }

    /// Cancels the work in the slot, and refuses any more.
    @usableFromInline
    func cancel() {
        let work = state.withLock {
            $0.isCancelled = true
            return $0.vacate()
        }
        work?.cancel()
    }
}
