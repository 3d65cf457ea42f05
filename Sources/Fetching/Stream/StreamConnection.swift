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
        /// Comes once, before any message.
        case opened
        /// It is open, and has no whole message.
        case quiet
        case message([UInt8])
        /// It was open, and is over. It was sound if it brought anything at all, or the server ended it properly.
        case ended(wasSound: Bool)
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
    private let tracer: Tracer?
    private var hasBody = false
    private var result: Result<HTTPExchange, FetchError>?

    /// `onProgress` says that `next` may have more to tell. It may be called inside libcurl.
    init(
        for source: HTTPSource, types: [String], after lastEventID: String, onProgress: @escaping () -> Void
    ) throws(PollError) {
        let template = try source.template(at: nil)
        self.types = types
        self.onProgress = onProgress
        scheduler = source.fetcher.environment.scheduler
        url = template.request.url
        tracer = source.fetcher.dispatcher.tracer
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

    /// Reads no more than a buffer's worth, so that a flood of comments cannot hold the loop. A message that is not
    /// `isWanted` is passed over.
    func next(where isWanted: ([UInt8]) -> Bool) -> Progress {
        if openedAt == nil { return progressOfOpening() }
        do {
            if let message = try nextMessage(where: isWanted) { return .message(message) }
            let bytes = body.take()
            if !bytes.isEmpty { hasBody = true }
            reader.add(bytes)
            if let message = try nextMessage(where: isWanted) { return .message(message) }
        } catch {
            return .failed(.failed(HTTPFailure(.limit, error.message)))
        }
        switch result {
        case nil: return .quiet
        case .success: return .ended(wasSound: true)
        case .failure: return .ended(wasSound: hasBody)
        }
    }

    private func progressOfOpening() -> Progress {
        guard let head = body.head else {
            switch result {
            case nil: return .opening
            case .success(let exchange): return .refused(exchange.response)
            case .failure(let error): return .failed(error)
            }
        }
        // Of a reply that has ended, the dispatcher has shown it already.
        if result == nil { trace(head) }
        guard head.isEventStream else { return .refused(head) }
        if BodyUnpacker.isPacked(headers: head.headers) {
            return .failed(.failed(HTTPFailure(.network, "the stream is compressed, though it was asked not to be")))
        }
        openedAt = scheduler.now
        return .opened
    }

    private func trace(_ head: HTTPResponse) {
        let terms = Dispatcher.Terms(secrets: requests.secrets)
        tracer?.trace(.success(head), from: requests.lastRedirect ?? url, on: terms)
    }

    private func noteArrival() {
        heardAt = scheduler.now
        onProgress()
    }

    /// A blank message only shows that the server is there.
    private func nextMessage(where isWanted: ([UInt8]) -> Bool) throws(DocumentError) -> [UInt8]? {
        while let message = try reader.next() {
            guard types.isEmpty || types.contains(message.type) else { continue }
            guard message.data.contains(where: { $0 > 0x20 }), isWanted(message.data) else { continue }
            messageCount += 1
            return message.data
        }
        return nil
    }
}
