import Feeds
import Platform
import Polling

/// The bound on all the bytes in flight, from a reply's first byte to its event's last sink.
///
/// It is divided by size and by stage, so that large replies never hold up small ones, nor a slow sink any poll.
/// Nothing that is in the room for replies waits for a server.
package final class Backlog {
    /// For downloads, and for replies and pages that wait their turn. The rest of them waits on disk.
    package static let spoolMemory = 48 << 20
    /// While more small replies than this wait for the store, no request starts.
    private static let smallLimit = 3 << 20
    /// Nor while more than this wait for room, because they are costly for their size.
    private static let costlyLimit = 32 << 20
    /// These two count what the work costs, and it takes several times that in memory.
    private static let mediumRoom = 16 << 20
    private static let largeRoom = 32 << 20
    private static let eventRoom = 64 << 20

    /// One reply's share, which grows with the work on it, and ends when this is released.
    package final class Share {
        private let backlog: Backlog
        /// The reply's size, for as long as it counts as a small one.
        private var smallBytes = 0
        private var claim: Room.Claim?
        private var size = Cost.Size.small

        fileprivate init(_ bytes: Int, of backlog: Backlog) {
            self.backlog = backlog
            size = Cost(bytes: bytes).size
            guard let room = backlog.room(for: size) else {
                smallBytes = bytes
                backlog.smallBytes += bytes
                return
            }
            claim = Room.Claim(in: room)
            claim?.resize(to: bytes)
        }

        deinit { backlog.release(small: smallBytes) }

        /// Calls `proceed` once there is room for work of that cost, which may be before this returns.
        package func cover(_ cost: Cost, then proceed: @escaping () -> Void) {
            // A share never moves to the room for smaller work, so no two can wait for each other's room.
            guard cost.size >= size, let room = backlog.room(for: cost.size) else { return proceed() }
            if cost.size == size, let claim { return claim.grow(to: cost.bytes, then: proceed) }

            let bytes = smallBytes
            smallBytes = 0
            backlog.costlyBytes += bytes
            backlog.release(small: bytes)
            let larger = Room.Claim(in: room)
            larger.grow(to: cost.bytes) { [self] in
                claim = larger
                size = cost.size
                backlog.release(costly: bytes)
                proceed()
            }
        }
    }

    /// For the large events that sinks are delivering.
    package let events: Room

    private let scheduler: any Scheduler
    private let medium, large: Room
    private var smallBytes = 0
    private var costlyBytes = 0
    private var waiting: [() -> Void] = []

    init(scheduler: any Scheduler) {
        self.scheduler = scheduler
        medium = Room(capacity: Self.mediumRoom, scheduler: scheduler)
        large = Room(capacity: Self.largeRoom, scheduler: scheduler)
        events = Room(capacity: Self.eventRoom, scheduler: scheduler)
    }

    /// A share for a reply that is in memory already. It may take the place of one that is about to be released.
    package func add(bytes: Int) -> Share { Share(bytes, of: self) }

    var hasRoom: Bool { smallBytes < Self.smallLimit && costlyBytes < Self.costlyLimit }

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

    private func room(for size: Cost.Size) -> Room? {
        switch size {
        case .small: nil
        case .medium: medium
        case .large: large
        }
    }

    private func release(small: Int = 0, costly: Int = 0) {
        smallBytes -= small
        costlyBytes -= costly
        guard hasRoom, !waiting.isEmpty else { return }
        let ready = waiting
        waiting = []
        // Not from here, since a share can be released in the middle of anything.
        scheduler.schedule { for proceed in ready { proceed() } }
    }
}
