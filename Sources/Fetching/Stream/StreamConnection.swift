import Config
import Documents
import Engine
import Feeds
import HTTP
import Polling

/// One request for a stream of server-sent events, from when it is made until its last message has been read.
final class StreamConnection {
    enum Progress {
        case opening
        /// It is open, and has no whole message.
        case quiet
        case message([UInt8])
        /// It was open, and the server or the network ended it.
        case ended
        /// The server answered with something else than a stream.
        case refused(HTTPResponse)
        case failed(FetchError)
    }

    let requests: PollRequests
    private(set) var reader: EventStreamReader
    private(set) var openedAt: Instant?
    /// When the last byte came, or was let in after a wait.
    private(set) var heardAt: Instant
    private(set) var messageCount = 0

    private let body = BodyStream()
    private let types: [String]
    private let scheduler: any Scheduler
    private let url: WebAddress
    private var onProgress: () -> Void
    private var onTrace: ((Trace) -> Void)?
    private var result: Result<HTTPExchange, FetchError>?

    /// `onProgress` says that `next()` may have more to tell. It may be called inside libcurl.
    init(
        for source: HTTPSource, types: [String], after lastEventID: String, onProgress: @escaping () -> Void
    ) throws(PollError) {
        let template = try source.template(at: nil)
        self.types = types
        self.onProgress = onProgress
        scheduler = source.fetcher.environment.scheduler
        url = template.request.url
        onTrace = source.fetcher.dispatcher.onTrace
        heardAt = scheduler.now
        reader = EventStreamReader(lastEventID: lastEventID, maxMessage: source.feed.maxBody)
        requests = PollRequests(feed: source.feed, fetcher: source.fetcher)
        requests.secrets = template.secrets
        requests.stream = (body, lastEventID)
        body.onArrival = { [weak self] in self?.noteArrival() }
        requests.send(template.request, by: template) { [weak self] result in
            self?.result = result
            self?.onProgress()
        }
    }

    func close() {
        onProgress = {}
        requests.cancel()
    }

    /// Reads no more than a buffer's worth, so that a flood of comments cannot hold the loop.
    func next() -> Progress {
        guard let head = body.head else {
            switch result {
            case nil: return .opening
            case .success(let exchange): return .refused(exchange.response)
            case .failure(let error): return .failed(error)
            }
        }
        if BodyUnpacker.isPacked(headers: head.headers) {
            return .failed(.failed(HTTPFailure(.network, "the stream is compressed, though it was asked not to be")))
        }
        trace(head)
        do {
            if let message = try nextWantedMessage() { return .message(message) }
            reader.add(body.take())
            if let message = try nextWantedMessage() { return .message(message) }
        } catch {
            return .failed(.failed(HTTPFailure(.limit, error.message)))
        }
        return result == nil ? .quiet : .ended
    }

    /// The dispatcher would show the reply only at its end.
    private func trace(_ head: HTTPResponse) {
        guard let onTrace = onTrace.take() else { return }
        onTrace(Trace(.success(head), from: requests.lastRedirect ?? url, secrets: requests.secrets, isSecret: false))
    }

    private func noteArrival() {
        heardAt = scheduler.now
        if openedAt == nil { openedAt = heardAt }
        onProgress()
    }

    /// A blank message only shows that the server is there.
    private func nextWantedMessage() throws(DocumentError) -> [UInt8]? {
        while let message = try reader.next() {
            guard types.isEmpty || types.contains(message.type) else { continue }
            guard message.data.contains(where: { $0 > 0x20 }) else { continue }
            messageCount += 1
            return message.data
        }
        return nil
    }
}
