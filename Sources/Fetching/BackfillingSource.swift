import Config
import Engine
import Feeds
import HTTP
import Platform
import Polling
import Timekeeping

/// The source of a feed with `backfill`. While that is due, a poll brings the past days along with the present data.
final class BackfillingSource: Source {
    private let present: any Source
    private let feed: FeedConfig
    private let fetcher: Fetcher

    init(present: any Source, feed: FeedConfig, fetcher: Fetcher) {
        self.present = present
        self.feed = feed
        self.fetcher = fetcher
    }

    var refusal: Refusal? { present.refusal }
    var hold: Delay? { present.hold }
    func pace(at now: Timestamp) -> Delay? { present.pace(at: now) }

    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        let now = fetcher.environment.now
        guard let start = previous.backfill.start(ifDueAt: now) else {
            return present.fetch(after: previous, done: done)
        }
        guard let address = historyURL(since: start, now: now) else {
            return fetchBothAsOne(since: start, after: previous, done: done)
        }
        let requests = PollRequests(feed: feed, fetcher: fetcher)
        let poll = present.fetch(after: previous) { [self] fetched in
            guard fetched.mayBeGood else { return done(fetched) }
            fetchPast(at: address, with: requests) { reply in
                var fetched = fetched
                fetched.past = FetchedPast(since: start, reply: reply)
                fetched.mask = { [mask = fetched.mask, secrets = requests.secrets] in secrets.mask(mask($0)) }
                done(fetched)
            }
        }
        return Cancellation {
            poll?.cancel()
            requests.cancel()
        }
    }

    /// Nil if the feed's own reply is to be read for the past days.
    private func historyURL(since start: Timestamp, now: Timestamp) -> String? {
        if let address = feed.recipe.options[RatesOptions.self].backfillURL { return address }
        let asksTheService = present is HTTPSource && feed.url == nil
        return asksTheService ? feed.recipe.historyURL(since: start, now: now) : nil
    }

    private func fetchBothAsOne(
        since start: Timestamp, after previous: PreviousPolls, done: @escaping (Fetched) -> Void
    ) -> (any Cancellable)? {
        var previous = previous
        previous.needsWholeReply = true
        return present.fetch(after: previous) { fetched in
            var fetched = fetched
            if case .reply(let reply) = fetched.outcome {
                fetched.past = FetchedPast(since: start, reply: .success(reply))
            }
            done(fetched)
        }
    }

    /// The request has the feed's `query`, headers and credentials only if it goes to the same origin.
    private func fetchPast(
        at address: String, with requests: PollRequests, done: @escaping (Result<Reply, PollError>) -> Void
    ) {
        let template = try? RequestTemplate(for: feed, at: nil, now: fetcher.environment.now)
        guard let template, let url = WebAddress(address) else {
            return done(.failure(PollError(.network, "backfill_url is not an http or https address")))
        }
        let isSameOrigin = url.origin == template.request.url.origin
        let query = isSameOrigin ? feed.query.map { ($0.name, $0.value.reveal()) } : []
        requests.secrets = template.secrets
        requests.send(template.request.moved(to: url.setting(query: query)), by: template) { [fetcher] result in
            done(result.map { Reply($0.response, at: fetcher.environment.now) }.mapError(\.pollError))
        }
    }
}

extension Fetched {
    /// A server that has just failed is not asked for more.
    fileprivate var mayBeGood: Bool {
        switch outcome {
        case .reply(let reply): reply.isSuccess
        case .reading, .unchanged: true
        case .failure, .withheld, .cutOff: false
        }
    }
}
