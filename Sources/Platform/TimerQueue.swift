/// An action and when to run it, in nanoseconds on its queue's clock.
package final class Alarm {
    package let deadline: Int64
    package let action: () -> Void
    fileprivate var position = -1

    package init(deadline: Int64, action: @escaping () -> Void) {
        self.deadline = deadline
        self.action = action
    }
}

/// A heap of alarms, earliest first; those with one deadline keep the order they came in.
package struct TimerQueue {
    /// The keys are kept inline, so that sifting does not chase pointers.
    private struct Entry {
        let deadline: Int64
        let order: UInt64
        let alarm: Alarm
    }

    private var heap: [Entry] = []
    private var inserted: UInt64 = 0

    package init() {}

    package var count: Int { heap.count }
    package var nextDeadline: Int64? { heap.first?.deadline }

    package mutating func insert(_ alarm: Alarm) {
        inserted += 1
        alarm.position = heap.count
        heap.append(Entry(deadline: alarm.deadline, order: inserted, alarm: alarm))
        siftUp(from: heap.count - 1)
    }

    /// Does nothing if the alarm has fired or was removed already.
    package mutating func remove(_ alarm: Alarm) {
        let position = alarm.position
        guard heap.indices.contains(position), heap[position].alarm === alarm else { return }
        swap(position, heap.count - 1)
        heap.removeLast()
        alarm.position = -1
        if position < heap.count {
            siftDown(from: position)
            siftUp(from: position)
        }
    }

    package mutating func popDue(at now: Int64) -> Alarm? {
        guard let first = heap.first, first.deadline <= now else { return nil }
        remove(first.alarm)
        return first.alarm
    }

    private func precedes(_ first: Int, _ second: Int) -> Bool {
        (heap[first].deadline, heap[first].order) < (heap[second].deadline, heap[second].order)
    }

    private mutating func swap(_ first: Int, _ second: Int) {
        heap.swapAt(first, second)
        heap[first].alarm.position = first
        heap[second].alarm.position = second
    }

    private mutating func siftUp(from start: Int) {
        var child = start
        while child > 0, precedes(child, (child - 1) / 2) {
            swap(child, (child - 1) / 2)
            child = (child - 1) / 2
        }
    }

    private mutating func siftDown(from start: Int) {
        var parent = start
        while true {
            var child = 2 * parent + 1
            if child + 1 < heap.count, precedes(child + 1, child) { child += 1 }
            guard child < heap.count, precedes(child, parent) else { return }
            swap(child, parent)
            parent = child
        }
    }
}
