import Foundation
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
        private let ticks: Publishers.MakeConnectable<AnyPublisher<Date, Never>>

        /// The same as `Timer.publish`.
        public init(
            interval: TimeInterval, tolerance: TimeInterval? = nil, runLoop: RunLoop, mode: RunLoop.Mode,
            options: SchedulerOptions? = nil
        ) {
            self.interval = interval
            let timer = RepeatingTimerPublisher(interval: interval, scheduler: runLoop.scheduler(in: mode))
            ticks = timer.map { Date() }.makeConnectable()
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Date, S.Failure == Never {
            ticks.receive(subscriber: subscriber)
        }

        public func connect() -> any Cancellable {
            ticks.connect()
        }
    }
}
