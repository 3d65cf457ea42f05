import Config
import Engine
import Feeds
import Platform
import Polling
import Timekeeping

/// A feed that holds a stream of server-sent events open. Each poll takes one message, so the stream is read only as
/// fast as its messages are stored, and each is stored with the id to resume from.
///
/// This does the waiting, and `StreamFollower` says what there is to tell.
final class StreamSource: Source {
    /// A `fetch` that has yet to be answered.
    private struct Wait {
        let previous: PreviousPolls
        let done: (Fetched) -> Void
    }

    private let http: HTTPSource
    private let follower: StreamFollower
    private var wait: Wait?
    private var timer: (any Cancellable)?
    private var isLookPlanned = false
    /// What the last poll was given. It is given again if that poll is cancelled, since the server will not repeat it.
    private var unacknowledged: Fetched?

    init(_ http: HTTPSource, settings: StreamSettings) {
        self.http = http
        follower = StreamFollower(http, settings: settings)
        follower.onProgress = { [weak self] in self?.lookSoon() }
    }

    private var environment: Environment { http.fetcher.environment }

    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        // The source lives for as long as a poll waits for it, as that of `try` has no other owner.
        wait = Wait(previous: previous) { [self] fetched in withExtendedLifetime(self) { done(fetched) } }
        lookSoon()
        return Cancellation { [self] in endWait() }
    }

    func acknowledge(failure: PollError?) {
        guard let fetched = unacknowledged.take(), fetched.hasMore, let failure else { return }
        if case .reply(let reply) = fetched.outcome { follower.passOver(reply.body, because: failure) }
    }

    func rest() {
        endWait()
        unacknowledged = nil
        follower.close()
    }

    var activity: String? { follower.isOpen ? "stream, waiting for news" : "opening the stream" }

    // MARK: The server's limits

    // They are on requests, so none holds up the messages of an open stream.

    var refusal: Refusal? { follower.hasRequest ? nil : http.refusal }

    func pace(at now: Timestamp) -> Delay? { follower.hasRequest ? nil : http.pace(at: now) }

    var hold: Delay? {
        guard !follower.hasRequest else { return nil }
        guard let earliest = follower.reconnection.earliest, earliest > environment.scheduler.now else {
            return http.hold
        }
        let own = Delay(until: environment.timestamp(of: earliest), reason: "opening the stream again")
        guard let hosts = http.hold, hosts.until > own.until else { return own }
        return hosts
    }

    // MARK: Waiting

    /// Never at once: this may be called inside libcurl, and other feeds get their turn between two messages.
    private func lookSoon() {
        guard wait != nil, !isLookPlanned else { return }
        isLookPlanned = true
        environment.scheduler.schedule { [self] in
            isLookPlanned = false
            look()
        }
    }

    /// Answers the waiting poll, if there is anything to tell it.
    private func look() {
        guard let wait else { return }
        timer.take()?.cancel()
        switch unacknowledged.map(StreamFollower.Step.tell) ?? follower.step(after: wait.previous) {
        case .tell(let fetched):
            unacknowledged = fetched
            endWait()
            wait.done(fetched)
        case .wait(let end):
            timer = end.map { environment.scheduler.schedule(at: $0) { [self] in look() } }
        }
    }

    private func endWait() {
        wait = nil
        timer.take()?.cancel()
    }
}
