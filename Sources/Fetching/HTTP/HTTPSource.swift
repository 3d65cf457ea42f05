import Config
import Documents
import Engine
import Feeds
import HTTP
import Polling
import Timekeeping

/// A feed that is fetched from a URL.
final class HTTPSource: Source {
    let feed: FeedConfig
    let fetcher: Fetcher
    var validatorTrial = ValidatorTrial()

    /// For the replies that are read here, in which a cursor or the next page may have to be found too.
    private(set) lazy var costs: CostModel = {
        var paths: [JSONPath] = []
        if case .path(let path) = feed.pages?.next { paths.append(path) }
        if case .path(let path) = feed.longPoll?.cursor { paths.append(path) }
        return CostModel(provider: feed.recipe.provider, options: feed.recipe.options, otherPaths: paths)
    }()

    private var cachedTemplate: RequestTemplate?
    /// Nil if the feed's address is no URL, which fails each poll.
    private lazy var host: Host? = WebAddress(feed.endpoint(at: nil).url).map {
        fetcher.dispatcher.host(named: $0.host)
    }

    init(feed: FeedConfig, fetcher: Fetcher) {
        self.feed = feed
        self.fetcher = fetcher
    }

    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        let poll = HTTPPoll(source: self, previous: previous, done: done)
        poll.start()
        return poll
    }

    var refusal: Refusal? {
        host.flatMap { fetcher.dispatcher.refusal(host: $0, budget: feed.budget) }
    }

    var hold: Delay? {
        guard let host, let end = host.heldUntil else { return nil }
        return Delay(until: fetcher.environment.timestamp(of: end), reason: "Retry-After from \(host.name)")
    }

    func pace(at now: Timestamp) -> Delay? {
        guard let budget = feed.budget else { return nil }
        return fetcher.dispatcher.budgets.pace(of: feed.name, on: budget, at: now)
    }

    func template(at coordinates: Coordinates?) throws(PollError) -> RequestTemplate {
        if let cachedTemplate, cachedTemplate.coordinates == coordinates { return cachedTemplate }
        let isTraced = fetcher.dispatcher.tracer != nil
        let template = try RequestTemplate(for: feed, at: coordinates, now: fetcher.environment.now, isTraced: isTraced)
        if !feed.hasTemplate { cachedTemplate = template }
        return template
    }
}
