import Dispatch

extension DispatchQueue: Scheduler {
    public var now: Instant { .realTime }

    @preconcurrency @_disfavoredOverload
    public func schedule(_ action: @escaping @Sendable () -> Void) {
        async(execute: action)
    }

    @preconcurrency @_disfavoredOverload @discardableResult
    public func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        enqueue(at: instant, action)
    }

    public func scheduler(options: SchedulerOptions?) -> any Scheduler {
        guard let options else { return self }
        return QueueScheduler { self.async(group: options.group, qos: options.qos, flags: options.flags, execute: $0) }
    }
}

/// A scheduler on the real clock, made from a way to hand work to some queue.
package struct QueueScheduler: Scheduler {
    private let add: @Sendable (@escaping @Sendable () -> Void) -> Void

    package init(add: @escaping @Sendable (@escaping @Sendable () -> Void) -> Void) {
        self.add = add
    }

    package var now: Instant { .realTime }

    @_disfavoredOverload
    package func schedule(_ action: @escaping @Sendable () -> Void) {
        add(action)
    }

    @_disfavoredOverload
    package func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        enqueue(at: instant, action)
    }
}
