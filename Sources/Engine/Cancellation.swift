import Polling

/// The way to call off work that goes in steps. Unlike `AnyCancellable`, it does nothing when it is merely dropped.
package final class Cancellation: Cancellable {
    /// Calls off the step that is under way.
    package var action: (() -> Void)?

    package init(_ action: (() -> Void)? = nil) { self.action = action }

    package func cancel() { action.take()?() }
}
