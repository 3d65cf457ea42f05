import Config
import Documents
import Engine
import Feeds
import HTTP
import Polling

/// The rules of one long poll: what its request carries, and what its reply or its silence means.
struct LongPolling: Sendable {
    /// A reply, made sense of.
    struct Step: Sendable {
        var outcome = Fetched.Outcome.unchanged
        var next: HTTPCheckpoint
        var isNewMessage = false
    }

    /// A server that has held a request for this long is up. A gateway in front of one that is down says so sooner.
    private static let convincingHold = Duration.seconds(10)
    private static let gapWarning =
        "the server refused the cursor, so the feed began anew; changes may have been missed"

    let settings: LongPoll
    let feed: FeedConfig
    let previous: PreviousPolls
    /// The checkpoint that the poll began with.
    let before: HTTPCheckpoint

    private var position: CursorPosition { CursorPosition(parameter: settings.param, value: before.cursor) }

    func prepare(_ request: inout HTTPRequest) {
        position.add(to: &request)
        CursorPosition(parameter: "store", value: before.followedStore).add(to: &request)
        if isProbing { request.timeout = Self.convincingHold }
    }

    /// A feed that is failing would stay so until there is news, so its request only waits long enough to show that
    /// the server holds it again. That shows nothing of a server whose fault is to hold requests for too long.
    private var isProbing: Bool {
        guard let error = previous.error, previous.hasData, error.kind != .timeout else { return false }
        return feed.timeout + settings.wait > Self.convincingHold
    }

    /// The outcome of a request that was held and never answered. Nil if `result` is a reply or a failure like any other.
    func outcome(ofSilence result: Result<HTTPExchange, FetchError>, after wait: Duration) -> Fetched.Outcome? {
        guard previous.hasData || settings.delta, wait >= LongPoll.shortestHold else { return nil }
        switch result {
        case .success(let exchange):
            let status = exchange.response.status
            let hasGatewayGivenUp = [408, 504, 524].contains(status) || (status == 502 && wait >= Self.convincingHold)
            return hasGatewayGivenUp ? .cutOff : nil
        case .failure(.failed(let failure)):
            if isProbing && failure.kind == .timeout && failure.wasSent { return .unchanged }
            return failure.wasCutOff ? .cutOff : nil
        case .failure(.refused), .failure(.noToken):
            return nil
        }
    }

    /// Other statuses, such as 401, 403 and 429, say nothing about the cursor.
    func refusesCursor(_ response: HTTPResponse) -> Bool {
        before.cursor != nil && [400, 410].contains(response.status)
            && !settings.emptyStatuses.contains(response.status)
    }

    /// Makes sense of a reply. `next` is the checkpoint that it would give to a feed that is no long poll.
    func step(after exchange: HTTPExchange, as reply: Reply, next: HTTPCheckpoint) throws(PollError) -> Step {
        let response = exchange.response
        var step = Step(next: next)
        var position = position
        if settings.emptyStatuses.contains(response.status) {
            step.outcome = .reading(.emptyList, bodyDigest: Digest(of: "[]"))
        } else if !saysNothingHappened(response) {
            var reading = try feed.recipe.read(reply)
            if before.hasGap { reading.warnings.append(Self.gapWarning) }
            step.outcome = .reading(reading, bodyDigest: reply.bodyDigest)
            step.next.followedStore = Self.store(of: reading, from: exchange.url)
            if case .path(let path) = settings.cursor {
                position.move(toMatch: try reading.lastMatch(of: path), adding: settings.add)
            }
        }
        if case .header(let name) = settings.cursor {
            position.move(toHeader: response.headers[name], adding: settings.add)
            // To a server that sends only what is new, the same body under a new cursor is a new message.
            step.isNewMessage = settings.delta && position.value != before.cursor
        }
        step.next.cursor = position.value
        if case .reading = step.outcome { step.next.hasGap = false }
        return step
    }

    private func saysNothingHappened(_ response: HTTPResponse) -> Bool {
        guard previous.hasData else { return false }
        if response.hasNoNews { return true }
        return settings.delta && response.isSuccess && response.body.allSatisfy { $0 <= 0x20 }
    }

    /// Another pollerd names its store, and refuses a cursor that comes with another's name. Its ids alone would not
    /// show that it was wiped, once they have passed the cursor again.
    private static func store(of reading: Reading, from url: WebAddress) -> String? {
        url.path.hasSuffix("/v1/events") ? reading.document?["store"]?.string : nil
    }
}
