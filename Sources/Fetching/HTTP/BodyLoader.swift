import Engine
import Feeds
import HTTP
import Platform

/// Brings a large body into memory once there is room for it. The request has ended by then, so the wait counts against
/// no timeout, and holds no connection.
final class BodyLoader {
    typealias Completion = (Result<HTTPResponse, HTTPFailure>) -> Void

    private let environment: Environment
    private var response: HTTPResponse
    /// Both are nil once it has ended or been cancelled.
    private var pending: PendingBody?
    private var completion: Completion?

    /// Whoever keeps the body takes a share of the backlog for it before `completion` returns.
    init(_ response: HTTPResponse, environment: Environment, completion: @escaping Completion) {
        self.environment = environment
        self.completion = completion
        self.response = response
        pending = self.response.pendingBody.take()
    }

    func start() {
        guard let pending else { return }
        // Most packed bodies are not large, and need not wait behind those that are.
        let bytes = pending.count ?? Cost.largestMedium
        load(upTo: bytes, in: environment.backlog.add(bytes: 0))
    }

    func cancel() {
        pending = nil
        completion = nil
    }

    private func load(upTo limit: Int, in share: Backlog.Share) {
        // Even a small body is left to a worker, since it is on disk.
        let cost = Cost(bytes: max(limit, Cost.largestSmall + 1))
        share.cover(cost) { [self] in
            guard let pending else { return }
            environment.compute(cost, in: share) {
                Result { () throws(HTTPFailure) in try pending.load(upTo: limit) }
            } then: { [self] result in
                switch result {
                case .success(let body?):
                    response.body = body
                    finish(.success(response))
                case .success(nil):
                    // A new share, so that it does not wait in the room for smaller bodies.
                    load(upTo: pending.maxBody, in: environment.backlog.add(bytes: 0))
                case .failure(let failure):
                    finish(response.withoutBody(after: failure))
                }
            }
        }
    }

    private func finish(_ result: Result<HTTPResponse, HTTPFailure>) {
        pending = nil
        response.body = []
        completion.take()?(result)
    }
}
