import Config
import Documents
import Engine
import Feeds
import Store

/// Reads a sink's events from the store a page at a time, and has them gathered and worded off the loop.
final class Composer {
    /// Letters that are ready to go.
    struct Draft {
        var letters: ArraySlice<Letter> = []
        /// Set if they are about one event.
        var event: Timing.Waiting?
        /// Where the cursor is once all of them have gone. Nil if their event has more to come.
        var through: Int64?
        /// Held while large letters are in memory.
        var room: Room.Claim?
    }

    typealias Completion = (Result<Draft, StoreError>) -> Void

    /// An event of very many changes is worded this many at a time.
    private static let mostLetters = 200
    private static let eventsInPage = 1000

    let wording: Wording
    var onPruned: (ClosedRange<Int64>) -> Void = { _ in }
    /// Once this is set, nothing more is read or answered.
    var isCancelled = false

    private let store: AsyncStore
    private let feeds: any FeedDirectory
    private let room: Room

    init(for sink: SinkConfig, store: AsyncStore, feeds: any FeedDirectory, environment: Environment) {
        wording = Wording(for: sink)
        self.store = store
        self.feeds = feeds
        room = environment.backlog.events
    }

    /// Words the next event after `place`. There are no letters if the sink wants nothing of what was read.
    func wordNext(after place: Place, done: @escaping Completion) {
        // Failures that were told ahead come in crowds.
        let limit = place.cursor < place.lastTold ? Self.eventsInPage : 1
        read(after: place.cursor, matching: wording.sink.filter, limit: limit, orElse: done) { [self] page, claim in
            guard let event = page.events.first(where: { !place.hasTold($0) }) else {
                return done(.success(Draft(through: page.through)))
            }
            word(event, changesSent: place.changesSent(of: event), holding: claim, done: done)
        }
    }

    func word(_ event: Event, changesSent: Int = 0, holding claim: Room.Claim? = nil, done: @escaping Completion) {
        let waiting = Timing.Waiting(type: event.type, time: event.time)
        let eventID = event.id
        store.consult { [wording, recipe = feeds.recipe(of: event.feed)] reader in
            var letters: [Letter] = []
            var bytes = 0
            var hasMore = false
            let background = Background(of: event, recipe: recipe, reader: reader)
            wording.letters(about: event, background: background, changesSent: changesSent) { letter in
                hasMore = letters.count == Self.mostLetters || bytes > EventBatch.largestUncounted
                if !hasMore { letters.append(letter) }
                bytes += letter.largeByteCount
                return !hasMore
            }
            return (letters: letters, hasMore: hasMore)
        } then: { [self] result in
            guard !isCancelled else { return }
            let draft = result.map { letters, hasMore in
                Draft(
                    letters: letters[...], event: waiting, through: hasMore ? nil : eventID,
                    room: letters.areLarge ? claim : nil)
            }
            done(draft)
        }
    }

    /// Words a parcel. The draft ends before the parcel does if the events are too many for one message.
    func gather(_ parcel: Parcel, from place: Place, done: @escaping Completion) {
        gather(into: Gathering(parcel, from: place, wording: wording), holding: nil, done: done)
    }

    private func gather(into gathering: Gathering, holding held: Room.Claim?, done: @escaping Completion) {
        // A large event is all that its message can list, and the room for it is kept until that has gone.
        guard !gathering.isClosed, held == nil else { return finish(gathering, holding: held, done: done) }
        read(after: gathering.reached, matching: gathering.filter, limit: Self.eventsInPage, orElse: done) {
            [self] page, claim in
            var recipes: [String: Recipe] = [:]
            for event in page.events { recipes[event.feed] = feeds.recipe(of: event.feed) }
            store.consult { [recipes] reader in
                var grown = gathering
                grown.add(page.events, through: page.through) {
                    Background(of: $0, recipe: recipes[$0.feed], reader: reader)
                }
                return grown
            } then: { [self] result in
                guard !isCancelled else { return }
                switch result {
                case .success(let grown):
                    gather(into: grown, holding: grown.list.count > Gathering.largestList ? claim : nil, done: done)
                case .failure(let error):
                    done(.failure(error))
                }
            }
        }
    }

    private func finish(_ gathering: Gathering, holding claim: Room.Claim?, done: @escaping Completion) {
        let headlines = gathering.parcel.kind == .digest ? headlines() : Headlines()
        let reached = gathering.reached
        store.consult { _ in
            gathering.letter(headlines: headlines)
        } then: { [self] result in
            guard !isCancelled else { return }
            done(result.map { Draft(letters: $0.map { [$0] } ?? [], through: reached, room: claim) })
        }
    }

    private func headlines() -> Headlines {
        let names = feeds.names.filter(wording.sink.hears)
        let most = wording.length.headlines
        let shown = names.prefix(most).compactMap { name in feeds.status(of: name).map { (name, $0.digestLine) } }
        return Headlines(feeds: shown, omitted: names.count - shown.count)
    }

    /// A large page is let go, and read again once the backlog has room for it.
    private func read(
        after cursor: Int64, matching filter: EventFilter, limit: Int, holding claim: Room.Claim? = nil,
        orElse done: @escaping Completion, then proceed: @escaping (EventPage, Room.Claim?) -> Void
    ) {
        guard !isCancelled else { return }
        store.events.page(after: cursor, matching: filter, limit: limit) { [self] result in
            guard !isCancelled else { return }
            switch result {
            case .failure(let error):
                done(.failure(error))
            case .success(let page):
                let bytes = page.events.reduce(0) { $0 + $1.bytes.count }
                guard claim == nil, bytes > EventBatch.largestUncounted else {
                    if let missed = page.missed { onPruned(missed) }
                    return proceed(page, claim)
                }
                let claim = Room.Claim(in: room)
                // For the event and what is made of it.
                claim.grow(to: 2 * bytes) { [self] in
                    read(after: cursor, matching: filter, limit: limit, holding: claim, orElse: done, then: proceed)
                }
            }
        }
    }
}

extension [Letter] {
    fileprivate var areLarge: Bool { reduce(0) { $0 + $1.largeByteCount } > EventBatch.largestUncounted }
}

extension FeedStatus {
    /// A headline that may be out of date says so.
    fileprivate var digestLine: String {
        guard let headline else { return state == .pending ? "no data yet" : state.rawValue }
        if state == .failing || state == .paused { return "\(headline) (\(state.rawValue))" }
        return isStale ? "\(headline) (stale)" : headline
    }
}
