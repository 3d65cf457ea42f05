import Config
import Documents
import Engine
import Feeds
import HTTP
import Polling
import Timekeeping

/// Follows a stream from one connection to the next, and makes polls of what happens on it.
final class StreamFollower {
    enum Step {
        case tell(Fetched)
        /// For more bytes, or else until then.
        case wait(until: Instant?)
    }

    /// A stream that has stayed open for this long is sound.
    private static let convincingHold = Duration.seconds(10)
    /// Signs of life count as a poll at most this often.
    private static let reportInterval = Duration.seconds(60)
    /// A shorter wait is not worth a write at the end of each connection.
    private static let shortestStoredWait = Duration.seconds(60)

    /// Says that `step` may have more to tell. It may be called inside libcurl.
    var onProgress: () -> Void = {}
    private(set) var reconnection = Reconnection()

    private let http: HTTPSource
    private let settings: StreamSettings
    private var connection: StreamConnection?
    /// The id that was stored when the connection was made.
    private var storedID = ""
    private var unreadable = UnreadableMessages()
    /// When a poll last showed that this connection is alive.
    private var reportedAt: Instant?
    /// Whether the last message that could not be read has turned out to be a heartbeat.
    private var wasHeartbeat = false

    init(_ http: HTTPSource, settings: StreamSettings) {
        self.http = http
        self.settings = settings
    }

    var hasRequest: Bool { connection != nil }
    var isOpen: Bool { connection?.openedAt != nil }

    private var environment: Environment { http.fetcher.environment }
    private var now: Instant { environment.scheduler.now }

    func close() { connection.take()?.close() }

    func passOver(_ message: [UInt8], because error: PollError) {
        wasHeartbeat = false
        if unreadable.add(message, at: now) { warn("a message of the stream is passed over: \(error.message)") }
    }

    func step(after previous: PreviousPolls) -> Step {
        guard let connection else { return open(after: previous) }
        let progress = connection.next { [self] message in
            guard unreadable.isHeartbeat(message) else { return true }
            wasHeartbeat = true
            return false
        }
        switch progress {
        case .opening:
            return .wait(until: nil)
        case .opened:
            if reconnection.leavesOutID, !storedID.isEmpty {
                warn("the server refused the stream's last id, so messages may be missed or come again")
            }
            reconnection.note(status: 200)
            // An empty list goes before the first message, which would otherwise be the `initial` data, and not `added`.
            guard settings.delta, !previous.hasData, !previous.isOnlyPoll else { return step(after: previous) }
            return goOn(connection, with: .reading(.emptyList, bodyDigest: nil))
        case .message(let data):
            return goOn(connection, with: .reply(Reply(body: data, charset: "utf-8", receivedAt: environment.now)))
        case .quiet where previous.isOnlyPoll:
            return awaitFirstMessage(on: connection)
        case .quiet:
            return step(onQuiet: connection, after: previous)
        case .ended where previous.isOnlyPoll:
            return end(connection, with: .failure(PollError(.network, "the stream ended before its first message")))
        case .ended(let wasSound):
            return end(connection, with: wasSound && !awaitsGoodMessage(previous) ? .unchanged : .cutOff)
        case .refused(let response):
            return step(onRefusal: response, to: connection)
        case .failed(.refused(let refusal)) where connection.requests.count == 0:
            return end(connection, with: .withheld(refusal))
        case .failed(let error):
            return end(connection, with: .failure(error.pollError))
        }
    }

    // MARK: Opening

    private func open(after previous: PreviousPolls) -> Step {
        let stored = StreamCheckpoint(previous.checkpoint)
        if let time = stored.notBefore, reconnection.earliest == nil, !previous.isRefresh {
            // Capped, in case the clock was wrong when it was stored.
            reconnection.putOff(until: min(environment.instant(of: time), now + Reconnection.longestWait))
        }
        if let earliest = reconnection.earliest, earliest > now, !previous.isRefresh { return .wait(until: earliest) }
        reportedAt = nil
        storedID = stored.lastEventID
        do {
            let id = reconnection.leavesOutID ? "" : storedID
            connection = try StreamConnection(for: http, types: settings.types, after: id, onProgress: onProgress)
            return .wait(until: nil)
        } catch {
            return .tell(Fetched(.failure(error)))
        }
    }

