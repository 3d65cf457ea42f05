import FoundationEssentials
import HTTP
import Platform

/// What one subscriber's polls carry from each to the next. It needs no lock, since they never overlap.
final class PollingSession<Output> {
    /// Nil when the server had nothing new.
    typealias Outcome = Result<Output, LongPollingError>?

    private let settings: LongPollingPublisher<Output>
    private let backoff: Backoff
    private var position: CursorPosition?
    private var failures = 0
    /// Those of the last reply that was read.
    private var validators = Validators()
    /// What the last request asked for, and the validators that it had.
    private var lastResource = ResourceMark(value: 0)
    private var lastValidators = Validators()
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
        guard !request.method.isEmpty, request.method.allSatisfy({ $0.isASCII && ($0.isLetter || $0 == "-") }) else {
            done(fail(.network("\(request.method.debugDescription) is not an HTTP method")))
            return nil
        }
        position?.add(to: &request)
        let step = Slot()
        send(request, wasRefused: false, in: step, done: done)
        return step
    }

    private func send(_ request: HTTPRequest, wasRefused: Bool, in step: Slot, done: @escaping (Outcome) -> Void) {
        addHeaders(to: request, wasRefused: wasRefused, in: step, orElse: done) { [self] complete in
            step.run { ticket in
                settings.transport(complete, addValidators) { [self] reply in
                    guard ticket.redeem() else { return }
                    switch reply {
                    case .success(let response) where response.status == 401 && canRenewHeaders && !wasRefused:
                        send(request, wasRefused: true, in: step, done: done)
                    case .success(let response): done(read(response))
                    case .failure(let failure): done(fail(LongPollingError(failure)))
                    }
                }
            }
        }
    }

    private var canRenewHeaders: Bool { settings.makeHeaders != nil }

    private func addHeaders(
        to request: HTTPRequest, wasRefused: Bool, in step: Slot, orElse done: @escaping (Outcome) -> Void,
        then proceed: @escaping (HTTPRequest) -> Void
    ) {
        guard let makeHeaders = settings.makeHeaders else { return proceed(request) }
        step.runTask(on: settings.scheduler) {
            try await makeHeaders(wasRefused)
        } then: { [self] result in
            do {
                var request = request
                for (name, value) in try result.get() { request.headers.set(name, value) }
                proceed(request)
            } catch {
                done(fail(.network("the request's headers could not be made: \(error)")))
            }
        }
    }

    /// On any other method than GET, a match would be answered with 412.
    private func addValidators(to request: inout HTTPRequest) {
        guard settings.isConditional, settings.request?.method == "GET" else { return }
        lastResource = ResourceMark(value: request.url.hashValue)
        lastValidators = validators.resource == lastResource ? validators : Validators()
        lastValidators.add(to: &request)
    }

    private func read(_ response: HTTPResponse) -> Outcome {
        let now = Int64(Date.now.timeIntervalSince1970)
        guard response.isSuccess || response.hasNoNews else {
            let hold = response.requestedWait(now: now) ?? .zero
            return fail(.http(status: response.status, body: Data(response.body)), waitingAtLeast: hold)
        }
        do {
            let value: Output? = response.hasNoNews ? .none : .some(try settings.decode(Data(response.body)))
            validators = lastValidators.updated(by: response, from: lastResource, atSecond: now)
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

extension Slot {
    /// Runs `work` in a task, which is cancelled with the slot, and passes its outcome to `done` on the scheduler.
    fileprivate func runTask<Value: Sendable>(
        on scheduler: any Scheduler, _ work: @escaping @Sendable () async throws -> Value,
        then done: @escaping (Result<Value, any Error>) -> Void
    ) {
        run { ticket in
            let report = Handover(value: { [self] (result: Result<Value, any Error>) in
                if ticket.redeem() { schedule(on: scheduler, at: scheduler.now) { done(result) } }
            })
            let task = Task {
                do { report.value(.success(try await work())) } catch { report.value(.failure(error)) }
            }
            return Cancellation(task.cancel)
        }
    }
}
