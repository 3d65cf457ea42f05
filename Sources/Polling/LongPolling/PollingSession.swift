import FoundationEssentials
import HTTP

/// What one subscriber's polls carry from each to the next. It needs no lock, since they never overlap.
final class PollingSession<Output> {
    /// Nil when the server had nothing new.
    typealias Outcome = Result<Output, LongPollingError>?

    private let settings: LongPollingPublisher<Output>
    private let backoff: Backoff
    private var position: CursorPosition?
    private var failures = 0
    private(set) var nextStart: Instant

    init(_ settings: LongPollingPublisher<Output>, backoff: Backoff) {
        self.settings = settings
        self.backoff = backoff
        position = settings.cursor.map { CursorPosition(parameter: $0.parameter, value: $0.initial) }
        nextStart = settings.scheduler.now
    }

    func poll(done: @escaping (Outcome) -> Void) -> (any Cancellable)? {
        nextStart = settings.scheduler.now + settings.interval
        guard var request = settings.request else {
            done(fail(.invalidURL))
            return nil
        }
        position?.add(to: &request)
        return settings.transport(request) { [self] reply in
            switch reply {
            case .success(let response): done(read(response))
            case .failure(let failure): done(fail(LongPollingError(failure)))
            }
        }
    }

    private func read(_ response: HTTPResponse) -> Outcome {
        guard response.isSuccess || response.hasNoNews else {
            let hold = response.requestedWait(now: Int64(Date.now.timeIntervalSince1970)) ?? .zero
            return fail(.http(status: response.status, body: Data(response.body)), waitingAtLeast: hold)
        }
        do {
            let value: Output? = response.hasNoNews ? .none : .some(try settings.decode(Data(response.body)))
            position?.move(to: settings.cursor?.next(value, response.headers))
            failures = 0
            return value.map { .success($0) }
        } catch {
            return fail(.decoding(error))
        }
    }

    private func fail(_ error: LongPollingError, waitingAtLeast hold: Duration = .zero) -> Outcome {
        failures += 1
        nextStart = max(nextStart, settings.scheduler.now + max(hold, backoff.delay(afterFailures: failures)))
        return .failure(error)
    }
}
