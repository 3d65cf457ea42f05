extension LongPollingPublisher {
    /// The polling loop itself, over any transport: wait until the next start, poll, deliver, and repeat on demand.
    ///
    /// It cannot fail, so a poll that can makes its failure part of `Output`. Polls never overlap, and none starts
    /// without demand for its result.
    public struct Results: Publisher {
        public typealias Failure = Never

        private let timer: RepeatingTimerPublisher
        private let poll: (@escaping (Output) -> Void) -> (any Cancellable)?

        /// - Parameters:
        ///   - scheduler: Where polls start.
        ///   - nextStart: When the next poll is due, asked once the last result has been delivered and there is demand
        ///     for another. Nil finishes the stream.
        ///   - poll: Starts one poll, and calls `done` once with its result, from any thread. What it returns is
        ///     cancelled if the subscription is cancelled first.
        public init(
            scheduler: any Scheduler = EventLoop.shared, nextStart: @escaping () -> Instant?,
            poll: @escaping (_ done: @escaping (Output) -> Void) -> (any Cancellable)?
        ) {
            timer = RepeatingTimerPublisher(scheduler: scheduler, nextTick: nextStart)
            self.poll = poll
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Never {
            timer.asyncMap { [poll] _, done in poll(done) }.receive(subscriber: subscriber)
        }
    }
}
