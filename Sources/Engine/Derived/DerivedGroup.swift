import Config
import Platform
import Polling
import Store

/// Derived feeds that are built on one another, or one by itself. It brings them up to date in rounds.
///
/// A round notes what the fetched feeds have stored at its start, and then lets the members read, a level at a time.
/// So all of a round sees one moment: where two ways lead from a feed to a member, both have brought the same version,
/// however often that feed changes.
final class DerivedGroup {
    struct Member {
        let feed: FeedRunner
        let inputs: [FeedRunner]
        let level: Int
    }

    typealias Refresh = (feed: FeedRunner, completion: FeedRunner.RefreshCompletion)

    private final class Round {
        /// The inputs that are not members, as they were at the start.
        var fetchedInputs: [String: Input] = [:]
        /// The members that are yet to read.
        var due: Set<String> = []
        /// Set when a member could not catch up, so that those built on it must wait for another round.
        var isAbandoned = false
        /// How many of the levels have begun.
        var levelsBegun = 0
        /// How many members of the present level are reading.
        var reading = 0
        /// How long the group is to rest afterwards.
        var rest = Duration.zero
        /// The refreshes that came before the start, until their feeds' turn.
        var refreshes: [String: [Refresh]] = [:]
    }

    private enum State {
        case idle
        /// The next round has its timer.
        case planned(any Cancellable)
        case running(Round)
        case stopped
    }

    /// The rest after a round grows with its cost, so that inputs which never stop changing take a small part of a core.
    private static let restPerInput = Duration.milliseconds(1)
    private static let bytesPerMillisecondOfRest = 4 << 10
    private static let restAfterFailedRead = Duration.seconds(60)

    private unowned let engine: Engine
    private let members: [String: Member]
    private let levels: [[Member]]
    private var state = State.idle
    private var restEnd: Instant
    /// The members that have to read in the next round.
    private var due: Set<String>
    private var refreshes: [String: [Refresh]] = [:]
    /// For each member that cannot read yet, the feed whose first data it waits for.
    private(set) var awaited: [String: String] = [:]

    /// All start out due, since their inputs may have moved on before a kill or a reload.
    init(_ members: [Member], engine: Engine) {
        self.engine = engine
        self.members = Dictionary(members.map { ($0.feed.config.name, $0) }) { first, _ in first }
        levels = Dictionary(grouping: members, by: \.level).sorted { $0.key < $1.key }.map(\.value)
        due = Set(self.members.keys)
        restEnd = engine.environment.scheduler.now
        planRound()
    }

    private var scheduler: any Scheduler { engine.environment.scheduler }

    func inputs(of name: String) -> [FeedRunner] { members[name]?.inputs ?? [] }

    /// Has the member read again, because of what has happened to `cause`.
    func wake(_ name: String, for cause: String) {
        if case .running(let round) = state, members[cause] != nil, isYetToBegin(name, in: round) {
            round.due.insert(name)
            return
        }
        due.insert(name)
        planRound()
    }

    func refresh(_ feed: FeedRunner, completion: @escaping FeedRunner.RefreshCompletion) {
        refreshes[feed.config.name, default: []].append((feed, completion))
        due.insert(feed.config.name)
        if case .planned(let timer) = state {
            timer.cancel()
            state = .idle
        }
        planRound()
    }

    /// Returns the refreshes whose poll has not begun. One that has begun runs to its end.
    func stop() -> [Refresh] {
        var unanswered = Array(refreshes.values.joined())
        if case .planned(let timer) = state { timer.cancel() }
        if case .running(let round) = state { unanswered += round.refreshes.values.joined() }
        state = .stopped
        return unanswered
    }

    // MARK: A round

    private func planRound() {
        guard case .idle = state, !due.isEmpty, !engine.store.isStandingBy else { return }
        let start = refreshes.isEmpty ? max(restEnd, scheduler.now) : scheduler.now
        state = .planned(scheduler.schedule(at: start) { [self] in beginRound() })
    }

