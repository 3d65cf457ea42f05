import Config
import Engine
import Feeds
import Platform
import Polling
import Timekeeping

/// A feed that is a command's output.
final class CommandSource: Source {
    fileprivate let feed: FeedConfig
    fileprivate let fetcher: Fetcher
    fileprivate let variables: [String]
    fileprivate private(set) var secrets = SecretGuard()

    init(feed: FeedConfig, fetcher: Fetcher) {
        self.feed = feed
        self.fetcher = fetcher
        var values = ["PATH": ProgramPath.folders, "LANG": "C.UTF-8", "POLLERD_FEED": feed.name]
        for variable in feed.env {
            values[variable.name] = variable.value.reveal()
            secrets.add(variable.value, named: variable.name)
        }
        variables = values.map { "\($0)=\($1)" }.sorted()
    }

    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        guard let queue = fetcher.commands else {
            done(Fetched(.failure(PollError(local: .command, "no command can be run here"))))
            return nil
        }
        let run = CommandRun(source: self, queue: queue, done: done)
        queue.enqueue(run.start)
        return run
    }
}

/// One run of a feed's command.
private final class CommandRun: Cancellable {
    private let source: CommandSource
    private let queue: CommandQueue
    private let output: SpooledBytes
    /// Nil once it has ended or been cancelled.
    private var done: ((Fetched) -> Void)?
    private var child: ChildProcess?
    /// The timeout while the command runs, and then the loading of its output.
    private var pending: (any Cancellable)?
    private var startedAt: Instant?

    init(source: CommandSource, queue: CommandQueue, done: @escaping (Fetched) -> Void) {
        self.source = source
        self.queue = queue
        self.done = done
        output = SpooledBytes(in: source.fetcher.spool)
    }

    private var feed: FeedConfig { source.feed }
    private var environment: Environment { source.fetcher.environment }
    private var program: String { feed.command.first ?? "" }

    func cancel() {
        done = nil
        pending.take()?.cancel()
        child.take()?.kill()
    }

    /// Returns whether the command is running.
    func start() -> Bool {
        guard done != nil else { return false }
        let now = environment.scheduler.now
        startedAt = now
        do {
            child = try ChildProcess(
                feed.command, environment: source.variables, folder: feed.commandFolder, reactor: queue.reactor,
                onOutput: take)
        } catch {
            fail(PollError(local: .command, error.description))
            return false
        }
        child?.onExit = commandDidEnd
        pending = environment.scheduler.schedule(at: now + feed.timeout) { [self] in
            fail(PollError(.timeout, "\(program) did not end within \(feed.timeout.brief), and was killed"))
        }
        return true
    }

    private func take(_ bytes: UnsafeRawBufferPointer) {
        guard bytes.count <= feed.maxBody - output.count else {
            return fail(PollError(.limit, "the output of \(program) is over the limit of \(feed.maxBody) bytes"))
        }
        do {
            try output.append(bytes)
        } catch {
            fail(PollError(.limit, "there is no room for the output of \(program) in memory, nor on disk: \(error)"))
        }
    }

    private func commandDidEnd(failure: String?) {
        child = nil
        pending.take()?.cancel()
        if let failure {
            fail(PollError(local: .command, "\(program) \(failure)"))
        } else if done != nil {
            pending = environment.loadReply(output, maxBody: feed.maxBody, then: finish)
        }
        environment.backlog.whenThereIsRoom(queue.commandDidEnd)
    }

    private func fail(_ error: PollError) { finish(.failure(error)) }

    private func finish(_ outcome: Fetched.Outcome) {
        guard let done else { return }
        cancel()
        var fetched = Fetched(outcome)
        fetched.startedAt = startedAt
        fetched.mask = { [secrets = source.secrets] in secrets.mask($0) }
        done(fetched)
    }
}
