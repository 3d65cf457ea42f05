import Config
import Documents
import Engine
import Feeds
import HTTP
import Platform
import Polling
import Timekeeping

/// A feed that holds a stream of server-sent events open. Each poll takes one message, so the stream is read only as
/// fast as its messages are stored, and each is stored with the id to resume from.
final class StreamSource: Source {
    /// A `fetch` that has yet to be answered.
    private struct Wait {
        let previous: PreviousPolls
        let done: (Fetched) -> Void
    }

    /// The name is part of the store's format.
    private static let idName = "last_event_id"
    /// A stream that has stayed open for this long is sound.
    private static let convincingHold = Duration.seconds(10)
    /// Signs of life count as a poll, and unreadable messages are logged, at most this often.
    private static let reportInterval = Duration.seconds(60)

    private let http: HTTPSource
    private let settings: StreamSettings
    private var connection: StreamConnection?
    private var reconnection = Reconnection()
    private var wait: Wait?
    private var timer: (any Cancellable)?
    private var isLookPlanned = false
    /// What the last poll was given. It is given again if that poll is cancelled, since the server will not repeat it.
    private var unacknowledged: Fetched?
    /// When a poll last showed that this connection is alive.
    private var reportedAt: Instant?
    private var warnedAt: Instant?

    init(_ http: HTTPSource, settings: StreamSettings) {
        self.http = http
        self.settings = settings
    }

    private var environment: Environment { http.fetcher.environment }
    private var now: Instant { environment.scheduler.now }

    // MARK: What the engine asks

