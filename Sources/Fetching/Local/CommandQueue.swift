import Platform

/// Lets a few of the feeds' commands run at a time. The others wait their turn.
final class CommandQueue {
    static let maxRunning = 16

    let reactor: Reactor
    private var running = 0
    private var waiting: ArraySlice<() -> Bool> = []

    init(reactor: Reactor) { self.reactor = reactor }

    /// `start` returns whether it has started a command, and then `commandDidEnd()` must follow.
    func enqueue(_ start: @escaping () -> Bool) {
        waiting.append(start)
        startWhatFits()
    }

    func commandDidEnd() {
        running -= 1
        startWhatFits()
    }

    private func startWhatFits() {
        while running < Self.maxRunning, let start = waiting.dequeue() {
            running += 1
            if !start() { running -= 1 }
        }
    }
}
