import Config
import Documents
import Engine
import Feeds
import Platform
import Polling
import Timekeeping

/// A feed that is a file's content. A poll looks at the file again and again, until nobody seems to be writing it.
final class FileSource: Source {
    private static let pauseBetweenLooks = Duration.milliseconds(200)

    private final class Poll: Cancellable {
        let knownMark: String?
        /// Nil once it has ended or been cancelled.
        var done: ((Fetched) -> Void)?
        var timeout: (any Cancellable)?
        var step: (any Cancellable)?
        var sighting: FileLook.Sighting?

        init(knownMark: String?) { self.knownMark = knownMark }

        func cancel() {
            done = nil
            timeout.take()?.cancel()
            step.take()?.cancel()
        }

        func finish(_ outcome: Fetched.Outcome, mark: String? = nil) {
            guard let done else { return }
            cancel()
            var fetched = Fetched(outcome)
            fetched.checkpoint = Checkpoint()
            fetched.checkpoint?["file"] = mark.map { JSON($0) }
            done(fetched)
        }
    }

    private let path: String
    private let feed: FeedConfig
    private let fetcher: Fetcher
    /// A share that has stopped answering keeps a thread for as long as it likes, so a feed takes only one.
    private var isLooking = false

    init(feed: FeedConfig, fetcher: Fetcher) {
        path = feed.file ?? ""
        self.feed = feed
        self.fetcher = fetcher
    }

    private var environment: Environment { fetcher.environment }

    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        let poll = Poll(knownMark: previous.needsWholeReply ? nil : previous.checkpoint["file"]?.string)
        poll.done = done
        poll.timeout = after(feed.timeout) { [self] in
            let cause = poll.sighting == nil ? "could not be read within" : "was still being written after"
            poll.finish(.failure(PollError(.timeout, "\(path) \(cause) \(feed.timeout.brief)")))
        }
        look(for: poll)
        return poll
    }

    private func after(_ delay: Duration, _ action: @escaping () -> Void) -> any Cancellable {
        environment.scheduler.schedule(at: environment.scheduler.now + delay, action)
    }

    private func lookAgain(for poll: Poll) {
        poll.step = after(Self.pauseBetweenLooks) { [self] in look(for: poll) }
    }

    private func look(for poll: Poll) {
        if isLooking { return lookAgain(for: poll) }
        isLooking = true
        let look = FileLook(
            path: path, maxBody: feed.maxBody, spool: fetcher.spool, knownMark: poll.knownMark, earlier: poll.sighting,
            now: environment.now)
        _ = environment.runBlocking(look.take) { [self] finding in
            isLooking = false
            if poll.done != nil { take(finding, in: poll) }
        }
    }

    private func take(_ finding: FileLook.Finding, in poll: Poll) {
        switch finding {
        case .content(let bytes, let mark):
            poll.timeout.take()?.cancel()
            poll.step = environment.loadReply(bytes, maxBody: feed.maxBody) { poll.finish($0, mark: mark) }
        case .unchanged:
            poll.finish(.unchanged, mark: poll.knownMark)
        case .beingWritten(let sighting):
            poll.sighting = sighting
            lookAgain(for: poll)
        case .failure(let error):
            poll.finish(.failure(error))
        }
    }
}
