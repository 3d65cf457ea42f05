import Engine
import HTTP
import Platform

/// Keeps the requests under way within the process's descriptors, so that the socket and the store still get theirs.
final class DescriptorQueue {
    /// A request's place in the queue, and then its descriptor.
    final class Ticket {
        fileprivate let isLongPoll: Bool
        fileprivate var start: (() -> Void)?
        fileprivate var holdsDescriptor = false

        init(isLongPoll: Bool) { self.isLongPoll = isLongPoll }
    }

    private let limit: Int
    private let capacity: Int
    private let report: (Severity, String) -> Void
    private var inUse = 0
    private var polls: ArraySlice<Ticket> = []
    private var longPolls: ArraySlice<Ticket> = []
    private var hasWarned = false

    init(limit: Int = descriptorLimit, report: @escaping (Severity, String) -> Void) {
        self.limit = limit
        self.report = report
        // The rest is for the socket's clients, name look-ups, idle connections, sinks and the store.
        capacity = max(limit / 4 * 3 - HTTPClient.maxIdleConnections - 32, 8)
    }

    /// Calls `start` once there is a descriptor for the request. End each ticket with `leave`.
    func enqueue(_ ticket: Ticket, start: @escaping () -> Void) {
        if hasRoom(forLongPoll: ticket.isLongPoll) {
            occupy(with: ticket)
            return start()
        }
        ticket.start = start
        if ticket.isLongPoll { longPolls.append(ticket) } else { polls.append(ticket) }
        guard !hasWarned else { return }
        hasWarned = true
        report(
            .warning,
            "polls wait their turn, as the limit of \(limit) open files is near; raise it with LimitNOFILE= or ulimit -n"
        )
    }

    func leave(_ ticket: Ticket) {
        ticket.start = nil
        guard ticket.holdsDescriptor else { return }
        ticket.holdsDescriptor = false
        inUse -= 1
        while let next = nextInLine() {
            // A ticket that was left while it waited has no `start`.
            guard let start = next.start.take() else { continue }
            occupy(with: next)
            start()
        }
    }

    /// Long polls keep their descriptors for minutes, so they cannot take them all.
    private func hasRoom(forLongPoll isLongPoll: Bool) -> Bool {
        inUse < (isLongPoll ? capacity - capacity / 8 : capacity)
    }

    private func nextInLine() -> Ticket? {
        if !polls.isEmpty, hasRoom(forLongPoll: false) { return polls.dequeue() }
        if !longPolls.isEmpty, hasRoom(forLongPoll: true) { return longPolls.dequeue() }
        return nil
    }

    private func occupy(with ticket: Ticket) {
        ticket.holdsDescriptor = true
        inUse += 1
    }
}
