import Platform
import Polling

/// The replies that have arrived and are not yet stored. While there are too many, no request starts.
package final class Backlog {
    /// One reply's share, which ends when this is released.
    final class Share {
        private let backlog: Backlog
        private let bytes: Int

        fileprivate init(_ bytes: Int, of backlog: Backlog) {
            self.backlog = backlog
            self.bytes = bytes
            backlog.bytes += bytes
        }

        deinit { backlog.release(bytes) }
    }

    private static let limit = 3 << 20
    /// So that one large document, however slow to compare, stops nobody else.
    private static let largestShare = limit / 6

    private let scheduler: any Scheduler
    private var bytes = 0
    private var waiting: [() -> Void] = []

    init(scheduler: any Scheduler) { self.scheduler = scheduler }

    func add(bytes: Int) -> Share { Share(min(bytes, Self.largestShare), of: self) }

    var hasRoom: Bool { bytes < Self.limit }

    package func whenThereIsRoom(_ proceed: @escaping () -> Void) {
        if hasRoom { proceed() } else { waiting.append(proceed) }
    }

    /// Starts `work` once there is room, unless what this returns is cancelled first.
    func startWhenThereIsRoom(_ work: @escaping () -> (any Cancellable)?) -> (any Cancellable)? {
        if hasRoom { return work() }
        var isCancelled = false
        let cancellation = Cancellation { isCancelled = true }
        waiting.append {
            guard !isCancelled else { return }
            let started = work()
            cancellation.action = started?.cancel
        }
        return cancellation
    }

    private func release(_ count: Int) {
        bytes -= count
        guard hasRoom, !waiting.isEmpty else { return }
        let ready = waiting
        waiting = []
        // Not from here, since a share can be released in the middle of anything.
        scheduler.schedule { for proceed in ready { proceed() } }
    }
}
