import Foundation
import Platform
import Polling

extension Timer {
    /// The date every `interval` seconds, on a run loop, once it is connected.
    ///
    /// No timer is made later on purpose, so `tolerance` has no effect.
    public static func publish(
        every interval: TimeInterval, tolerance: TimeInterval? = nil, on runLoop: RunLoop, in mode: RunLoop.Mode,
        options: SchedulerOptions? = nil
    ) -> TimerPublisher {
        TimerPublisher(interval: interval, runLoop: runLoop, mode: mode)
    }

    /// One timer for all subscribers. One with no demand misses its ticks.
    public final class TimerPublisher: ConnectablePublisher, Sendable {
        public typealias Output = Date
        public typealias Failure = Never

        /// The seconds between ticks.
        public let interval: TimeInterval
        private let ticks: AnyPublisher<Date, Never>
        private let subject = PassthroughSubject<Date, Never>()
        private let connection = Monitor<AnyCancellable?>(nil)

        /// The same as `Timer.publish`.
        public init(
            interval: TimeInterval, tolerance: TimeInterval? = nil, runLoop: RunLoop, mode: RunLoop.Mode,
            options: SchedulerOptions? = nil
        ) {
            self.interval = interval
            let timer = RepeatingTimerPublisher(interval: interval, scheduler: runLoop.scheduler(in: mode))
            ticks = timer.map { Date() }
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Date, S.Failure == Never {
            // A subscriber keeps this publisher alive, and so connected.
            let keeping = subject.map { date in withExtendedLifetime(self) { date } }
            keeping.receive(subscriber: subscriber)
        }

        /// Starts the timer, unless it is running. Cancelling the result stops it, but releasing that does not.
        public func connect() -> any Cancellable {
            let subscription = connection.withLock { connection in
                // No tick comes from inside this call, so no subscriber runs under the lock.
                let subscription = connection ?? ticks.subscribe(subject)
                connection = subscription
                return subscription
            }
            return Connection(publisher: self, subscription: subscription)
        }

        private struct Connection: Cancellable {
            let publisher: TimerPublisher
            let subscription: AnyCancellable

            func cancel() {
                publisher.connection.withLock { if $0 === subscription { $0 = nil } }
                subscription.cancel()
            }
        }
    }
}
