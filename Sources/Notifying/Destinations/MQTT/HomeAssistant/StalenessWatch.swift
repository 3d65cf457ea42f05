import Config
import Engine
import Polling

/// Notices when a feed becomes stale or fresh, which the clock can bring about with no poll and no event.
final class StalenessWatch {
    private static let longestWait = Duration.seconds(60)
    private static let shortestWait = Duration.seconds(1)

    private let context: SinkContext
    private let didChange: ([String]) -> Void
    private var feeds: [String] = []
    /// Those that were stale when they were last announced.
    private var stale: Set<String> = []
    private var usualWait = longestWait
    private var timer: (any Cancellable)?

    init(context: SinkContext, didChange: @escaping (_ feeds: [String]) -> Void) {
        self.context = context
        self.didChange = didChange
    }

    /// Watches these, and no others.
    func watch(_ feeds: [String]) {
        self.feeds = feeds
        stale.formIntersection(feeds)
        let configs = feeds.compactMap(context.feeds.config)
        let limits = configs.compactMap { $0.staleAfter } + configs.compactMap { $0.maxUnchanged }
        usualWait = max(limits.reduce(Self.longestWait) { min($0, $1 / 2) }, Self.shortestWait)
        check(after: Self.shortestWait)
    }

    func note(isStale: Bool, of feed: String) {
        if !isStale {
            stale.remove(feed)
        } else if stale.insert(feed).inserted {
            // After a stop or a suspend, the poll that makes it fresh again is already under way.
            check(after: Self.shortestWait)
        }
    }

    func stop() { timer.take()?.cancel() }

    /// Each wait is twice the last, up to the usual one.
    private func check(after wait: Duration) {
        timer?.cancel()
        timer = context.scheduler.schedule(at: context.scheduler.now + wait) { [self] in
            check(after: min(wait * 2, usualWait))
            didChange(feeds.filter { context.feeds.status(of: $0)?.isStale != stale.contains($0) })
        }
    }
}
