import Store

/// Why a `refresh` was not answered by a poll.
package enum RefreshError: Error {
    case refused(Refusal)
    case store(StoreError)
    case removed
}

/// The states of a feed, and the moves between them. An event goes in and actions come out; it does nothing itself.
///
/// A `Refresh` is someone who waits for a poll. An `Edit` changes the feed: a pause, a reset or a new config. An edit
/// cancels a poll but never a commit, so that the feed's record is always the one on disk.
enum FeedLife<Refresh, Edit> {
    /// No chain runs.
    case paused
    /// The chain waits for the time of the next poll, which is now if there are refreshes.
    case waiting(refreshes: [Refresh])
    /// A poll is being fetched or assessed. It answers the refreshes that came before it began.
    case polling(answering: [Refresh], later: [Refresh])
    /// A commit is under way, and all else waits for it.
    case storing(Storing)
    /// The feed is not in the config, or the daemon is stopping.
    case stopped

    struct Storing {
        /// Whether the commit is a poll's, and not an edit's. Only a poll leaves the chain running.
        var isPoll: Bool
        var answering: [Refresh] = []
        var later: [Refresh] = []
        var edits: [Edit] = []
        var stopsAfterwards = false
    }

    enum Event {
        case start(isPaused: Bool)
        case stop
        case pollBegan
        case pollEnded
        /// The poll or the edit is stored, or had nothing to store. A poll that was withheld has a `refusal`.
        case stored(isPaused: Bool, refusal: Refusal? = nil)
        case storeFailed(StoreError)
        /// A long poll could last for minutes, so a refresh does not wait for one.
        case refresh(Refresh, isLongPoll: Bool)
        case edit(Edit)
        /// The time of the next poll is to be chosen again.
        case replan(cancelsPoll: Bool)
    }

    enum Action {
        /// Cancels any chain, and subscribes to a new one.
        case startChain
        case cancelChain
        /// Gives the chain demand for one more poll.
        case requestPoll
        /// To be followed by the event `stored`.
        case apply(Edit)
        case answer([Refresh], RefreshError?)
    }

    var isStoring: Bool {
        if case .storing = self { true } else { false }
    }

    /// Whether it has stopped, or will once its commit has ended.
    var isStopping: Bool {
        switch self {
        case .stopped: true
        case .storing(let storing): storing.stopsAfterwards
        case .paused, .waiting, .polling: false
        }
    }

    /// From a poll's start until it is stored.
    var isInPoll: Bool {
        switch self {
        case .polling: true
        case .storing(let storing): storing.isPoll
        case .paused, .waiting, .stopped: false
        }
    }

    var isRefreshDue: Bool {
        if case .waiting(let refreshes) = self { !refreshes.isEmpty } else { false }
    }

    mutating func handle(_ event: Event) -> [Action] {
        switch self {
        case .paused: handleWhilePaused(event)
        case .waiting(let refreshes): handleWhileWaiting(event, refreshes: refreshes)
        case .polling(let answering, let later): handleWhilePolling(event, answering: answering, later: later)
        case .storing(let storing): handleWhileStoring(event, storing)
        case .stopped: handleWhileStopped(event)
        }
    }

    // MARK: One function for each state

    private mutating func handleWhilePaused(_ event: Event) -> [Action] {
        switch event {
        case .refresh(let refresh, _): restart(with: [refresh])
        case .edit(let edit): begin(edit, keeping: [])
        case .stop: stop(dismissing: [])
        case .start, .pollBegan, .pollEnded, .stored, .storeFailed, .replan: []
        }
    }

    private mutating func handleWhileWaiting(_ event: Event, refreshes: [Refresh]) -> [Action] {
        switch event {
        case .pollBegan: move(to: .polling(answering: refreshes, later: []))
        case .refresh(let refresh, _): restart(with: refreshes + [refresh])
        case .replan: restart(with: refreshes)
        case .edit(let edit): begin(edit, keeping: refreshes)
        case .storeFailed(let error): move(to: .waiting(refreshes: []), [.answer(refreshes, .store(error))])
        case .stop: stop(dismissing: refreshes)
        case .start, .pollEnded, .stored: []
        }
    }

