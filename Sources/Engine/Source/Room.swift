import Polling

/// A number of bytes that pieces of work share. One that does not fit waits its turn, and one that is larger than the
/// whole room goes alone.
///
/// Work that is in the room may ask for more. The oldest always gets it, so that they cannot all wait for one another.
package final class Room {
    /// One piece of work's part of the room, which ends when this is released.
    package final class Claim {
        private let room: Room
        fileprivate let id: Int
        fileprivate var bytes = 0

        package init(in room: Room) {
            self.room = room
            room.claimCount += 1
            id = room.claimCount
        }

        deinit { room.change(id, from: bytes, to: 0) }

        /// Calls `proceed` once the claim has at least `bytes`, which may be before this returns.
        package func grow(to bytes: Int, then proceed: @escaping () -> Void) {
            room.request(Request(claim: self, bytes: bytes, proceed: proceed))
        }

        /// For bytes that are in memory already, whether or not they fit.
        package func resize(to newBytes: Int) {
            room.change(id, from: bytes, to: newBytes)
            bytes = newBytes
        }
    }

    private struct Request {
        let claim: Claim
        let bytes: Int
        let proceed: () -> Void
    }

    private let capacity: Int
    private let scheduler: any Scheduler
    private var used = 0
    private var claimCount = 0
    /// The claims that have any bytes, the oldest first.
    private var holders: [Int] = []
    /// Those that have bytes and want more go before those that have none.
    private var growing: [Request] = []
    private var arriving: [Request] = []
    private var isAdmissionPlanned = false

    package init(capacity: Int, scheduler: any Scheduler) {
        self.capacity = capacity
        self.scheduler = scheduler
    }

    private func request(_ request: Request) {
        guard request.bytes > request.claim.bytes else { return request.proceed() }
        let isHolder = request.claim.bytes > 0
        let isFirstInLine = isHolder || (growing.isEmpty && arriving.isEmpty)
        if isFirstInLine, canGrant(request) { return grant(request) }
        if isHolder { growing.append(request) } else { arriving.append(request) }
    }

    private func canGrant(_ request: Request) -> Bool {
        let fits = used - request.claim.bytes + request.bytes <= capacity
        return fits || holders.isEmpty || holders.first == request.claim.id
    }

    private func grant(_ request: Request) {
        request.claim.resize(to: request.bytes)
        request.proceed()
    }

    private func change(_ id: Int, from old: Int, to new: Int) {
        used += new - old
        if old == 0, new > 0 { holders.append(id) }
        if old > 0, new == 0 { holders.removeAll { $0 == id } }
        guard new < old, !isAdmissionPlanned, !growing.isEmpty || !arriving.isEmpty else { return }
        isAdmissionPlanned = true
        // Not from here, since a claim can be released in the middle of anything.
        scheduler.schedule { [self] in
            isAdmissionPlanned = false
            while let request = takeNextRequest() { grant(request) }
        }
    }

    private func takeNextRequest() -> Request? {
        if !growing.isEmpty { return growing.firstIndex(where: canGrant).map { growing.remove(at: $0) } }
        guard let first = arriving.first, canGrant(first) else { return nil }
        return arriving.removeFirst()
    }
}
