import Config
import Documents
import Polling
import Store
import Timekeeping

/// The queue in front of one host name, which keeps its connection limit, spacing and `Retry-After`.
final class Host {
    /// A request's place in the queue, and then its share of the connections.
    final class Turn {
        fileprivate var start: ((_ isAllowed: Bool) -> Void)?
        fileprivate let needsConnection: Bool
        fileprivate var holdsConnection = false

        init(needsConnection: Bool) { self.needsConnection = needsConnection }
    }

    static let longestHold = Duration.seconds(24 * 3600)

    let name: String
    var settings: HostSettings { didSet { admit() } }
    private let world: Surroundings
    private let save: (Commit) -> Void
    private var holdEnd: Instant?
    private var lastStart: Instant?
    private var connections = 0
    /// Long polls queue apart, so that neither kind waits behind the other for a connection.
    private var polls: ArraySlice<Turn> = []
    private var longPolls: ArraySlice<Turn> = []
    /// Under `spacing` the two queues take turns.
    private var lastWasLongPoll = false
    private var spacingTimer: (any Cancellable)?

    init(name: String, settings: HostSettings, note: JSON?, world: Surroundings, save: @escaping (Commit) -> Void) {
        self.name = name
        self.settings = settings
        self.world = world
        self.save = save
        // Both are capped, in case the clock was wrong when they were stored.
        let now = world.now
        holdEnd = Timestamp(stored: note?["hold"]).map { world.instant(of: min($0, now + Self.longestHold)) }
        lastStart = Timestamp(stored: note?["started"]).map { world.instant(of: min($0, now)) }
    }

    /// When the hold that the host asked for ends, if one is in force.
    var heldUntil: Instant? { holdEnd.flatMap { $0 > world.scheduler.now ? $0 : nil } }

    func hold(for duration: Duration) {
        let end = world.scheduler.now + min(duration, Self.longestHold)
        guard end > heldUntil ?? world.scheduler.now else { return }
        holdEnd = end
        store(needsFlush: true)
        admit()
    }

    /// Stores the hold and the last start, as the wall clock now tells them.
    func store(needsFlush: Bool = false) {
        guard holdEnd != nil || settings.spacing > .zero else { return }
        // Rounded up, so that a restart never shortens a wait.
        func stored(_ instant: Instant?) -> JSON? {
            instant.map { (world.timestamp(of: $0) + .milliseconds(1)).stored }
        }
        let note = JSON(object: ["hold": stored(heldUntil), "started": stored(lastStart)])
        save(Commit([.note(.host, name: name, value: note.bytes)], needsFlush: needsFlush))
    }

    /// Calls `start` when the request may go, or with false if the host is on hold. End every turn with `leave`.
    func enqueue(_ turn: Turn, start: @escaping (_ isAllowed: Bool) -> Void) {
        turn.start = start
        if turn.needsConnection { polls.append(turn) } else { longPolls.append(turn) }
        admit()
    }

    func leave(_ turn: Turn) {
        turn.start = nil
        guard turn.holdsConnection else { return }
        turn.holdsConnection = false
        connections -= 1
        admit()
    }

    private func admit() {
        while true {
            let isHeld = heldUntil != nil
            let pollCanGo = !polls.isEmpty && (isHeld || connections < settings.connections)
            let takesPoll = pollCanGo && (longPolls.isEmpty || lastWasLongPoll)
            guard takesPoll || !longPolls.isEmpty, isHeld || isSpacedOut() else { return }
            guard let turn = takesPoll ? Self.pop(&polls) : Self.pop(&longPolls), let start = turn.start else {
                continue
            }
            turn.start = nil
            if !isHeld { occupy(with: turn) }
            start(!isHeld)
        }
    }

    private func occupy(with turn: Turn) {
        (turn.holdsConnection, lastWasLongPoll) = (turn.needsConnection, !turn.needsConnection)
        if turn.holdsConnection { connections += 1 }
        guard settings.spacing > .zero else { return }
        lastStart = world.scheduler.now
        store()
    }

    /// If it is too soon for another request, arranges to look again.
    private func isSpacedOut() -> Bool {
        guard let next = lastStart.map({ $0 + settings.spacing }), next > world.scheduler.now else { return true }
        spacingTimer?.cancel()
        spacingTimer = world.scheduler.schedule(at: next) { [self] in admit() }
        return false
    }

    private static func pop(_ queue: inout ArraySlice<Turn>) -> Turn? {
        defer { if queue.startIndex > queue.count { queue = Array(queue)[...] } }
        return queue.popFirst()
    }
}

extension Timestamp {
    /// In notes, a time is milliseconds since 1970.
    init?(stored: JSON?) {
        guard let milliseconds = stored?.int else { return nil }
        self.init(milliseconds: Int64(milliseconds))
    }

    var stored: JSON { JSON(milliseconds) }
}