    private mutating func handleWhilePolling(_ event: Event, answering: [Refresh], later: [Refresh]) -> [Action] {
        switch event {
        case .pollEnded:
            move(to: .storing(Storing(isPoll: true, answering: answering, later: later)))
        case .refresh(let refresh, let isLongPoll) where isLongPoll || answering.isEmpty:
            restart(with: answering + later + [refresh])
        case .refresh(let refresh, _):
            // The poll is an earlier refresh's. Cancelling it would let a stream of refreshes starve each other.
            move(to: .polling(answering: answering, later: later + [refresh]))
        case .replan(cancelsPoll: true):
            restart(with: answering + later)
        case .edit(let edit):
            begin(edit, keeping: answering + later)
        case .storeFailed(let error):
            move(to: .polling(answering: [], later: []), [.answer(answering + later, .store(error))])
        case .stop:
            stop(dismissing: answering + later)
        case .start, .pollBegan, .stored, .replan(cancelsPoll: false):
            []
        }
    }

    private mutating func handleWhileStoring(_ event: Event, _ present: Storing) -> [Action] {
        var storing = present
        var actions: [Action] = []
        switch event {
        case .stored(let isPaused, let refusal):
            return finish(storing, isPaused: isPaused, refusal: refusal)
        case .refresh(let refresh, _) where storing.stopsAfterwards:
            actions = [.answer([refresh], .removed)]
        case .refresh(let refresh, _):
            storing.later.append(refresh)
        case .edit(let edit):
            storing.edits.append(edit)
        case .storeFailed(let error):
            actions = [storing.dismissRefreshes(with: .store(error))]
        case .stop:
            storing.stopsAfterwards = true
            actions = [storing.dismissRefreshes(with: .removed)]
        case .start:
            storing.stopsAfterwards = false
        case .pollBegan, .pollEnded, .replan:
            break
        }
        return move(to: .storing(storing), actions)
    }

    private mutating func handleWhileStopped(_ event: Event) -> [Action] {
        switch event {
        case .start(isPaused: true): move(to: .paused)
        case .start(isPaused: false): restart(with: [])
        case .refresh(let refresh, _): [.answer([refresh], .removed)]
        case .edit(let edit): move(to: .storing(Storing(isPoll: false, stopsAfterwards: true)), [.apply(edit)])
        case .stop, .pollBegan, .pollEnded, .stored, .storeFailed, .replan: []
        }
    }

    // MARK: The moves

    private mutating func move(to state: Self, _ actions: [Action] = []) -> [Action] {
        self = state
        return actions
    }

    private mutating func restart(with refreshes: [Refresh]) -> [Action] {
        move(to: .waiting(refreshes: refreshes), [.startChain])
    }

    private mutating func begin(_ edit: Edit, keeping refreshes: [Refresh]) -> [Action] {
        move(to: .storing(Storing(isPoll: false, later: refreshes)), [.cancelChain, .apply(edit)])
    }

    private mutating func stop(dismissing refreshes: [Refresh]) -> [Action] {
        move(to: .stopped, [.cancelChain, .answer(refreshes, .removed)])
    }

    /// After a commit comes the next edit, if one has waited, and else the next poll.
    private mutating func finish(_ storing: Storing, isPaused: Bool, refusal: Refusal?) -> [Action] {
        let answer = Action.answer(storing.answering, refusal.map(RefreshError.refused))
        if let edit = storing.edits.first {
            let next = Storing(
                isPoll: false, later: storing.later, edits: Array(storing.edits.dropFirst()),
                stopsAfterwards: storing.stopsAfterwards)
            return move(to: .storing(next), [.cancelChain, answer, .apply(edit)])
        }
        if storing.stopsAfterwards { return move(to: .stopped, [.cancelChain]) }
        if isPaused && storing.later.isEmpty { return move(to: .paused, [.cancelChain, answer]) }
        // The next poll is planned before the answer, so that the answer can tell of it.
        return move(to: .waiting(refreshes: storing.later), [storing.isPoll ? .requestPoll : .startChain, answer])
    }
}

extension FeedLife.Storing {
    fileprivate mutating func dismissRefreshes(with error: RefreshError) -> FeedLife.Action {
        let refreshes = answering + later
        answering = []
        later = []
        return .answer(refreshes, error)
    }
}
