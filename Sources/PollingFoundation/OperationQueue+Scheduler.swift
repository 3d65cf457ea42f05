import Foundation
import Polling

extension OperationQueue: Scheduler {
    public var now: Instant { .realTime }

    @preconcurrency @_disfavoredOverload
    public func schedule(_ action: @escaping @Sendable () -> Void) {
        addOperation(action)
    }

    @preconcurrency @_disfavoredOverload @discardableResult
    public func schedule(at instant: Instant, _ action: @escaping @Sendable () -> Void) -> any Cancellable {
        enqueue(at: instant, action)
    }
}
