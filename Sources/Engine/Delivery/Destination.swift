import Polling
import Store

/// Somewhere that events go: the journal, or a sink.
package protocol Destination: AnyObject {
    var type: String { get }
    /// The most events that one delivery takes.
    var batchSize: Int { get }
    /// A trouble that holds up no event, while it lasts.
    var warning: String? { get }
    /// `attempt` counts from 1. `done` is not called if the result is cancelled.
    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)?
    func close()
}

extension Destination {
    package var warning: String? { nil }
}

package enum Delivery: Sendable {
    case taken
    /// Worth another try, no sooner than `wait`.
    case failed(String, wait: Duration? = nil)
    /// Will never work for these events, which are skipped.
    case rejected(String)
}
