import Foundation
import FoundationNetworking
import Polling

extension URLSession {
    /// Fetches a URL for each subscriber.
    public func dataTaskPublisher(for url: URL) -> DataTaskPublisher {
        dataTaskPublisher(for: URLRequest(url: url))
    }

    /// Sends a request for each subscriber.
    public func dataTaskPublisher(for request: URLRequest) -> DataTaskPublisher {
        DataTaskPublisher(request: request, session: self)
    }

    /// Starts a data task with the first demand, and sends its reply, whatever the status. Cancelling aborts the task.
    public struct DataTaskPublisher: Publisher, Sendable {
        public typealias Output = (data: Data, response: URLResponse)
        public typealias Failure = URLError

        /// What it sends.
        public let request: URLRequest
        /// What it sends that by, and on whose delegate queue the reply is delivered.
        public let session: URLSession

        /// Sends `request` by `session`.
        public init(request: URLRequest, session: URLSession) {
            self.request = request
            self.session = session
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == URLError {
            Just(())
                .asyncMap { _, done in start(done: done) }
                .tryMap { try $0.get() }
                .mapError { $0 as? URLError ?? URLError(.unknown, userInfo: [NSUnderlyingErrorKey: $0]) }
                .receive(subscriber: subscriber)
        }

        private func start(done: @escaping (Result<Output, any Error>) -> Void) -> any Cancellable {
            // `asyncMap` takes its result from any thread.
            nonisolated(unsafe) let done = done
            let task = session.dataTask(with: request) { data, response, error in
                guard let response, error == nil else { return done(.failure(error ?? URLError(.badServerResponse))) }
                done(.success((data ?? Data(), response)))
            }
            task.resume()
            return RunningTask(task: task)
        }
    }
}

private struct RunningTask: Cancellable {
    let task: URLSessionTask

    func cancel() {
        task.cancel()
    }
}