    private func step(onRefusal response: HTTPResponse, to connection: StreamConnection) -> Step {
        let status = response.status
        reconnection.note(status: status)
        // The provider words an error, as for any feed.
        guard response.isSuccess else { return end(connection, with: .reply(Reply(response, at: environment.now))) }
        var message = "the server answered HTTP \(status), and a stream needs 200"
        if status == 200 {
            let type = response.headers["Content-Type"] ?? "a reply of no type"
            message = "the server sent \(type), and not a stream of \(BodyStream.mediaType)"
        } else if status == 204 {
            message = "the server answered HTTP 204, which means that the stream is over"
            reconnection.putOff(until: now + Reconnection.longestWait)
        }
        return end(connection, with: .failure(PollError(.http, message, status: status)))
    }

    // MARK: With no message

    private func awaitFirstMessage(on connection: StreamConnection) -> Step {
        let timeout = http.feed.timeout
        let deadline = (connection.openedAt ?? now) + timeout
        guard now >= deadline else { return .wait(until: deadline) }
        let error = PollError(.timeout, "the stream is open, but sent no message in \(timeout.brief)")
        return end(connection, with: .failure(error))
    }

    /// A poll still ends now and then, so that a stream which is alive does not go stale.
    private func step(onQuiet connection: StreamConnection, after previous: PreviousPolls) -> Step {
        let silenceEnd = connection.heardAt + StreamSettings.longestSilence
        if now >= silenceEnd { return end(connection, with: .cutOff) }
        if awaitsGoodMessage(previous) {
            return previous.isRefresh ? goOn(connection, with: .cutOff) : .wait(until: silenceEnd)
        }
        let due = timeForSignOfLife(on: connection, after: previous) ?? silenceEnd
        if now >= due || previous.isRefresh { return goOn(connection, with: .unchanged) }
        return .wait(until: min(due, silenceEnd))
    }

    /// Only a message that can be read makes up for one that could not.
    private func awaitsGoodMessage(_ previous: PreviousPolls) -> Bool {
        guard let error = previous.error, !(wasHeartbeat && previous.hasData) else { return false }
        return [.parse, .shape].contains(error.kind)
    }

    private func timeForSignOfLife(on connection: StreamConnection, after previous: PreviousPolls) -> Instant? {
        let openedAt = connection.openedAt ?? now
        if previous.error != nil { return openedAt + Self.convincingHold }
        guard let reportedAt else { return openedAt }
        let interval = http.feed.staleAfter.map { min($0 / 3, Self.reportInterval) } ?? Self.reportInterval
        let forFreshness = connection.heardAt > reportedAt ? reportedAt + interval : nil
        return [forFreshness, previous.neededBy].compactMap { $0 }.min()
    }

    // MARK: Results

    private func goOn(_ connection: StreamConnection, with outcome: Fetched.Outcome) -> Step {
        reportedAt = now
        var fetched = result(outcome, from: connection)
        fetched.hasMore = true
        fetched.isNewMessage = settings.delta
        return .tell(fetched)
    }

    private func end(_ connection: StreamConnection, with outcome: Fetched.Outcome) -> Step {
        close()
        if let openedAt = connection.openedAt {
            let wasOfUse = connection.messageCount > 0 || now >= openedAt + Self.convincingHold
            reconnection.plan(retry: connection.reader.retry, wasOfUse: wasOfUse, at: now)
        }
        return .tell(result(outcome, from: connection))
    }

    private func result(_ outcome: Fetched.Outcome, from connection: StreamConnection) -> Fetched {
        var fetched = Fetched(outcome)
        connection.requests.account(for: &fetched)
        // A request that left the stored id out, and failed, does not replace it.
        let id = connection.openedAt == nil ? storedID : connection.reader.lastEventID
        var checkpoint = StreamCheckpoint(lastEventID: id)
        if let earliest = reconnection.earliest, !hasRequest, earliest > now + Self.shortestStoredWait {
            checkpoint.notBefore = environment.timestamp(of: earliest)
        }
        fetched.checkpoint = checkpoint.forEngine
        // The id moves on even if the message cannot be read, or the server would send that message for ever.
        fetched.checkpointOnFailure = fetched.checkpoint
        return fetched
    }

    private func warn(_ text: String) { environment.report(.warning, "\(http.feed.name): \(text)") }
}