    func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        wait = Wait(previous: previous, done: done)
        lookSoon()
        return Cancellation { [self] in endWait() }
    }

    func acknowledge(failure: PollError?) {
        guard let fetched = unacknowledged.take(), fetched.hasMore, let failure else { return }
        if let warnedAt, now < warnedAt + Self.reportInterval { return }
        warnedAt = now
        environment.report(.warning, "\(http.feed.name): a message of the stream is passed over: \(failure.message)")
    }

    func rest() {
        endWait()
        unacknowledged = nil
        connection.take()?.close()
    }

    // The server's limits are on requests, so none holds up the messages of an open stream.

    var refusal: Refusal? { connection == nil ? http.refusal : nil }

    func pace(at now: Timestamp) -> Delay? { connection == nil ? http.pace(at: now) : nil }

    var hold: Delay? {
        guard connection == nil else { return nil }
        guard let earliest = reconnection.earliest, earliest > now else { return http.hold }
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

    private func look(at instant: Instant) {
        timer?.cancel()
        timer = environment.scheduler.schedule(at: instant) { [self] in look() }
    }

    private func endWait() {
        wait = nil
        timer.take()?.cancel()
    }

    /// Answers the waiting poll, if there is anything to tell it.
    private func look() {
        guard let wait, let fetched = unacknowledged ?? nextResult(after: wait.previous) else { return }
        unacknowledged = fetched
        endWait()
        wait.done(fetched)
    }

    // MARK: One poll's result

    private func nextResult(after previous: PreviousPolls) -> Fetched? {
        guard let connection else { return open(after: previous) }
        // An empty list goes before the first message, which would otherwise be the `initial` data, and not `added`.
        if settings.delta, !previous.hasData, !previous.isOnlyPoll, connection.openedAt != nil {
            return signOfLife(.reading(.emptyList, bodyDigest: nil), on: connection)
        }
        switch connection.next() {
        case .opening:
            return nil
        case .quiet:
            return result(ofQuiet: connection, after: previous)
        case .message(let data):
            var fetched = signOfLife(
                .reply(Reply(body: data, charset: "utf-8", receivedAt: environment.now)), on: connection)
            fetched.isNewMessage = settings.delta
            return fetched
        case .ended where previous.isOnlyPoll:
            return end(connection, with: .failure(PollError(.network, "the stream ended before its first message")))
        case .ended:
            return end(connection, with: .cutOff)
        case .refused(let response):
            return result(ofRefusal: response, to: connection)
        case .failed(.refused(let refusal)) where connection.requests.count == 0:
            return end(connection, with: .withheld(refusal))
        case .failed(let error):
            return end(connection, with: .failure(error.pollError))
        }
    }

    private func open(after previous: PreviousPolls) -> Fetched? {
        let id = previous.checkpoint[Self.idName]?.string ?? ""
        reportedAt = nil
        do {
            connection = try StreamConnection(for: http, types: settings.types, after: id) { [self] in lookSoon() }
        } catch {
            return Fetched(.failure(error))
        }
        return nil
    }

    /// With no message, a poll still ends now and then, so that a stream which is alive does not go stale.
    private func result(ofQuiet connection: StreamConnection, after previous: PreviousPolls) -> Fetched? {
        let openedAt = connection.openedAt ?? now
        if previous.isOnlyPoll {
            let timeout = http.feed.timeout
            guard hasCome(openedAt + timeout) else { return nil }
            let error = PollError(.timeout, "the stream is open, but sent no message in \(timeout.brief)")
            return end(connection, with: .failure(error))
        }
        let silenceEnd = connection.heardAt + StreamSettings.longestSilence
        if now >= silenceEnd { return end(connection, with: .cutOff) }
        let due = timeForSignOfLife(on: connection, openedAt: openedAt, after: previous.error)
        if let due, now >= due { return signOfLife(.unchanged, on: connection) }
        if previous.isRefresh { return signOfLife(previous.error == nil ? .unchanged : .cutOff, on: connection) }
        look(at: min(due ?? silenceEnd, silenceEnd))
        return nil
    }

    /// If it has not, arranges to look again then.
    private func hasCome(_ instant: Instant) -> Bool {
        if now < instant { look(at: instant) }
        return now >= instant
    }

    /// Nil if nothing but more bytes could show that all is well.
    private func timeForSignOfLife(on connection: StreamConnection, openedAt: Instant, after error: PollError?)
        -> Instant?
    {
        if let error {
            // Only a message that can be read makes up for one that could not.
            let isOfMessage = [.parse, .shape, .provider].contains(error.kind)
            return isOfMessage ? nil : openedAt + Self.convincingHold
        }
        guard let reportedAt else { return openedAt }
        guard connection.heardAt > reportedAt else { return nil }
        let interval = http.feed.staleAfter.map { min($0 / 3, Self.reportInterval) } ?? Self.reportInterval
        return reportedAt + interval
    }

    private func result(ofRefusal response: HTTPResponse, to connection: StreamConnection) -> Fetched {
        let status = response.status
        if status == 204 {
            let error = PollError(
                .http, "the server answered HTTP 204, which means that the stream is over", status: 204)
            let fetched = end(connection, with: .failure(error))
            reconnection.putOff(until: now + Reconnection.longestWait)
            return fetched
        }
        if response.isSuccess {
            let type = response.headers["Content-Type"] ?? "a reply of no type"
            let message = "the server sent \(type), and not a stream of \(BodyStream.mediaType)"
            return end(connection, with: .failure(PollError(.http, message, status: status)))
        }
        // The provider words the error, as for any feed.
        var fetched = end(connection, with: .reply(Reply(response, at: environment.now)))
        if [400, 410].contains(status), !connection.reader.lastEventID.isEmpty {
            fetched.checkpointOnFailure = Checkpoint()
            let text = "HTTP \(status) for the stream's last id, which is dropped; messages may have been missed"
            environment.report(.warning, "\(http.feed.name): \(text)")
        }
        return fetched
    }

    private func signOfLife(_ outcome: Fetched.Outcome, on connection: StreamConnection) -> Fetched {
        reportedAt = now
        var fetched = result(outcome, from: connection)
        fetched.hasMore = true
        return fetched
    }

    private func end(_ connection: StreamConnection, with outcome: Fetched.Outcome) -> Fetched {
        self.connection.take()?.close()
        if let openedAt = connection.openedAt {
            let wasOfUse = connection.messageCount > 0 || now >= openedAt + Self.convincingHold
            reconnection.plan(retry: connection.reader.retry, wasOfUse: wasOfUse, at: now)
        }
        return result(outcome, from: connection)
    }

    /// The id moves on even if the message cannot be read, or the server would send that message for ever.
    private func result(_ outcome: Fetched.Outcome, from connection: StreamConnection) -> Fetched {
        var checkpoint = Checkpoint()
        let id = connection.reader.lastEventID
        checkpoint[Self.idName] = id.isEmpty ? nil : JSON(id)
        var fetched = Fetched(outcome)
        fetched.checkpoint = checkpoint
        fetched.checkpointOnFailure = checkpoint
        connection.requests.account(for: &fetched)
        return fetched
    }
}
