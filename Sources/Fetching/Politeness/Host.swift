import Config
import Documents
import Engine
import HTTP
import Polling
import Timekeeping

/// The queue in front of one host name, which keeps its connection limit, spacing and `Retry-After`.
final class Host {
    /// A request's place in the queue, and then its share of the connections.
    final class Turn {
        fileprivate var start: ((Refusal?) -> Void)?
        fileprivate let needsConnection: Bool
        fileprivate var holdsConnection = false

        init(needsConnection: Bool) { self.needsConnection = needsConnection }
    }

    let name: String
    var settings: HostSettings { didSet { admit() } }
    private let notes: SourceNotes
    private let environment: Environment
    private var holdEnd: Instant?
    private var lastStart: Instant?
    private var connections = 0
    /// Long polls queue apart, so that neither kind waits behind the other for a connection.
    private var polls: ArraySlice<Turn> = []
    private var longPolls: ArraySlice<Turn> = []
    /// Under `spacing` the two queues take turns.
    private var lastWasLongPoll = false
    private var spacingTimer: (any Cancellable)?

    init(name: String, settings: HostSettings, notes: SourceNotes, environment: Environment) {
        self.name = name
        self.settings = settings
        self.notes = notes
        self.environment = environment
        readNote()
    }

    func readNote() {
        let note = notes[.host, name]
        // Both are capped, in case the clock was wrong when they were stored.
        let now = environment.now
        holdEnd = Timestamp(stored: note?["hold"]).map {
            environment.instant(of: min($0, now + HTTPHeaders.longestWait))
        }
        lastStart = Timestamp(stored: note?["started"]).map { environment.instant(of: min($0, now)) }
    }

    /// When the hold that the host asked for ends, if one is in force.
    var heldUntil: Instant? { holdEnd.flatMap { $0 > environment.scheduler.now ? $0 : nil } }

    var refusal: Refusal? {
        guard let end = heldUntil.map(environment.timestamp) else { return nil }
        return Refusal("\(name) asked not to be called before \(end.wholeSeconds)", until: end)
    }

    func hold(for duration: Duration) {
        let now = environment.scheduler.now
        let end = now + duration
        let presentEnd = heldUntil ?? now
        guard end > presentEnd else { return }
        holdEnd = end
        store(needsFlush: true)
        admit()
    }

    /// Stores the hold and the last start, as the wall clock now tells them.
    func store(needsFlush: Bool = false) {
        guard holdEnd != nil || settings.spacing > .zero else { return }
        // Rounded up, so that a restart never shortens a wait.
        func stored(_ instant: Instant?) -> JSON? {
            instant.map { (environment.timestamp(of: $0) + .milliseconds(1)).stored }
        }
        let note = JSON(object: ["hold": stored(heldUntil), "started": stored(lastStart)])
        notes.save([(.host, name, note)], needsFlush: needsFlush)
    }

    /// Calls `start` when the request may go, or with a refusal if the host is on hold. End each turn with `leave`.
    func enqueue(_ turn: Turn, start: @escaping (Refusal?) -> Void) {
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

    /// Starts every turn that may go now. During a hold, that is all of them, to be refused.
    private func admit() {
        while true {
            let refusal = refusal
            let isHeld = refusal != nil
            let pollCanGo = !polls.isEmpty && (isHeld || connections < settings.connections)
            let takesPoll = pollCanGo && (longPolls.isEmpty || lastWasLongPoll)
            guard takesPoll || !longPolls.isEmpty else { return }
            guard isHeld || isSpacedOut() else { return }
            let turn = takesPoll ? polls.dequeue() : longPolls.dequeue()
            // A turn that was left while it waited has no `start`.
            guard let turn, let start = turn.start.take() else { continue }
            if !isHeld { occupy(with: turn) }
            start(refusal)
        }
    }

    private func occupy(with turn: Turn) {
        turn.holdsConnection = turn.needsConnection
        lastWasLongPoll = !turn.needsConnection
        if turn.holdsConnection { connections += 1 }
        guard settings.spacing > .zero else { return }
        lastStart = environment.scheduler.now
        store()
    }

    /// If it is too soon for another request, arranges to look again.
    private func isSpacedOut() -> Bool {
        guard let next = lastStart.map({ $0 + settings.spacing }), next > environment.scheduler.now else { return true }
        spacingTimer?.cancel()
        spacingTimer = environment.scheduler.schedule(at: next) { [self] in admit() }
        return false
    }
}

extension ArraySlice {
    /// Like `popFirst`, but lets go of what was taken, which a slice keeps until it is copied.
    mutating func dequeue() -> Element? {
        defer { if startIndex > count { self = Array(self)[...] } }
        return popFirst()
    }
}