    private func beginRound() {
        let round = Round()
        swap(&round.due, &due)
        swap(&round.refreshes, &refreshes)
        for member in members.values {
            round.rest += Self.restPerInput * member.inputs.count
            for input in member.inputs where members[input.config.name] == nil {
                round.fetchedInputs[input.config.name] = Input(input)
            }
        }
        state = .running(round)
        beginNextLevel(of: round)
    }

    private func isYetToBegin(_ name: String, in round: Round) -> Bool {
        // Levels count from 1, and a group has members at each up to its highest.
        (members[name]?.level ?? 0) > round.levelsBegun
    }

    private func beginNextLevel(of round: Round) {
        guard case .running = state else { return }
        if round.isAbandoned {
            // By then the store works, and any edit that was waiting for it has taken effect.
            return engine.store.commits.submit(Commit()) { [self] in end(round) }
        }
        guard round.levelsBegun < levels.count else { return end(round) }
        round.levelsBegun += 1
        // One more than there are, so that the level cannot end before all have begun.
        round.reading = 1
        for member in levels[round.levelsBegun - 1] { giveTurn(to: member, in: round) }
        readingDidEnd(in: round)
    }

    private func readingDidEnd(in round: Round) {
        round.reading -= 1
        if round.reading == 0 { beginNextLevel(of: round) }
    }

    private func end(_ round: Round) {
        guard case .running = state else { return }
        due.formUnion(round.due)
        refreshes.merge(round.refreshes, uniquingKeysWith: +)
        restEnd = scheduler.now + round.rest
        state = .idle
        planRound()
    }

    // MARK: A member's turn

    private func giveTurn(to member: Member, in round: Round) {
        let feed = member.feed
        let name = feed.config.name
        guard feed.config === feed.wantedConfig, let source = feed.source as? DerivedSource else {
            round.isAbandoned = true
            return
        }
        let asked = round.refreshes.removeValue(forKey: name) ?? []
        let isDue = round.due.remove(name) != nil
        let wasWaiting = awaited.removeValue(forKey: name) != nil
        if feed.record.isPaused && asked.isEmpty { return }

        if let input = member.inputs.lazy.compactMap({ self.awaitedFeed(behind: $0, in: round) }).first {
            // That feed's first poll will bring another round.
            awaited[name] = input
            let refusal = Refusal("\(name) is waiting for the first data of \(input)")
            for refresh in asked { refresh.completion(.refused(refusal)) }
        } else if isDue || wasWaiting {
            read(member, through: source, in: round, answering: asked)
        }
    }

    private func input(_ feed: FeedRunner, in round: Round) -> Input {
        round.fetchedInputs[feed.config.name] ?? Input(feed)
    }

    /// The feed without whose first data `feed` is not up to date, which may be itself.
    private func awaitedFeed(behind feed: FeedRunner, in round: Round) -> String? {
        let name = feed.config.name
        return awaited[name] ?? (input(feed, in: round).isAwaited ? name : nil)
    }

    private func read(_ member: Member, through source: DerivedSource, in round: Round, answering asked: [Refresh]) {
        let name = member.feed.config.name
        let inputs = member.inputs.map { input($0, in: round) }
        let reader = InputReader(of: inputs, maxBody: member.feed.config.maxBody, engine: engine)
        source.reader = reader
        round.reading += 1
        member.feed.pollNow { [self] error in
            if source.reader === reader { source.reader = nil }
            round.rest += .milliseconds(reader.bytesRead / Self.bytesPerMillisecondOfRest)
            if reader.hasFailedToRead {
                round.due.insert(name)
                round.rest = max(round.rest, Self.restAfterFailedRead)
            } else if error != nil {
                round.due.insert(name)
                round.isAbandoned = true
            }
            for refresh in asked { refresh.completion(error) }
            readingDidEnd(in: round)
        }
    }
}
